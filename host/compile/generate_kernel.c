/* Writes a kernel's real signature, and the lines that turn its arguments into what the author's
 * parameters promise. Sizes and offsets stay arguments, so no resize or edit changes the text. */
#include "compile/generate.h"

#include <math.h>

const char *format_macro(struct arena *arena, ph_format format)
{
    return upper_case(arena, arena_format(arena, "format_%s", format_name(format)));
}

static const char *float_literal(struct arena *arena, double number)
{
    if (number == floor(number) && fabs(number) < 1e7)
        return arena_format(arena, "%d.0f", (int)number);
    int exponent = 0;
    const double fraction = frexpf((float)number, &exponent);
    return arena_format(arena, "%s0x%xp%df", fraction < 0 ? "-" : "",
                        (unsigned)ldexp(fabs(fraction), 24), exponent - 24);
}

const char *literal(struct arena *arena, ph_type type, const double *numbers)
{
    const int count = type_numbers(type);
    if (type_is_whole(type))
        return arena_format(arena, "(%d)", (int)numbers[0]);
    struct text text = {.arena = arena};
    text_add(&text, "%s(",
             count == 9   ? "mat3"
             : count == 4 ? "(float4)"
             : count == 2 ? "(float2)"
                          : "");
    for (int i = 0; i < count; i++)
        text_add(&text, "%s%s", i ? ", " : "", float_literal(arena, numbers[i]));
    text_add(&text, ")");
    return text.data;
}

static const char *bound_literal(struct arena *arena, ph_type type, double bound)
{
    if (type_is_whole(type))
        return literal(arena, type, &(double){fmin(fmax(bound, -INT32_MAX), INT32_MAX)});
    return isinf((float)bound) ? (bound < 0 ? "-INFINITY" : "INFINITY")
                               : float_literal(arena, bound);
}

/* From the resource's type to the parameter's. */
static const char *as_parameter(struct arena *arena, const struct argument *argument,
                                const char *value)
{
    const int numbers = type_numbers(argument->resource->shape.type);
    if (numbers == 9)
        return value;
    return arena_format(arena, numbers == 1 ? "(%s)(%s)" : "convert_%s(%s)",
                        argument->parameter->type, value);
}

const char *stored_type(ph_type type)
{
    const int numbers = type_numbers(type);
    return type_is_whole(type) ? "int"
           : numbers == 1      ? "float"
           : numbers == 2      ? "float2"
           : numbers == 4      ? "float4"
                               : "Mat3";
}

/* Another node may have computed the value, so only the kernel can hold it to the pin's range. */
static const char *load_value(struct arena *arena, const struct argument *argument, int number)
{
    const ph_type type = argument->resource->shape.type;
    const int numbers = type_numbers(type);
    const char *value = argument->resource->storage == STORAGE_SETTING
                            ? arena_format(arena, "ph_%d_value", number)
                            : arena_format(arena, "*(global const %s *)(ph_block + ph_%d_offset)",
                                           stored_type(type), number);
    const struct pin *pin = argument->pin;
    if (pin && numbers != 9 && (isfinite(pin->min) || isfinite(pin->max))) {
        const bool widens = type_is_whole(type) && !type_is_whole(pin->type);
        const ph_type clamped = widens ? PH_TYPE_FLOAT : type;
        value = arena_format(arena, "clamp(%s%s, %s, %s)", widens ? "(float)" : "", value,
                             bound_literal(arena, clamped, pin->min),
                             bound_literal(arena, clamped, pin->max));
    }
    return as_parameter(arena, argument, value);
}

static int operand_number(const struct pass *pass, const struct argument *argument)
{
    int number = 0;
    while (pass->operands.items[number] != argument)
        number++;
    return number;
}

const char *operand_name(struct program_text *program, const struct pass *pass,
                         const struct argument *argument)
{
    const struct resource *resource = argument->resource;
    if (resource->storage == STORAGE_LITERAL)
        return as_parameter(program->arena, argument,
                            literal(program->arena, resource->shape.type, resource->numbers));
    return arena_format(program->arena, "ph_%d", operand_number(pass, argument));
}

static bool is_pointer(const struct argument *argument)
{
    return argument->parameter && argument->parameter->kind == PARAMETER_POINTER;
}

/* The host's own kernels take a list as the matrix of bytes that it also is. */
static bool is_matrix(const struct argument *argument)
{
    return argument->parameter && argument->parameter->kind == PARAMETER_MATRIX;
}

const char *operand_type(struct program_text *program, const struct argument *argument)
{
    const struct resource *resource = argument->resource;
    if (is_pointer(argument))
        return arena_format(program->arena, "global %s%s *",
                            argument->parameter->is_const ? "const " : "",
                            argument->parameter->type);
    if (is_matrix(argument))
        return "Matrix";
    if (resource->record)
        return arena_format(program->arena, "%sList", record_type(program, resource->record));
    if (is_value(resource))
        return argument->parameter->type;
    return "Image";
}

static const char *operand_value(struct program_text *program, const struct argument *argument,
                                 int n)
{
    struct arena *arena = program->arena;
    const struct resource *resource = argument->resource;
    const struct layout *layout = &resource->layout;
    const int is_linked = resource->storage != STORAGE_UNLINKED;
    if (is_pointer(argument) && is_value(resource))
        return arena_format(arena, "(%s)(ph_block + ph_%d_offset)", operand_type(program, argument),
                            n);
    if (is_pointer(argument))
        return arena_format(arena, "(%s)(ph_%d_data + ph_%d_layout.w)",
                            operand_type(program, argument), n, n);
    if (is_value(resource))
        return load_value(arena, argument, n);
    if (resource->record && !is_matrix(argument))
        return arena_format(arena, "LIST_AT(%s, ph_%d_data, ph_%d_layout, %d)",
                            record_type(program, resource->record), n, n, is_linked);
    if (is_matrix(argument))
        return arena_format(arena, "matrix_at(ph_%d_data, ph_%d_layout, %s, %d)", n, n,
                            format_macro(arena, resource->record ? PH_FORMAT_U8 : layout->format),
                            is_linked);
    if (layout->is_texture)
        return arena_format(arena, "texture_at(ph_%d_layout, %s)", n,
                            format_macro(arena, resource->shape.format));
    const char *color_space =
        format_is_yuv(layout->format) ? arena_format(arena, "ph_%d_color_space", n) : "0";
    program->has_odd_images |= layout->is_ragged || !format_is_inner(layout->format);
    return arena_format(arena, "image_at(ph_%d_data, ph_%d_layout, %s, %s, %s, %d, %d)", n, n,
                        format_macro(arena, resource->shape.format),
                        format_macro(arena, layout->format), color_space, layout->is_ragged,
                        is_linked);
}

static void add_signature(struct text *text, const struct pass *pass)
{
    text_add(text, "(global uchar *ph_block");
    for (int n = 0; n < pass->operands.count; n++) {
        const struct argument *argument = pass->operands.items[n];
        const char *memory = !argument->resource->layout.is_texture ? "global uchar *"
                             : argument->writes                     ? "write_only image2d_t "
                                                                    : "read_only image2d_t ";
        if (argument->resource->storage == STORAGE_SETTING)
            text_add(text, ",\n    %s ph_%d_value", stored_type(argument->resource->shape.type), n);
        else if (is_value(argument->resource))
            text_add(text, ",\n    int ph_%d_offset", n);
        else
            text_add(text, ",\n    %sph_%d_data, int4 ph_%d_layout", memory, n, n);
        if (format_is_yuv(argument->resource->layout.format))
            text_add(text, ", int ph_%d_color_space", n);
    }
    text_add(text, ")\n{\n");
}

static bool has_chain(const struct argument *argument)
{
    return argument->parameter->kind == PARAMETER_SOURCE ||
           argument->parameter->kind == PARAMETER_SINK;
}

static int widest_pixel(const struct pass *pass)
{
    int widest = 0;
    EACH (operand, pass->operands) {
        const int bytes =
            operand->access == ACCESS_PIXEL ? format_bytes(operand->resource->layout.format) : 0;
        widest = bytes > widest ? bytes : widest;
    }
    return widest;
}

const char *add_kernel(struct program_text *program, const struct pass *pass)
{
    struct text text = {.arena = program->arena};
    add_signature(&text, pass);
    if (pass->is_pointwise)
        text_add(&text, "    const int ph_pixel_bytes = %d;\n", widest_pixel(pass));
    for (int n = 0; n < pass->operands.count; n++)
        text_add(&text, "    %s ph_%d = %s;\n", operand_type(program, pass->operands.items[n]), n,
                 operand_value(program, pass->operands.items[n], n));
    EACH (argument, pass->call.arguments) {
        const char *name = argument->parameter->name;
        text_add(&text, "    %s %s = %s;\n", operand_type(program, argument), name,
                 operand_name(program, pass, argument));
        if (has_chain(argument))
            text_add(&text, "#define %s_%s(ph_x, ph_y, ph_count, ph_given) %s\n", name,
                     argument->writes ? "emit" : "fetch", add_chain(program, pass, argument));
    }
    text_add(&text, "%s\n", pass->call.function->body);
    EACH (argument, pass->call.arguments)
        if (has_chain(argument))
            text_add(&text, "#undef %s_%s\n", argument->parameter->name,
                     argument->writes ? "emit" : "fetch");

    const char *head = arena_format(
        program->arena, "kernel __attribute__((reqd_work_group_size(%d, %d, %d))) void ",
        (int)pass->group[0], (int)pass->group[1], (int)pass->group[2]);
    return add_function(program, &program->kernels, pass->call.function->name, head, text.data);
}
