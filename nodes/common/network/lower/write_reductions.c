#include "network/lower/write_reductions.h"

#include "network/lower/write_simple.h"
#include "network/lower/write_terms.h"

static void declare_shared(struct kernel *kernel)
{
    if (kernel->share.parts > 1)
        kernel_share_memory(kernel, 2);
}

static void join_parts(struct kernel *kernel, const char *name, enum reduction reduction)
{
    if (kernel->share.parts > 1)
        kernel_line(kernel, "%s = reduce_parts(%d, %s, item, shared);", name, (int)reduction, name);
}

static void store_once(struct kernel *kernel)
{
    kernel_line(kernel, "if (item.is_live && item.part == 0) {");
    write_stores(kernel);
    kernel_line(kernel, "}");
}

void write_pool(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const enum reduction reduction = step->operation->reduction;
    const struct window *window = &step->window;
    declare_shared(kernel);
    declare_picture(kernel, kernel->step);
    declare_taps(kernel, kernel->step);
    kernel_line(kernel, "float4 value = pool_part(%d, input, taps, (int2)(i3, i2), item);",
                (int)reduction);
    join_parts(kernel, "value", reduction);
    if (reduction == REDUCTION_MEAN && window->counts_padding)
        kernel_line(kernel,
                    "value /= count_taps(taps, (int2)(i3, i2), -taps.before, input.size + %s);",
                    kernel_pair(kernel, window->after[0], window->after[1]));
    else if (reduction == REDUCTION_MEAN)
        kernel_line(kernel, "value /= count_taps(taps, (int2)(i3, i2), (int2)(0), input.size);");
    store_once(kernel);
}

/* Opens a loop over the work-item's part of the swept axes, with each `element` in turn. */
static void open_sweep(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct view *input = &step->inputs[0];
    kernel_line(kernel, "FOR_PART (index, %s, item) {", kernel_int(kernel, swept_count(step)));
    kernel_line(kernel, "int rest = index;");
    for (int i = input->rank - 1; i >= 0; i--)
        if (step->swept_axes >> i & 1)
            kernel_line(kernel, "const int i%d = take_coordinate(&rest, %s);", i,
                        kernel_int(kernel, input->axes[i].size));
    kernel_line(kernel, "const float4 element = %s;", kernel_load(kernel, input, step->lane_axis));
}

/* Declares `name` as the reduction of a formula of each `element`. */
static void write_sweep(struct kernel *kernel, const char *name, enum reduction reduction,
                        const char *formula)
{
    kernel_line(kernel, "float4 %s = reduction_start(%d);", name, (int)reduction);
    open_sweep(kernel);
    kernel_line(kernel, "%s = reduce_pair(%d, %s, %s); }", name, (int)reduction, name, formula);
    join_parts(kernel, name, reduction);
    if (reduction == REDUCTION_MEAN)
        kernel_line(kernel, "%s /= (float)%s;", name,
                    kernel_int(kernel, swept_count(kernel->step)));
}

static void store_each(struct kernel *kernel, const char *formula)
{
    open_sweep(kernel);
    kernel_line(kernel, "const float4 value = %s;", formula);
    kernel_line(kernel, "if (item.is_live) {");
    write_stores(kernel);
    kernel_line(kernel, "} }");
}

void write_reduce(struct kernel *kernel)
{
    declare_shared(kernel);
    write_sweep(kernel, "value", kernel->step->operation->reduction, "element");
    store_once(kernel);
}

void write_softmax(struct kernel *kernel)
{
    declare_shared(kernel);
    write_sweep(kernel, "peak", REDUCTION_GREATEST, "element");
    write_sweep(kernel, "total", REDUCTION_SUM, "exp(element - peak)");
    store_each(kernel, "exp(element - peak) / total");
}

/* The variance has a sweep of its own, since one from the mean of squares can lose every digit. */
void write_normalize(struct kernel *kernel)
{
    declare_shared(kernel);
    write_sweep(kernel, "mean", REDUCTION_MEAN, "element");
    write_sweep(kernel, "variance", REDUCTION_MEAN, "(element - mean) * (element - mean)");
    kernel_line(kernel, "const float4 gain = rsqrt(variance + %s);",
                kernel_float(kernel, kernel->step->operation->epsilon));
    store_each(kernel, "(element - mean) * gain");
}

void write_standing(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    declare_shared(kernel);
    kernel_line(kernel, "const float4 subject = %s;",
                kernel_load(kernel, &step->inputs[1], step->lane_axis));
    kernel_line(kernel, "const int4 subject_index = %s;", kernel_lanes(kernel, step, 1));
    write_sweep(kernel, "value", REDUCTION_SUM,
                "convert_float4(-select(element > subject, element >= subject, (int4)(index) < "
                "subject_index))");
    store_once(kernel);
}
