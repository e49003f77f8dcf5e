#include "compile/transfer.h"

#include "compile/build.h"

struct whereabouts {
    bool is_on_host;
    bool is_used_on_device;
    int last_device_use; /* as a place among all passes */
};

static bool needs_host(const struct pass *pass, const struct argument *argument)
{
    return pass->kind == PASS_CPU ||
           (pass->kind == PASS_LIBRARY && is_value(argument->resource) && !argument->writes);
}

static struct pass *new_transfer(struct compiler *compiler, enum pass_kind kind,
                                 const struct pass *cause, struct resource *resource)
{
    struct pass *pass =
        new_pass(compiler, kind, kind == PASS_UPLOAD ? "upload" : "download", cause->where);
    pass->stage = cause->stage;
    pass->nodes = cause->nodes;
    add_argument(compiler, &pass->call, resource, NULL, kind == PASS_UPLOAD);
    pass->operands = pass->call.arguments;
    return pass;
}

static void place(struct compiler *compiler, struct pass *pass)
{
    pass->index = compiler->plan->passes.count;
    APPEND(compiler->arena, compiler->plan->passes, pass);
    APPEND(compiler->arena, pass->stage->passes, pass);
}

static void place_with_transfers(struct compiler *compiler, struct pass *pass, int order,
                                 struct whereabouts *all)
{
    EACH (argument, pass->operands) {
        struct resource *resource = argument->resource;
        if (!needs_host(pass, argument) || resource->storage == STORAGE_SETTING)
            continue;
        resource->has_host_copy = true;
        if (!argument->writes && !all[resource->index].is_on_host)
            place(compiler, new_transfer(compiler, PASS_DOWNLOAD, pass, resource));
        all[resource->index].is_on_host = true;
    }
    place(compiler, pass);
    EACH (argument, pass->operands) {
        struct resource *resource = argument->resource;
        if (argument->writes && pass->kind != PASS_CPU)
            all[resource->index].is_on_host = false;
        else if (argument->writes && all[resource->index].last_device_use > order)
            place(compiler, new_transfer(compiler, PASS_UPLOAD, pass, resource));
    }
}

void insert_transfers(struct compiler *compiler)
{
    struct plan *plan = compiler->plan;
    struct whereabouts *all = NEW_ARRAY(compiler->arena, struct whereabouts, plan->resources.count);
    int order = 0;
    EACH (stage, plan->stages) {
        EACH (pass, stage->passes) {
            EACH (argument, pass->operands)
                if (!needs_host(pass, argument))
                    all[argument->resource->index] = (struct whereabouts){false, true, order};
            order++;
        }
    }
    EACH (resource, plan->resources) {
        if (resource->previous) {
            bool *present = &all[resource->index].is_used_on_device;
            bool *earlier = &all[resource->previous->index].is_used_on_device;
            *present = *earlier = *present || *earlier;
        }
    }
    EACH (resource, plan->resources) {
        struct whereabouts *where = &all[resource->index];
        /* State that the device never touches stays in its host copy from frame to frame. */
        const bool is_state = resource->storage == STORAGE_STATE;
        where->is_on_host = is_state && !where->is_used_on_device;
        if (resource->is_read_outside || (is_state && where->is_used_on_device))
            where->last_device_use = order;
    }

    order = 0;
    EACH (stage, plan->stages) {
        const pass_list passes = stage->passes;
        stage->passes = (pass_list){0};
        EACH (pass, passes)
            place_with_transfers(compiler, pass, order++, all);
    }
    /* Two states that swap places swap their host copies too. */
    EACH (resource, plan->resources)
        if (resource->previous && (resource->has_host_copy || resource->previous->has_host_copy))
            resource->has_host_copy = resource->previous->has_host_copy = true;
}
