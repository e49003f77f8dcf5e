#include "network/lower/view.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static struct view blank_view(int rank)
{
    struct view view = {.rank = rank};
    for (int i = 0; i <= MAX_RANK; i++)
        view.axes[i].size = 1;
    return view;
}

/* An axis of size 1 has no step, so that equal views have equal fields. */
static struct axis plain_axis(int size, int step)
{
    return (struct axis){.size = size, .step = size > 1 ? step : 0};
}

/* `nesting` lists the axes from the innermost out. */
static struct view nested_view(struct sizes sizes, const int *nesting)
{
    struct view view = blank_view(sizes.rank);
    int step = 1;
    for (int i = 0; i < sizes.rank; i++) {
        view.axes[nesting[i]] = plain_axis(sizes.at[nesting[i]], step);
        step *= sizes.at[nesting[i]];
    }
    return view;
}

struct view view_in_order(struct sizes sizes)
{
    const struct view no_model = blank_view(sizes.rank);
    return view_like(sizes, &no_model);
}

struct view view_channels_last(struct sizes picture)
{
    return nested_view(picture, (const int[MAX_RANK]){1, 3, 2, 0});
}

static int closeness(struct axis axis)
{
    const int step = abs(axis.step), outer_step = abs(axis.outer_step);
    const int least = outer_step && (!step || outer_step < step) ? outer_step : step;
    return least ? least : INT_MAX;
}

struct view view_like(struct sizes sizes, const struct view *model)
{
    int nesting[MAX_RANK] = {0};
    for (int axis = 0; axis < sizes.rank; axis++) {
        int at = axis;
        const int own = closeness(model->axes[axis]);
        for (; at > 0 && closeness(model->axes[nesting[at - 1]]) >= own; at--)
            nesting[at] = nesting[at - 1];
        nesting[at] = axis;
    }
    return nested_view(sizes, nesting);
}

struct view view_transposed(const struct view *view, const int *order)
{
    struct view result = *view;
    for (int i = 0; i < view->rank; i++)
        result.axes[i] = view->axes[order[i]];
    return result;
}

struct view view_untransposed(const struct view *view, const int *order)
{
    struct view result = *view;
    for (int i = 0; i < view->rank; i++)
        result.axes[order[i]] = view->axes[i];
    return result;
}

struct view view_broadcast(const struct view *view, struct sizes sizes)
{
    struct view result = blank_view(sizes.rank);
    result.buffer = view->buffer;
    result.offset = view->offset;
    for (int i = 0; i < sizes.rank; i++) {
        const int from = i - sizes.rank + view->rank;
        const bool is_kept = from >= 0 && view->axes[from].size == sizes.at[i];
        result.axes[i] = is_kept ? view->axes[from] : plain_axis(sizes.at[i], 0);
    }
    return result;
}

/* Stretches of evenly spaced elements, from the outermost in. */
struct runs {
    struct axis at[2 * MAX_RANK];
    int count;
};

static void add_run(struct runs *runs, int size, int step)
{
    if (size == 1)
        return;
    if (runs->count && runs->at[runs->count - 1].step == (int64_t)size * step)
        size *= runs->at[--runs->count].size;
    runs->at[runs->count++] = plain_axis(size, step);
}

/* Takes as much of `wanted` from the innermost run as divides evenly. Of size 0 if none does. */
static struct axis take_run(struct runs *runs, int wanted)
{
    if (wanted == 1 || !runs->count)
        return plain_axis(1, 0);
    struct axis *run = &runs->at[runs->count - 1];
    if (wanted % run->size == 0)
        return runs->at[--runs->count];
    if (run->size % wanted)
        return plain_axis(0, 0);
    const struct axis taken = plain_axis(wanted, run->step);
    *run = plain_axis(run->size / wanted, run->step * wanted);
    return taken;
}

bool view_reshape(struct view *view, struct sizes sizes)
{
    struct runs runs = {0};
    for (int i = 0; i < view->rank; i++) {
        const struct axis axis = view->axes[i];
        if (axis.inner)
            add_run(&runs, axis.size / axis.inner, axis.outer_step);
        add_run(&runs, axis.inner ? axis.inner : axis.size, axis.step);
    }
    struct view result = blank_view(sizes.rank);
    result.buffer = view->buffer;
    result.offset = view->offset;
    for (int i = sizes.rank - 1; i >= 0; i--) {
        const struct axis inner = take_run(&runs, sizes.at[i]);
        if (!inner.size)
            return false;
        const struct axis outer = take_run(&runs, sizes.at[i] / inner.size);
        if (inner.size * outer.size != sizes.at[i])
            return false;
        result.axes[i] =
            (struct axis){sizes.at[i], inner.step, outer.size > 1 ? inner.size : 0, outer.step};
    }
    *view = result;
    return true;
}

int axis_offset(struct axis axis, int position)
{
    return axis.inner ? position / axis.inner * axis.outer_step + position % axis.inner * axis.step
                      : position * axis.step;
}

bool view_slice(struct view *view, int axis, int start, int step, int count)
{
    const struct axis whole = view->axes[axis];
    if (count == 1 || step == 0)
        view->axes[axis] = plain_axis(count, 0);
    else if (!whole.inner)
        view->axes[axis] = plain_axis(count, whole.step * step);
    else if (step != 1 || start % whole.inner || count % whole.inner)
        return false;
    else if (count == whole.inner)
        view->axes[axis] = plain_axis(count, whole.step);
    else
        view->axes[axis].size = count;
    view->offset += axis_offset(whole, start);
    return true;
}

int view_closest_axis(const struct view *view, unsigned excluded)
{
    int best = view->rank;
    for (int i = 0; i < view->rank; i++)
        if (!(excluded >> i & 1) && view->axes[i].size > 1 &&
            closeness(view->axes[i]) <= closeness(view->axes[best]))
            best = i;
    return best;
}

bool view_is_packed(const struct view *view, int axis)
{
    const struct axis along = view->axes[axis];
    bool is_packed = along.step == 1 && !along.inner && !(along.size % 4) && !(view->offset % 4);
    for (int i = 0; i < view->rank; i++)
        is_packed &= i == axis || !(view->axes[i].step % 4 || view->axes[i].outer_step % 4);
    return is_packed;
}

bool views_agree(const struct view *a, const struct view *b)
{
    return a->offset == b->offset && memcmp(a->axes, b->axes, sizeof(a->axes)) == 0;
}
