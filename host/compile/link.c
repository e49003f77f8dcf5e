#include "compile/link.h"

#include "base/error.h"

static void note_use(struct pass *pass, const struct argument *argument, struct argument *sink)
{
    struct resource *resource = argument->resource;
    if (!resource)
        return;
    pass->stage->streams |= resource->streams;
    if (argument->writes) {
        if (resource->writer && resource->writer->stage != pass->stage &&
            !resource->has_many_stages)
            INVALID("%s: two stages write \"%s\"; declare it const where it is only read",
                    pass->where, resource->name);
        resource->writer = pass;
        resource->writer_count++;
        resource->sink = sink;
        return;
    }
    resource->reader_count++;
    const bool needs_writer = resource->storage == STORAGE_TEMPORARY ||
                              resource->storage == STORAGE_KEPT ||
                              resource->storage == STORAGE_RESULT;
    if (needs_writer && !resource->writer)
        INVALID("%s: \"%s\" is read before any pass writes it", pass->where, resource->name);
}

static void link_pass(struct pass *pass)
{
    EACH (argument, pass->call.arguments) {
        const bool is_sink = argument->parameter && argument->parameter->kind == PARAMETER_SINK;
        note_use(pass, argument, is_sink ? argument : NULL);
        EACH (call, argument->chain)
            EACH (inner, call->arguments)
                note_use(pass, inner, inner->access == ACCESS_PIXEL ? argument : NULL);
    }
}

static void pass_on_streams(const struct call *call, stream_set streams)
{
    EACH (argument, call->arguments) {
        if (argument->writes && !argument->resource->has_many_stages)
            argument->resource->streams = streams;
        EACH (inner, argument->chain)
            pass_on_streams(inner, streams);
    }
}

void link_passes(struct compiler *compiler)
{
    EACH (stage, compiler->plan->stages) {
        EACH (pass, stage->passes)
            link_pass(pass);
        /* So that a value which moves with time, like a slider, keeps no nodes from fusing. */
        if (stage->streams != TIME_STREAM)
            stage->streams &= ~TIME_STREAM;
        EACH (pass, stage->passes)
            pass_on_streams(&pass->call, stage->streams);
    }
    EACH (outlet, compiler->plan->outlets) {
        const struct resource *read = outlet->readable;
        if (read && !read->writer &&
            (read->storage == STORAGE_KEPT || read->storage == STORAGE_RESULT))
            INVALID("%s: no pass writes \"%s\"", compiler->network->path, read->name);
    }
}

static void add_label(struct text *names, const struct call *call)
{
    if (call->label)
        text_add(names, "%s%s", names->length ? " + " : "", call->label);
}

static void add_chain_labels(struct text *names, const struct pass *pass, enum parameter_kind kind)
{
    EACH (argument, pass->call.arguments)
        if (argument->parameter && argument->parameter->kind == kind)
            EACH (call, argument->chain)
                add_label(names, call);
}

static void add_operands(struct compiler *compiler, struct pass *pass, const struct call *call)
{
    EACH (argument, call->arguments) {
        const struct resource *resource = argument->resource;
        const bool is_in_kernel =
            !resource || resource->storage == STORAGE_LITERAL ||
            (argument->access == ACCESS_PIXEL &&
             (resource->storage == STORAGE_FUSED || resource->storage == STORAGE_UNLINKED));
        if (!is_in_kernel)
            APPEND(compiler->arena, pass->operands, argument);
        EACH (inner, argument->chain)
            add_operands(compiler, pass, inner);
    }
}

void flatten_passes(struct compiler *compiler)
{
    struct plan *plan = compiler->plan;
    const stage_list all = plan->stages;
    plan->stages = (stage_list){0};
    EACH (stage, all) {
        if (!stage->passes.count)
            continue;
        stage->index = plan->stages.count;
        APPEND(compiler->arena, plan->stages, stage);
        EACH (pass, stage->passes) {
            struct text names = {.arena = compiler->arena};
            add_chain_labels(&names, pass, PARAMETER_SOURCE);
            add_label(&names, &pass->call);
            add_chain_labels(&names, pass, PARAMETER_SINK);
            pass->nodes = text_string(&names);
            add_operands(compiler, pass, &pass->call);
        }
    }
}
