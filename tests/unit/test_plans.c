/* What must hold of every plan. Each is run on paper: a resource holds a hash of the work that made
 * it, so two plans that compute the same have the same hashes. No device is opened. */
#include "base/os.h"
#include "random_graph.h"

#include "compile/describe.h"

#include "unit.h" /* last, because cmocka makes a macro of fail(), which node.h uses */

#include <stdlib.h>

enum { GRAPHS = 150 };

struct paper {
    const struct plan *plan;
    uint64_t *contents;              /* by resource; 0 until it is written */
    const struct pass **made_in;     /* likewise */
    const struct resource **tenants; /* by buffer */
    uint64_t work;                   /* a sum over all calls, of what each does and how often */
};

static const char *graph_text;

#define require(condition, subject)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s: not %s, in\n%s", (subject), #condition, graph_text);                     \
    } while (0)

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text) + 1) : hash;
}

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
    return hash_bytes(hash, &number, sizeof(number));
}

static bool has_slot(const struct resource *resource)
{
    return has_buffer(resource) && resource->slot >= 0;
}

/* `pass` is NULL for the application. */
static uint64_t read_resource(const struct paper *paper, const struct pass *pass,
                              const struct resource *resource)
{
    const enum storage storage = resource->storage;
    const uint64_t content = paper->contents[resource->index];
    if (storage == STORAGE_TEMPORARY || storage == STORAGE_KEPT || storage == STORAGE_FUSED ||
        storage == STORAGE_RESULT)
        require(content, resource->name);
    if (content && has_slot(resource))
        require(paper->tenants[resource->slot] == resource, resource->name);
    if (storage == STORAGE_FUSED)
        require(paper->made_in[resource->index] == pass, resource->name);
    /* A reader that runs more often than the writer would find the buffer lent to another. */
    if (storage == STORAGE_TEMPORARY)
        require(pass && pass->stage->streams == paper->made_in[resource->index]->stage->streams,
                resource->name);
    return content ? content : hash_text(HASH_SEED, resource->name);
}

/* The format is part of it, because fusion has to keep each image's rounding. */
static void write_resource(struct paper *paper, const struct pass *pass,
                           const struct resource *resource, uint64_t hash)
{
    const uint64_t before =
        paper->contents[resource->index] ? read_resource(paper, pass, resource) : 0;
    paper->contents[resource->index] =
        hash_number(hash_number(hash, before), resource->shape.format);
    paper->made_in[resource->index] = pass;
    if (has_slot(resource))
        paper->tenants[resource->slot] = resource;
}

static void run_call(struct paper *paper, const struct pass *pass, const struct call *call);

static void run_chains(struct paper *paper, const struct pass *pass, const struct call *call,
                       bool of_sinks)
{
    EACH (argument, call->arguments)
        if (argument->writes == of_sinks)
            EACH (inner, argument->chain)
                run_call(paper, pass, inner);
}

static void run_call(struct paper *paper, const struct pass *pass, const struct call *call)
{
    run_chains(paper, pass, call, false);
    uint64_t hash = hash_text(hash_text(HASH_SEED, call->label),
                              call->function ? call->function->name : pass->name);
    EACH (argument, call->arguments)
        if (argument->resource && !argument->writes)
            hash = hash_number(hash, read_resource(paper, pass, argument->resource));
    paper->work += hash_number(hash, pass->stage->streams);
    EACH (argument, call->arguments)
        if (argument->resource && argument->writes)
            write_resource(paper, pass, argument->resource, hash = hash_number(hash, 1));
    run_chains(paper, pass, call, true);
}

/* Work-items run in any order, so what one pass touches must lie apart. */
static void check_operands(const struct plan *plan, const struct pass *pass)
{
    size_t argument_bytes = sizeof(void *);
    EACH (one, pass->operands) {
        const struct resource *resource = one->resource;
        argument_bytes +=
            is_value(resource) ? sizeof(int32_t) : sizeof(void *) + 4 * sizeof(int32_t);
        if (!has_buffer(resource))
            continue;
        require(resource->slot >= 0, resource->name);
        const struct buffer *buffer = plan->buffers.items[resource->slot];
        require((int64_t)buffer->bytes >= shape_planes(&resource->shape).bytes, resource->name);
        require(buffer->tenants == 1 || resource->is_recycled || resource->storage == STORAGE_KEPT,
                resource->name);
        require(!resource->is_recycled || resource->storage == STORAGE_TEMPORARY, resource->name);
        EACH (other, pass->operands)
            if (other->resource != resource && has_buffer(other->resource))
                require(other->resource->slot != resource->slot, resource->name);
    }
    require(argument_bytes <= 1024, pass->where);
}

static void check_block(struct arena *arena, const struct plan *plan)
{
    bool *is_taken = NEW_ARRAY(arena, bool, plan->value_bytes);
    EACH (resource, plan->resources) {
        if (resource->storage != STORAGE_SETTING && resource->storage != STORAGE_RESULT)
            continue;
        for (int at = resource->slot; at < resource->slot + value_bytes(resource->shape.type);
             at++) {
            require((size_t)at < (resource->storage == STORAGE_RESULT ? plan->block_bytes
                                                                      : plan->value_bytes) &&
                        !is_taken[at],
                    resource->name);
            is_taken[at] = true;
        }
    }
}

/* The stages that run if only `first` is touched: those that its results reach, and those whose
 * temporaries these need again. */
static const bool *stages_run_with(struct arena *arena, const struct plan *plan,
                                   const struct stage *first)
{
    bool *runs = NEW_ARRAY(arena, bool, plan->stages.count);
    runs[first->index] = true;
    EACH (pass, plan->passes)
        EACH (operand, pass->operands)
            if (operand->resource->writer && runs[operand->resource->writer->stage->index])
                runs[pass->stage->index] = true;
    for (int i = plan->passes.count - 1; i >= 0; i--)
        EACH (operand, plan->passes.items[i]->operands)
            if (runs[plan->passes.items[i]->stage->index] && operand->resource->is_recycled)
                runs[operand->resource->writer->stage->index] = true;
    return runs;
}

/* Whatever runs, a kept result is either left alone or made again. Gives how many share a buffer.
 */
static int check_kept(struct arena *arena, const struct plan *plan)
{
    int sharing = 0;
    EACH (kept, plan->resources) {
        if (kept->storage != STORAGE_KEPT || !has_slot(kept) ||
            plan->buffers.items[kept->slot]->tenants == 1)
            continue;
        sharing++;
        EACH (stage, plan->stages) {
            const bool *runs = stages_run_with(arena, plan, stage);
            EACH (other, plan->resources)
                if (has_slot(other) && other->slot == kept->slot &&
                    runs[other->writer->stage->index])
                    require(runs[kept->writer->stage->index] &&
                                (other == kept || other->is_recycled),
                            kept->name);
        }
    }
    return sharing;
}

/* Record nodes may be computed again for each list that is made from them, so only their results
 * count, and not their work. The label names them in order. */
static void run_records(struct paper *paper, const struct pass *pass)
{
    EACH (operand, pass->operands)
        if (!operand->writes)
            read_resource(paper, pass, operand->resource);
    uint64_t hash = read_resource(paper, pass, pass->operands.items[0]->resource);
    for (const char *name = pass->call.label; *name; name += strspn(name, " +")) {
        hash = hash_bytes(hash, name, strcspn(name, " "));
        name += strcspn(name, " ");
    }
    const struct resource *list = pass->operands.items[1]->resource;
    write_resource(paper, pass, list, hash);
    paper->contents[list->index] = hash;
}

static struct paper run_on_paper(struct arena *arena, const struct plan *plan)
{
    struct paper paper = {plan, NEW_ARRAY(arena, uint64_t, plan->resources.count),
                          NEW_ARRAY(arena, const struct pass *, plan->resources.count),
                          NEW_ARRAY(arena, const struct resource *, plan->buffers.count), 0};
    check_block(arena, plan);
    int stage = 0;
    EACH (pass, plan->passes) {
        require(pass->stage->index >= stage, pass->where);
        stage = pass->stage->index;
        check_operands(plan, pass);
        if (pass->is_pointwise)
            run_chains(&paper, pass, &pass->call, true);
        else if (has_word("map_records filter_records", pass->name))
            run_records(&paper, pass);
        else if (pass->kind != PASS_DOWNLOAD && pass->kind != PASS_UPLOAD)
            run_call(&paper, pass, &pass->call);
    }
    return paper;
}

static void check_fusion(struct arena *arena, const struct plan *plain, const struct plan *fused)
{
    const struct paper before = run_on_paper(arena, plain);
    const struct paper after = run_on_paper(arena, fused);
    require(before.work == after.work, "fusion");
    require(plan_pass_count(fused) <= plan_pass_count(plain), "fusion");
    EACH (outlet, plain->outlets) {
        const struct outlet *twin = plan_outlet(fused, outlet->name);
        require(shape_equal(&outlet->shape, &twin->shape), outlet->name);
        require(read_resource(&before, NULL, outlet->readable) ==
                    read_resource(&after, NULL, twin->readable),
                outlet->name);
    }
}

static struct registry *installed_nodes(struct arena *arena)
{
    struct registry *found = NULL;
    string_list folders = {0};
    const char *own = os_folder_of_code(arena, &graph_text);
    APPEND(arena, folders, arena_format(arena, "%s/../lib/pinhole/nodes", own));
    assert_int_equal(
        registry_create(&folders, arena_format(arena, "%s/../lib/pinhole/kernels", own), &found),
        PH_OK);
    return found;
}

/* $PINHOLE_SEED starts from other graphs. */
TEST(random_graphs_plan_soundly)
{
    struct arena arena = {0};
    /* Never released: unloading DrawText's module strands what fontconfig keeps for the process. */
    static struct registry *volatile registry;
    registry = installed_nodes(&arena);
    const char *given = getenv("PINHOLE_SEED");
    const uint32_t first = given ? (uint32_t)strtoul(given, NULL, 10) : 0;
    int passes_saved = 0;
    int recycled = 0;
    int kept_sharing = 0;
    for (uint32_t seed = first; seed < first + GRAPHS; seed++) {
        arena_free(&arena);
        cJSON *document = random_graph(&arena, registry, seed);
        graph_text =
            arena_format(&arena, "seed %u: %s", seed,
                         (char *)arena_own(&arena, cJSON_PrintUnformatted(document), cJSON_free));
        struct plan *plans[3];
        for (int i = 0; i < COUNT_OF(plans); i++) {
            plans[i] = plan_document(registry, document, i > 0, false);
            require(plans[i], error_text());
        }
        check_fusion(&arena, plans[0], plans[1]);
        kept_sharing += check_kept(&arena, plans[0]) + check_kept(&arena, plans[1]);
        for (ph_plan_style style = PH_PLAN_TEXT; style <= PH_PLAN_SOURCE; style++)
            require(same(plan_describe(plans[1], style, &arena),
                         plan_describe(plans[2], style, &arena)),
                    "planning again");
        passes_saved += plan_pass_count(plans[0]) - plan_pass_count(plans[1]);
        EACH (resource, plans[1]->resources)
            recycled += resource->is_recycled;
        for (int i = 0; i < COUNT_OF(plans); i++)
            plan_release(plans[i]);
    }
    /* The graphs give each something to do. */
    assert_in_range(kept_sharing, GRAPHS / 10, INT32_MAX);
    assert_in_range(passes_saved, GRAPHS, INT32_MAX);
    assert_in_range(recycled, GRAPHS, INT32_MAX);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_plan_soundly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
