/* The host's own conversions. For an image, loading and storing does most of the work. */
#include "level.cl"
#include "types.cl"

float4 ph_copy(float4 input)
{
    return input;
}

float ph_to_grey(float4 input)
{
    return luminance(input);
}

float4 ph_over_black(float4 input)
{
    return (float4)(input.xyz * input.w, 1);
}

float4 ph_choose(float4 input, float4 result, bool apply)
{
    return apply ? result : input;
}

/* Copies any list word by word, and returns how many records it has. */
int copy_records(Matrix from, Matrix to)
{
    const int count = clamp(*from.count, 0, from.rows);
    for (int i = get_global_id(0); i < count * (from.pitch / 4); i += get_global_size(0))
        ROW(uint, to, 0)[i] = ROW(uint, from, 0)[i];
    return count;
}

/* For the application, behind the two indirect draws that pinhole.h describes. */
kernel void share_list(const Matrix list, Matrix shared)
{
    const int count = copy_records(list, shared);
    if (get_global_id(0) == 0)
        vstore8((int8)(count, 1, 0, 0, 4, count, 0, 0), 0, shared.count);
}

/* For the next frame, behind a list's two counts. */
kernel void remember_list(const Matrix list, Matrix state)
{
    const int count = copy_records(list, state);
    if (get_global_id(0) == 0)
        state.count[0] = state.count[1] = count;
}

/* The rows from `filled` on become zeros. An application's rows may be aligned to nothing. */
void copy_matrix_rows(Matrix from, Matrix to, int row_bytes, int filled)
{
    const bool has_words =
        (((size_t)from.data | (size_t)to.data | from.pitch | to.pitch) & 3) == 0 &&
        (row_bytes & 3) == 0;
    const uint length = has_words ? row_bytes / 4 : row_bytes;
    for (uint i = get_global_id(0); i < to.rows * length; i += get_global_size(0)) {
        const int y = i / length;
        const int x = i % length;
        if (has_words)
            ROW(uint, to, y)[x] = y < filled ? ROW(uint, from, y)[x] : 0;
        else
            ROW(uchar, to, y)[x] = y < filled ? ROW(uchar, from, y)[x] : 0;
    }
}

/* From the application's memory and to it. A matrix has no count there. */
kernel void take_matrix(const Matrix fed, Matrix matrix)
{
    if (get_global_id(0) == 0)
        *matrix.count = *matrix.found = matrix.rows;
    copy_matrix_rows(fed, matrix, matrix.pitch, matrix.rows);
}

kernel void share_matrix(const Matrix matrix, Matrix shared)
{
    copy_matrix_rows(matrix, shared, matrix.pitch, *matrix.count);
}
