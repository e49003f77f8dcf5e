#include "compile/generate_kernel.h"

#include "compile/build.h"
#include "compile/generate_chain.h"
#include "compile/generate_operand.h"
#include "compile/signature.h"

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

void choose_pointwise_kernel(const struct compiler *compiler, struct pass *pass)
{
    /* Runs gain nothing for one function, nor where memory sets the pace. */
    struct argument *grid = pass->call.arguments.items[0];
    if (!compiler->request->device.is_cpu || grid->chain.count < 2 || widest_pixel(pass) > 4)
        return;
    pass->call.function =
        source_find(compiler->network->registry->kernels.pointwise_runs, "pointwise_runs");
    grid->parameter = pass->call.function->parameters.items[0];
    set_grid(compiler, pass, (int32_t[3]){grid->resource->shape.height}, (int32_t[3]){1});
}

const char *add_kernel(struct program_text *program, const struct pass *pass)
{
    struct text text = {.arena = program->arena};
    add_signature(&text, pass, program->reports_progress);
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
