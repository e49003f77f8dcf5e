/* The solver's inner loop, many steps a launch.
 *
 * A work-item keeps a block of pixels in registers, and passes only the block's edges through local
 * memory. The rim around a group's tile stays as it was when the launch began. That is an
 * overlapping Schwarz method: it has the solution of the plain iteration, and since a change
 * spreads by diffusion, a margin much narrower than the number of steps hides the stale rim.
 *
 * A dual's .xy pulls the flow towards the next pixel to the right, and its .zw to the one below. */
#include "constants.h"

#define TIME_STEP 0.25f

#define FOR_ROWS(j) UNROLL for (int j = 0; j < BLOCK_HEIGHT; j++)
#define FOR_COLUMNS(i) UNROLL for (int i = 0; i < BLOCK_WIDTH; i++)

typedef struct {
    int x, y;        /* of its first pixel */
    int column, row; /* of its work-item */
    float2 flow[BLOCK_HEIGHT][BLOCK_WIDTH];
    float4 dual[BLOCK_HEIGHT][BLOCK_WIDTH];
    float4 terms[BLOCK_HEIGHT][BLOCK_WIDTH];
} Block;

/* What lies on the lines between blocks. A block has the lines of its own number and the next. */
typedef struct {
    float2 upright[GROUP_HEIGHT][BLOCK_HEIGHT][GROUP_WIDTH + 1];
    float2 level[GROUP_HEIGHT + 1][BLOCK_WIDTH][GROUP_WIDTH];
} Edges;

/* Nothing pulls across the image's border. */
float4 links_at(Image image, int x, int y)
{
    const float right = (uint)x < (uint)image.width - 1;
    const float down = (uint)y < (uint)image.height - 1;
    return (float4)(right, right, down, down);
}

float4 read_clamped(Image image, int x, int y)
{
    return read_pixel(image, clamp(x, 0, image.width - 1), clamp(y, 0, image.height - 1));
}

float4 dual_at(Image dual, int x, int y)
{
    return read_clamped(dual, x, y) * links_at(dual, x, y);
}

void load_rim(const Block *block, Image flow, Image dual, local Edges *flows, local Edges *duals)
{
    const int x = block->x, y = block->y, column = block->column, row = block->row;
    FOR_ROWS (j) {
        if (column == 0)
            duals->upright[row][j][0] = dual_at(dual, x - 1, y + j).xy;
        if (column == GROUP_WIDTH - 1)
            flows->upright[row][j][GROUP_WIDTH] = read_clamped(flow, x + BLOCK_WIDTH, y + j).xy;
    }
    FOR_COLUMNS (i) {
        if (row == 0)
            duals->level[0][i][column] = dual_at(dual, x + i, y - 1).zw;
        if (row == GROUP_HEIGHT - 1)
            flows->level[GROUP_HEIGHT][i][column] = read_clamped(flow, x + i, y + BLOCK_HEIGHT).xy;
    }
}

void share_duals(const Block *block, local Edges *duals)
{
    FOR_ROWS (j)
        duals->upright[block->row][j][block->column + 1] = block->dual[j][BLOCK_WIDTH - 1].xy;
    FOR_COLUMNS (i)
        duals->level[block->row + 1][i][block->column] = block->dual[BLOCK_HEIGHT - 1][i].zw;
}

void share_flows(const Block *block, local Edges *flows)
{
    FOR_ROWS (j)
        flows->upright[block->row][j][block->column] = block->flow[j][0];
    FOR_COLUMNS (i)
        flows->level[block->row][i][block->column] = block->flow[0][i];
}

/* Moves each pixel towards its match, by at most `reach` slopes, and then as its neighbours pull.
 */
void step_flows(Block *block, local const Edges *duals, float reach, float theta)
{
    FOR_ROWS (j)
        FOR_COLUMNS (i) {
            const float2 left =
                i ? block->dual[j][i - 1].xy : duals->upright[block->row][j][block->column];
            const float2 above =
                j ? block->dual[j - 1][i].zw : duals->level[block->row][i][block->column];
            const float4 terms = block->terms[j][i], dual = block->dual[j][i];
            const float2 flow = block->flow[j][i];
            const float difference = fma(terms.x, flow.x, fma(terms.y, flow.y, terms.z));
            const float move = fmin(fmax(-difference * terms.w, -reach), reach);
            block->flow[j][i] =
                fma(dual.xy - left + dual.zw - above, theta, fma(terms.xy, move, flow));
        }
}

/* Chambolle's projection. */
void step_duals(Block *block, local const Edges *flows, Image image, float rate)
{
    FOR_ROWS (j)
        FOR_COLUMNS (i) {
            const float2 right = i < BLOCK_WIDTH - 1
                                     ? block->flow[j][i + 1]
                                     : flows->upright[block->row][j][block->column + 1];
            const float2 below = j < BLOCK_HEIGHT - 1
                                     ? block->flow[j + 1][i]
                                     : flows->level[block->row + 1][i][block->column];
            const float4 change = ((float4)(right, below) - block->flow[j][i].xyxy) *
                                  (rate * links_at(image, block->x + i, block->y + j));
            const float2 size = native_sqrt(fma(change.xy, change.xy, change.zw * change.zw));
            block->dual[j][i] = (block->dual[j][i] + change) * native_recip(1 + size).xyxy;
        }
}

kernel void relax(const Image terms, const Image old_flow, const Image old_dual, Image flow,
                  Image dual, float lambda, float theta, int steps)
{
    local Edges flows, duals;
    const int2 inner_size = (int2)(INNER_WIDTH, INNER_HEIGHT);
    const int2 inner = (int2)(get_group_id(0), get_group_id(1)) * inner_size;
    Block block;
    block.column = get_local_id(0);
    block.row = get_local_id(1);
    block.x = inner.x - MARGIN + block.column * BLOCK_WIDTH;
    block.y = inner.y - MARGIN + block.row * BLOCK_HEIGHT;
    FOR_ROWS (j)
        FOR_COLUMNS (i) {
            block.flow[j][i] = read_clamped(old_flow, block.x + i, block.y + j).xy;
            block.dual[j][i] = dual_at(old_dual, block.x + i, block.y + j);
            block.terms[j][i] = read_clamped(terms, block.x + i, block.y + j);
        }
    load_rim(&block, old_flow, old_dual, &flows, &duals);

    for (int step = 0; step < steps; step++) {
        share_duals(&block, &duals);
        barrier(CLK_LOCAL_MEM_FENCE);
        step_flows(&block, &duals, lambda * theta, theta);
        share_flows(&block, &flows);
        barrier(CLK_LOCAL_MEM_FENCE);
        step_duals(&block, &flows, flow, TIME_STEP / theta);
    }

    const int2 end = min(inner + inner_size, image_size(flow));
    FOR_ROWS (j)
        FOR_COLUMNS (i) {
            const int x = block.x + i, y = block.y + j;
            if (x >= inner.x && y >= inner.y && x < end.x && y < end.y) {
                ROW(float2, flow, y)[x] = block.flow[j][i];
                ROW(float4, dual, y)[x] = block.dual[j][i];
            }
        }
}
