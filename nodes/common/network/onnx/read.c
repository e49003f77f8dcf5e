/* Reads an ONNX model's ports and weights once, and builds its nodes for each size of input. */
#include "network/model.h"

#include "base/text.h"
#include "network/onnx/call.h"
#include "network/onnx/weights.h"

#include <inttypes.h>

enum { FIRST_OPSET = 7, LAST_OPSET = 29, MAX_PORTS = 1024, MAX_NAMED_OPERATORS = 64 };

struct onnx_model {
    struct model model;
    const Onnx__GraphProto *graph;
    int opset;
    int64_t file_bytes;
    struct map weights; /* tensors of no graph, by name */
    bool *input_is_whole;
};

static bool is_standard(const char *domain)
{
    return !domain || same(domain, "") || same(domain, "ai.onnx");
}

static const struct onnx_operator *find_operator(const Onnx__NodeProto *node)
{
    static const struct onnx_operator *const tables[] = {
        ONNX_ARITHMETIC, ONNX_ACTIVATIONS, ONNX_CONSTANTS, ONNX_MOVES,
        ONNX_REDUCTIONS, ONNX_LAYERS,      ONNX_WINDOWS,   ONNX_RESIZES,
    };
    for (int i = 0; i < COUNT_OF(tables) && is_standard(node->domain); i++)
        for (const struct onnx_operator *row = tables[i]; row->name; row++)
            if (same(row->name, or_empty(node->op_type)))
                return row;
    return NULL;
}

static void set_place(struct builder *builder, const char *kind, const char *name)
{
    builder->place =
        arena_format(builder->arena, "%s \"%s\"", kind, onnx_shown(builder->arena, name));
}

static void set_node_place(struct builder *builder, const Onnx__NodeProto *node)
{
    const bool goes_by_output = !*or_empty(node->name) && node->n_output > 0;
    set_place(builder, "node", goes_by_output ? node->output[0] : node->name);
    builder->place = arena_format(builder->arena, "%s (%s)", builder->place, node->op_type);
}

/* Building */

struct request {
    const struct onnx_model *onnx;
    const struct sizes *sizes;
};

struct scope {
    const struct onnx_model *onnx;
    struct map values;
    struct tensor unsupported; /* stands for an optional output that its operator did not give */
};

static struct tensor *find_value(struct builder *builder, struct scope *scope, const char *name)
{
    struct tensor *value = map_get(&scope->values, name);
    REQUIRE(builder, value != &scope->unsupported,
            "\"%s\" is an optional output that is not supported", onnx_shown(builder->arena, name));
    if (value)
        return value;

    const struct tensor *weight = map_get(&scope->onnx->weights, name);
    REQUIRE(builder, weight, "no earlier node makes \"%s\"", onnx_shown(builder->arena, name));
    value = weight->is_whole ? build_wholes(builder, weight->sizes, weight->wholes)
                             : build_floats(builder, weight->sizes, weight->floats);
    map_put(builder->arena, &scope->values, name, value);
    return value;
}

/* Such a node is read with the weights, once. */
static const Onnx__TensorProto *tensor_of_constant(const Onnx__NodeProto *node)
{
    const Onnx__AttributeProto *value = call_attribute(&(struct call){.node = node}, "value");
    return same(node->op_type, "Constant") && node->n_output == 1 && value ? value->t : NULL;
}

static void build_node(struct builder *builder, struct scope *scope, const Onnx__NodeProto *node)
{
    set_node_place(builder, node);
    REQUIRE(builder, node->n_output > 0, "it has no output");
    const struct onnx_operator *row = find_operator(node);
    const struct call call = {
        .node = node,
        .opset = scope->onnx->opset,
        .variant = row->variant,
        .input_count = (int)node->n_input,
        .output_count = (int)node->n_output,
        .inputs = build_allocate(builder, (int64_t)node->n_input, sizeof(void *)),
        .outputs = build_allocate(builder, (int64_t)node->n_output, sizeof(void *)),
    };
    for (int i = 0; i < call.input_count; i++)
        if (*node->input[i])
            call.inputs[i] = find_value(builder, scope, node->input[i]);
    call.outputs[0] = row->build(builder, &call);
    for (int i = 0; i < call.output_count; i++)
        map_put(builder->arena, &scope->values, node->output[i],
                call.outputs[i] ? call.outputs[i] : &scope->unsupported);
}

static void fill_graph(struct builder *builder, const void *argument)
{
    const struct request *request = argument;
    const struct onnx_model *onnx = request->onnx;
    struct scope scope = {.onnx = onnx};
    builder->file_bytes = onnx->file_bytes;
    for (int i = 0; i < onnx->model.inputs.count; i++) {
        const char *name = onnx->model.inputs.items[i]->name;
        set_place(builder, "input", name);
        map_put(builder->arena, &scope.values, name,
                build_input(builder, request->sizes[i], onnx->input_is_whole[i]));
    }
    for (size_t i = 0; i < onnx->graph->n_node; i++)
        if (!tensor_of_constant(onnx->graph->node[i]))
            build_node(builder, &scope, onnx->graph->node[i]);
    EACH (output, onnx->model.outputs) {
        set_place(builder, "output", output->name);
        build_output(builder, find_value(builder, &scope, output->name));
    }
}

static struct graph *build_model(const struct model *model, struct arena *arena,
                                 const struct sizes *sizes)
{
    const struct request request = {(const struct onnx_model *)model, sizes};
    return build_graph(arena, model->path, fill_graph, &request);
}

/* Reading */

static int read_opset(struct builder *builder, const Onnx__ModelProto *proto)
{
    for (size_t i = 0; i < proto->n_opset_import; i++) {
        if (!is_standard(proto->opset_import[i]->domain))
            continue;
        const int64_t opset = proto->opset_import[i]->version;
        REQUIRE(builder, opset >= FIRST_OPSET && opset <= LAST_OPSET,
                "opset %" PRId64 " is not supported; export the model with one from %d to %d",
                opset, FIRST_OPSET, LAST_OPSET);
        return (int)opset;
    }
    build_refuse(builder, "the model names no opset, so it may be cut short");
}

static void check_operators(struct builder *builder, const Onnx__GraphProto *graph)
{
    struct arena *arena = builder->arena;
    struct map named = {0};
    struct text names = {.arena = arena};
    for (size_t i = 0; i < graph->n_node && named.count < MAX_NAMED_OPERATORS; i++) {
        const Onnx__NodeProto *node = graph->node[i];
        if (find_operator(node))
            continue;
        const char *name =
            *or_empty(node->op_type) ? onnx_shown(arena, node->op_type) : "(unnamed)";
        if (!is_standard(node->domain))
            name = arena_format(arena, "%s.%s", onnx_shown(arena, node->domain), name);
        if (!map_get(&named, name))
            text_add(&names, "%s%s", named.count ? ", " : "", name);
        map_put(arena, &named, name, &named);
    }
    REQUIRE(builder, named.count == 0, "%s not supported: %s",
            named.count == 1 ? "this operator is" : "these operators are", text_string(&names));
}

static void read_weights(struct builder *builder, struct onnx_model *onnx)
{
    const Onnx__GraphProto *graph = onnx->graph;
    struct map files = {0};
    REQUIRE(builder, graph->n_sparse_initializer == 0, "sparse weights are not supported");
    for (size_t i = 0; i < graph->n_initializer; i++) {
        const char *name = or_empty(graph->initializer[i]->name);
        set_place(builder, "tensor", name);
        map_put(builder->arena, &onnx->weights, name,
                onnx_constant(builder, graph->initializer[i], &files));
    }
    for (size_t i = 0; i < graph->n_node; i++) {
        const Onnx__TensorProto *value = tensor_of_constant(graph->node[i]);
        if (!value)
            continue;
        set_node_place(builder, graph->node[i]);
        map_put(builder->arena, &onnx->weights, graph->node[i]->output[0],
                onnx_constant(builder, value, &files));
    }
    onnx->file_bytes = builder->file_bytes;
}

/* NULL if the file gives no type. */
static const Onnx__TypeProto__Tensor *type_of(struct builder *builder,
                                              const Onnx__ValueInfoProto *value)
{
    if (!value->type || value->type->value_case == ONNX__TYPE_PROTO__VALUE__NOT_SET)
        return NULL;
    REQUIRE(builder, value->type->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE,
            "only tensors are supported, not sequences, maps or optional values");
    return value->type->tensor_type;
}

static void add_port(struct builder *builder, port_list *ports, const Onnx__ValueInfoProto *value)
{
    REQUIRE(builder, ports->count < MAX_PORTS, "the model has more than %d of them", MAX_PORTS);
    struct port *port = NEW(builder->arena, struct port, or_empty(value->name), {.rank = -1});
    const Onnx__TypeProto__Tensor *type = type_of(builder, value);
    if (type && type->shape) {
        int64_t numbers[MAX_RANK] = {0};
        for (size_t i = 0; i < type->shape->n_dim && i < MAX_RANK; i++) {
            const Onnx__TensorShapeProto__Dimension *size = type->shape->dim[i];
            if (size->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
                numbers[i] = size->dim_value > 0 ? size->dim_value : 0;
        }
        port->sizes = build_sizes(builder, numbers, (int64_t)type->shape->n_dim);
    }
    APPEND(builder->arena, *ports, port);
}

static void read_ports(struct builder *builder, struct onnx_model *onnx)
{
    const Onnx__GraphProto *graph = onnx->graph;
    onnx->input_is_whole = NEW_ARRAY(builder->arena, bool, MAX_PORTS + 1);
    for (size_t i = 0; i < graph->n_input; i++) {
        if (map_get(&onnx->weights, or_empty(graph->input[i]->name)))
            continue;
        set_place(builder, "input", graph->input[i]->name);
        const Onnx__TypeProto__Tensor *type = type_of(builder, graph->input[i]);
        onnx->input_is_whole[onnx->model.inputs.count] =
            type && onnx_type_is_whole(builder, type->elem_type);
        add_port(builder, &onnx->model.inputs, graph->input[i]);
    }
    for (size_t i = 0; i < graph->n_output; i++) {
        set_place(builder, "output", graph->output[i]->name);
        add_port(builder, &onnx->model.outputs, graph->output[i]);
    }
}

static void read_model(struct builder *builder, const void *argument)
{
    struct onnx_model *onnx = *(struct onnx_model *const *)argument;
    const Onnx__ModelProto *proto = onnx_unpack(builder);
    onnx->graph = proto->graph;
    REQUIRE(builder, onnx->graph->n_node <= MAX_TENSORS, "the model has more than %d nodes",
            MAX_TENSORS);
    check_operators(builder, onnx->graph);
    onnx->opset = read_opset(builder, proto);
    REQUIRE(builder, onnx->graph->n_output > 0, "the model has no output");
    read_weights(builder, onnx);
    read_ports(builder, onnx);
}

/* A builder checks and holds the weights, though the graph that it makes of them is empty. */
const struct model *onnx_read(struct arena *arena, const char *path)
{
    path = arena_string(arena, path, strlen(path));
    struct onnx_model *onnx =
        NEW(arena, struct onnx_model, .model = {.path = path, .build = build_model});
    return build_graph(arena, path, read_model, &onnx) ? &onnx->model : NULL;
}
