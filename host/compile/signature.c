#include "compile/signature.h"

#include "compile/literal.h"

int operand_words(const struct resource *resource)
{
    if (is_value(resource))
        return resource->storage == STORAGE_SETTING ? type_numbers(resource->shape.type) : 1;
    return format_is_yuv(resource->layout.format) ? 8 : 4;
}

int signature_vectors(const struct pass *pass)
{
    int words = 0;
    EACH (operand, pass->operands)
        words += operand_words(operand->resource);
    return words ? ph_pieces(words, WORDS_IN_A_VECTOR) : 1;
}

bool signature_has_block(const struct pass *pass)
{
    EACH (operand, pass->operands)
        if (operand->resource->storage == STORAGE_RESULT)
            return true;
    return false;
}

static void add_parameters(struct text *text, const struct pass *pass)
{
    for (int i = 0; i < signature_vectors(pass); i++)
        text_add(text, "%sint16 ph_words%d", i ? ", " : "", i);
    if (signature_has_block(pass))
        text_add(text, ",\n    global uchar *ph_block");
    for (int n = 0; n < pass->operands.count; n++) {
        const struct argument *argument = pass->operands.items[n];
        const char *memory = !argument->resource->layout.is_texture ? "global uchar *"
                             : argument->writes                     ? "write_only image2d_t "
                                                                    : "read_only image2d_t ";
        if (operand_has_memory(argument->resource))
            text_add(text, ",\n    %sph_%d_data", memory, n);
    }
}

/* Declares a part of operand `n` from the next `count` words. */
static void name_words(struct text *text, const char *type, int n, const char *part, int count,
                       int *word)
{
    const bool is_matrix = same(type, "Mat3");
    const bool is_whole = same(type, "int") || same(type, "int4");
    text_add(text, "    const %s ph_%d_%s = ", type, n, part);
    text_add(text, is_matrix ? "{{" : "(%s)(", type);
    for (int i = 0; i < count; i++, ++*word)
        text_add(text, "%s%s(ph_words%d.s%x)", i ? ", " : "", is_whole ? "" : "as_float",
                 *word / WORDS_IN_A_VECTOR, *word % WORDS_IN_A_VECTOR);
    text_add(text, is_matrix ? "}};\n" : ");\n");
}

static void name_operand(struct text *text, const struct resource *resource, int n, int *word)
{
    if (resource->storage == STORAGE_SETTING) {
        name_words(text, stored_type(resource->shape.type), n, "value", operand_words(resource),
                   word);
    } else if (is_value(resource)) {
        name_words(text, "int", n, "offset", 1, word);
    } else {
        name_words(text, "int4", n, "layout", 4, word);
        if (format_is_yuv(resource->layout.format))
            name_words(text, "int4", n, "yuv", 4, word);
        if (!operand_has_memory(resource))
            text_add(text, "    global uchar *const ph_%d_data = 0;\n", n);
    }
}

void add_signature(struct text *text, const struct pass *pass, bool reports_progress)
{
    text_add(text, "(");
    add_parameters(text, pass);
    if (reports_progress)
        text_add(text, ",\n    volatile global ulong *ph_progress, ulong ph_ticket");
    text_add(text, ")\n{\n");
    if (reports_progress)
        text_add(text, "    if (ph_progress && !(get_global_id(0) | get_global_id(1) | "
                       "get_global_id(2)))\n        *ph_progress = ph_ticket;\n");
    for (int n = 0, word = 0; n < pass->operands.count; n++)
        name_operand(text, pass->operands.items[n]->resource, n, &word);
}
