/* What the nodes that sample an image have in common. A work-item makes four pixels in a column,
 * so that neighbouring work-items read neighbouring pixels. The manifests launch them so. */
#include "sample.cl"

#define COLUMN_HEIGHT 4

int2 column_top(void)
{
    return (int2)(get_global_id(0), get_global_id(1) * COLUMN_HEIGHT);
}

bool is_in_column(Image output, int2 at)
{
    return at.y < column_top().y + COLUMN_HEIGHT && is_inside(output, at.x, at.y);
}
