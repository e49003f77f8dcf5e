#include "network/tflite/sparse.h"

#include <string.h>

#define REQUIRE_SOUND(walk, condition)                                                             \
    REQUIRE((walk)->builder, condition, "its sparse layout is damaged")

struct walk {
    struct builder *builder;
    const struct tflite_sparsity *sparsity;
    /* For each level: how many indices it has, and the elements from one to the next. */
    int64_t extents[TFLITE_MAX_LEVELS], strides[TFLITE_MAX_LEVELS];
    struct tflite_array values;
    uint8_t *dense;
};

static int64_t index_at(const struct walk *walk, struct tflite_array array, int64_t at)
{
    REQUIRE_SOUND(walk, at < array.count);
    uint32_t number = 0; /* the file and every supported processor are little-endian */
    memcpy(&number, array.data + at * array.element_bytes, array.element_bytes);
    return number;
}

/* `order` counts the tensor's axes first, and then the axes within a block. */
static void measure_levels(struct walk *walk, struct sizes sizes)
{
    const struct tflite_sparsity *sparsity = walk->sparsity;
    const int count = sparsity->level_count;
    REQUIRE_SOUND(walk, count <= TFLITE_MAX_LEVELS && count == sparsity->order.count &&
                            count == sizes.rank + sparsity->blocked_axes.count);
    int level_of[TFLITE_MAX_LEVELS] = {0};
    unsigned seen = 0;
    for (int level = 0; level < count; level++) {
        const int axis = sparsity->order.at[level];
        REQUIRE_SOUND(walk, axis >= 0 && axis < count && !(seen >> axis & 1));
        seen |= 1U << axis;
        level_of[axis] = level;
    }
    int64_t stride = 1;
    for (int axis = sizes.rank - 1; axis >= 0; axis--) {
        walk->extents[level_of[axis]] = sizes.at[axis];
        walk->strides[level_of[axis]] = stride;
        stride *= sizes.at[axis];
    }
    for (int i = 0; i < sparsity->blocked_axes.count; i++) {
        const int axis = sparsity->blocked_axes.at[i];
        REQUIRE_SOUND(walk, axis >= 0 && axis < sizes.rank);
        const int outer = level_of[axis], inner = level_of[sizes.rank + i];
        const int block = sparsity->levels[inner].size;
        REQUIRE_SOUND(walk, block > 0 && walk->extents[outer] % block == 0);
        walk->extents[inner] = block;
        walk->strides[inner] = walk->strides[outer];
        walk->extents[outer] /= block;
        walk->strides[outer] *= block;
    }
}

/* `branch` counts those of this level. None has more children than the level's extent, so the
 * whole walk is no longer than that of a dense tensor. */
static void visit(const struct walk *walk, int level, int64_t branch, int64_t element)
{
    if (level == walk->sparsity->level_count) {
        const int bytes = walk->values.element_bytes;
        REQUIRE_SOUND(walk, branch < walk->values.count);
        memcpy(walk->dense + element * bytes, walk->values.data + branch * bytes, bytes);
        return;
    }
    const struct tflite_level *stored = &walk->sparsity->levels[level];
    const int64_t extent = walk->extents[level], stride = walk->strides[level];
    if (!stored->is_compressed) {
        for (int64_t i = 0; i < extent; i++)
            visit(walk, level + 1, branch * extent + i, element + i * stride);
        return;
    }
    const int64_t first = index_at(walk, stored->segments, branch);
    const int64_t end = index_at(walk, stored->segments, branch + 1);
    REQUIRE_SOUND(walk, first <= end && end - first <= extent);
    for (int64_t child = first; child < end; child++) {
        const int64_t index = index_at(walk, stored->indices, child);
        REQUIRE_SOUND(walk, index < extent);
        visit(walk, level + 1, child, element + index * stride);
    }
}

const uint8_t *tflite_densify(struct builder *builder, const struct tflite_sparsity *sparsity,
                              struct sizes sizes, struct tflite_array values)
{
    const int64_t count = build_count(builder, sizes);
    struct walk walk = {builder, sparsity, .values = values};
    REQUIRE_SOUND(&walk, count > 0);
    measure_levels(&walk, sizes);
    walk.dense = build_allocate(builder, count, values.element_bytes);
    visit(&walk, 0, 0, 0);
    return walk.dense;
}
