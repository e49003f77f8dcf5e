/* Operators that combine the elements along axes. */
#include "network/onnx/call.h"

static unsigned reduced_axes(struct builder *builder, const struct call *call)
{
    if (call_whole(call, "noop_with_empty_axes", 0) && !call_wholes(builder, call, "axes", 1).count)
        return 0;
    return call_axis_bits(builder, call, 1, call_input(builder, call, 0)->sizes.rank);
}

static struct tensor *reduce_tensor(struct builder *builder, const struct call *call,
                                    struct tensor *x)
{
    return build_reduce(builder, call->variant, x, reduced_axes(builder, call),
                        call_whole(call, "keepdims", 1));
}

static struct tensor *reduce(struct builder *builder, const struct call *call)
{
    return reduce_tensor(builder, call, call_input(builder, call, 0));
}

static struct tensor *reduce_sizes(struct builder *builder, const struct call *call)
{
    return reduce_tensor(builder, call,
                         build_unary(builder, FUNCTION_ABS, call_input(builder, call, 0)));
}

static struct tensor *reduce_squares(struct builder *builder, const struct call *call)
{
    struct tensor *x = call_input(builder, call, 0);
    return reduce_tensor(builder, call, build_binary(builder, FUNCTION_MULTIPLY, x, x));
}

static struct tensor *reduce_to_length(struct builder *builder, const struct call *call)
{
    return build_unary(builder, FUNCTION_SQRT, reduce_squares(builder, call));
}

/* Models use it on lists of sizes, so a multiplication for each element is enough. */
static struct tensor *reduce_to_product(struct builder *builder, const struct call *call)
{
    enum { LONGEST_AXIS = 64 };
    struct tensor *x = call_input(builder, call, 0);
    const unsigned axes = reduced_axes(builder, call);
    for (int axis = 0; axis < x->sizes.rank; axis++) {
        if (!(axes >> axis & 1))
            continue;
        struct sizes sizes = x->sizes;
        const int length = sizes.at[axis];
        REQUIRE(builder, length <= LONGEST_AXIS,
                "a product of more than %d elements is not supported", LONGEST_AXIS);
        sizes.at[axis] = 1;
        struct tensor *product =
            length ? build_slice_axis(builder, x, axis, 0, 1, 1)
                   : build_expand(builder,
                                  x->is_whole ? build_whole(builder, 1) : build_number(builder, 1),
                                  sizes);
        for (int i = 1; i < length; i++)
            product = build_binary(builder, FUNCTION_MULTIPLY, product,
                                   build_slice_axis(builder, x, axis, i, i + 1, 1));
        x = product;
    }
    return reduce_tensor(builder, call, x);
}

static struct tensor *global_pool(struct builder *builder, const struct call *call)
{
    struct tensor *x = call_input(builder, call, 0);
    return build_reduce(builder, call->variant, x, ((1U << x->sizes.rank) - 1) & ~3U, true);
}

/* The least or the greatest index among those of the elements that equal the extreme. */
static struct tensor *index_of_extreme(struct builder *builder, const struct call *call)
{
    struct tensor *x = call_input(builder, call, 0);
    const int axis = call_axis(builder, call, 0, x->sizes.rank), length = x->sizes.at[axis];
    const bool takes_last = call_whole(call, "select_last_index", 0);
    struct sizes along = {.rank = x->sizes.rank - axis};
    for (int i = 0; i < along.rank; i++)
        along.at[i] = i ? 1 : length;

    struct tensor *extreme = build_reduce(builder, call->variant, x, 1U << axis, true);
    struct tensor *is_extreme = build_binary(builder, FUNCTION_EQUAL, x, extreme);
    struct tensor *indices = build_reshape(builder, build_counting(builder, length), along);
    indices = build_map(builder, FUNCTION_WHERE, is_extreme, indices,
                        build_whole(builder, takes_last ? 0 : length - 1));
    return build_reduce(builder, takes_last ? REDUCTION_GREATEST : REDUCTION_LEAST, indices,
                        1U << axis, call_whole(call, "keepdims", 1));
}

/* Gives the input and its axis. Before opset 13, all axes from that one on count as one. */
static struct tensor *softmax_input(struct builder *builder, const struct call *call, int *axis)
{
    struct tensor *x = call_input(builder, call, 0);
    struct sizes sizes = x->sizes;
    *axis = call_axis(builder, call, call->opset < 13 ? 1 : -1, sizes.rank);
    if (call->opset >= 13)
        return x;
    sizes.at[*axis] = onnx_product(sizes, *axis, sizes.rank);
    sizes.rank = *axis + 1;
    return build_reshape(builder, x, sizes);
}

static struct tensor *softmax(struct builder *builder, const struct call *call)
{
    int axis;
    struct tensor *x = softmax_input(builder, call, &axis);
    return build_reshape(builder, build_softmax(builder, x, axis), call->inputs[0]->sizes);
}

/* The logarithm of a softmax would be infinite where that underflows. */
static struct tensor *log_softmax(struct builder *builder, const struct call *call)
{
    int axis;
    struct tensor *x = softmax_input(builder, call, &axis);
    x = build_binary(builder, FUNCTION_SUBTRACT, x,
                     build_reduce(builder, REDUCTION_GREATEST, x, 1U << axis, true));
    struct tensor *sum = build_reduce(builder, REDUCTION_SUM, build_unary(builder, FUNCTION_EXP, x),
                                      1U << axis, true);
    x = build_binary(builder, FUNCTION_SUBTRACT, x, build_unary(builder, FUNCTION_LOG, sum));
    return build_reshape(builder, x, call->inputs[0]->sizes);
}

const struct onnx_operator ONNX_REDUCTIONS[] = {
    {"ArgMax", index_of_extreme, REDUCTION_GREATEST},
    {"ArgMin", index_of_extreme, REDUCTION_LEAST},
    {"GlobalAveragePool", global_pool, REDUCTION_MEAN},
    {"GlobalMaxPool", global_pool, REDUCTION_GREATEST},
    {"LogSoftmax", log_softmax, 0},
    {"ReduceL1", reduce_sizes, REDUCTION_SUM},
    {"ReduceL2", reduce_to_length, REDUCTION_SUM},
    {"ReduceMax", reduce, REDUCTION_GREATEST},
    {"ReduceMean", reduce, REDUCTION_MEAN},
    {"ReduceMin", reduce, REDUCTION_LEAST},
    {"ReduceProd", reduce_to_product, REDUCTION_SUM},
    {"ReduceSum", reduce, REDUCTION_SUM},
    {"ReduceSumSquare", reduce_squares, REDUCTION_SUM},
    {"Softmax", softmax, 0},
    {0},
};
