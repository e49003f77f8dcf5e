#include "compile/fuse.h"

/* OpenCL promises a kernel 1024 bytes of arguments. The rest is for what signature.h adds. */
enum { ARGUMENT_BUDGET = 928, DATA_ARGUMENT_BYTES = 32 };

static int bytes_to_pass(const struct resource *resource)
{
    return is_value(resource) ? value_bytes(resource->shape.type) : DATA_ARGUMENT_BYTES;
}

static bool is_read_from(const struct argument *argument, const struct argument *sink)
{
    return argument->access == ACCESS_PIXEL && !argument->writes &&
           argument->resource->sink == sink;
}

/* An upper bound, for a call in the chain of `owner`. */
static int argument_bytes(const struct call *call, const struct argument *owner)
{
    int bytes = 0;
    EACH (argument, call->arguments) {
        if (argument->resource && !(owner && is_read_from(argument, owner)))
            bytes += bytes_to_pass(argument->resource);
        EACH (inner, argument->chain)
            bytes += argument_bytes(inner, argument);
    }
    return bytes;
}

static struct argument *own_sink(const struct pass *pointwise)
{
    return pointwise->call.arguments.items[0];
}

static bool can_join(const struct pass *pointwise, const struct pass *host,
                     const struct argument *owner)
{
    const ph_shape *size = &own_sink(pointwise)->resource->shape;
    return !pointwise->stands_alone && !host->stands_alone && !host->needed_if &&
           pointwise->stage->streams == host->stage->streams &&
           size->width == owner->resource->shape.width &&
           size->height == owner->resource->shape.height &&
           argument_bytes(&host->call, NULL) + argument_bytes(&pointwise->call, NULL) <=
               ARGUMENT_BUDGET;
}

static void move_chain(struct compiler *compiler, struct pass *pointwise, struct pass *host,
                       struct argument *owner, bool in_front)
{
    const call_list before = in_front ? own_sink(pointwise)->chain : owner->chain;
    const call_list after = in_front ? owner->chain : own_sink(pointwise)->chain;
    owner->chain = before;
    EACH (call, after)
        APPEND(compiler->arena, owner->chain, call);
    EACH (call, own_sink(pointwise)->chain) {
        EACH (argument, call->arguments) {
            if (argument->writes) {
                argument->resource->writer = host;
                argument->resource->sink = owner;
            }
        }
    }
    pointwise->stage->passes = (pass_list){0};
}

/* The resource that a call has to wait for longest. */
static const struct resource *latest_input(const struct call *call)
{
    const struct resource *latest = NULL;
    EACH (argument, call->arguments) {
        const struct resource *read = argument->writes ? NULL : argument->resource;
        if (read && read->writer &&
            (!latest || read->writer->stage->index > latest->writer->stage->index))
            latest = read;
    }
    return latest;
}

/* All else that the call reads is ready before that stage, so joining it can close no cycle. */
static void fuse_epilogue(struct compiler *compiler, struct pass *pointwise)
{
    const struct call *call = own_sink(pointwise)->chain.items[0];
    const struct resource *latest = latest_input(call);
    if (!latest || !latest->sink || !can_join(pointwise, latest->writer, latest->sink))
        return;
    EACH (argument, call->arguments) {
        const struct resource *read = argument->writes ? NULL : argument->resource;
        if (read && read->writer && read->writer->stage == latest->writer->stage &&
            (!is_read_from(argument, latest->sink) || read->writer_count > 1))
            return;
    }
    move_chain(compiler, pointwise, latest->writer, latest->sink, false);
}

/* How often the chain of `owner`, or `owner` itself as a Source, reads a resource's pixel. */
static int reads_within(const struct argument *owner, const struct resource *resource)
{
    int count = !owner->writes && owner->resource == resource;
    EACH (call, owner->chain)
        EACH (argument, call->arguments)
            count += argument->resource == resource && argument->access == ACCESS_PIXEL &&
                     !argument->writes;
    return count;
}

/* Whether the chain of `owner` is all that wants any result of a pointwise pass. */
static bool serves_only(const struct pass *pointwise, const struct argument *owner)
{
    EACH (call, own_sink(pointwise)->chain) {
        EACH (argument, call->arguments) {
            const struct resource *result = argument->resource;
            if (argument->writes &&
                (result->storage != STORAGE_TEMPORARY ||
                 reads_within(own_sink(pointwise), result) + reads_within(owner, result) <
                     result->reader_count))
                return false;
        }
    }
    return true;
}

static void absorb(struct compiler *compiler, struct pass *host, struct argument *owner,
                   const struct resource *input)
{
    struct pass *writer = input->writer;
    if (writer && writer != host && writer->is_pointwise && can_join(writer, host, owner) &&
        serves_only(writer, owner))
        move_chain(compiler, writer, host, owner, true);
}

static void fuse_prologues(struct compiler *compiler, struct pass *host)
{
    EACH (owner, host->call.arguments) {
        if (owner->parameter && owner->parameter->kind == PARAMETER_SOURCE)
            absorb(compiler, host, owner, owner->resource);
        EACH (call, owner->chain)
            EACH (argument, call->arguments)
                if (argument->access == ACCESS_PIXEL && !argument->writes)
                    absorb(compiler, host, owner, argument->resource);
    }
}

/* Work that fewer streams reach goes first, so that it is ready when a video's pass wants it.
 * A reader has all the streams of what it reads, so this too is an order that works. */
static void put_slow_work_first(struct compiler *compiler)
{
    enum { LAST = 64 };
    struct plan *plan = compiler->plan;
    const stage_list all = plan->stages;
    plan->stages = (stage_list){0};
    for (int rank = 0; rank <= LAST; rank++) {
        EACH (stage, all) {
            if (rank != (stage->passes.items[0]->stands_alone
                             ? LAST
                             : __builtin_popcountll(stage->streams)))
                continue;
            stage->index = plan->stages.count;
            APPEND(compiler->arena, plan->stages, stage);
        }
    }
}

void fuse_passes(struct compiler *compiler)
{
    if (!compiler->request->fuse)
        return;
    put_slow_work_first(compiler);
    EACH (stage, compiler->plan->stages)
        if (stage->passes.items[0]->is_pointwise)
            fuse_epilogue(compiler, stage->passes.items[0]);
    EACH (stage, compiler->plan->stages)
        EACH (pass, stage->passes)
            fuse_prologues(compiler, pass);
    EACH (resource, compiler->plan->resources)
        if (resource->storage == STORAGE_TEMPORARY && resource->sink &&
            resource->writer_count == 1 &&
            reads_within(resource->sink, resource) == resource->reader_count)
            resource->storage = STORAGE_FUSED;
}
