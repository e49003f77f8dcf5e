/* A blob's direction and descriptor, from Haar wavelets on a grid of box means around it. */

#define NUMBERS (EXTENDED ? 128 : 64)

#define DIRECTION_REACH 6
#define DIRECTION_SIDE (2 * DIRECTION_REACH + 1)
#define CELL_SIDE 5
#define WINDOW_SIDE (4 * CELL_SIDE)

typedef struct {
    float means[(WINDOW_SIDE + 1) * (WINDOW_SIDE + 1)];
    float2 wavelets[WINDOW_SIDE * WINDOW_SIDE];
    float2 sectors[DESCRIBE_GROUP];
    float numbers[NUMBERS];
} Neighbourhood;

/* Of a square about `centre`, which may lie between pixels. One that sticks out is pushed in. */
float box_mean(Image sums, float2 centre, int side)
{
    const int2 last = image_size(sums) - 1 - side;
    const float2 corner = clamp(centre - (side - 1) / 2.0f, (float2)(0), convert_float2(last));
    const int2 low = convert_int2(corner);
    const int2 high = min(low + 1, last);
    const float2 share = corner - floor(corner);
    return mix(mix(box_sum(sums, low, side, side), box_sum(sums, (int2)(high.x, low.y), side, side),
                   share.x),
               mix(box_sum(sums, (int2)(low.x, high.y), side, side),
                   box_sum(sums, high, side, side), share.x),
               share.y) /
           (side * side);
}

/* Fills in `side` x `side` wavelets, a step of `along` apart and turned with it. Each is made of
 * four boxes that are `span` steps wide, and is weighed by a bell curve of `sigma` steps. */
void sample_wavelets(local Neighbourhood *around, Image sums, float2 centre, float2 along, int side,
                     int span, float sigma)
{
    const int pitch = side + span;
    const int box = max((int)rint(span * length(along)), 1);
    FOR_ROW_SHARE (i, pitch * pitch, DESCRIBE_GROUP) {
        const float2 offset = (float2)(i % pitch, i / pitch) - (pitch - 1) / 2.0f;
        around->means[i] =
            box_mean(sums, centre + offset.x * along + offset.y * (float2)(-along.y, along.x), box);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_ROW_SHARE (i, side * side, DESCRIBE_GROUP) {
        const float2 offset = (float2)(i % side, i / side) - (side - 1) / 2.0f;
        local const float *mean = around->means + i / side * pitch + i % side;
        const float falling = mean[span * pitch + span] - mean[0];
        const float rising = mean[span] - mean[span * pitch];
        around->wavelets[i] = (float2)(falling + rising, falling - rising) *
                              exp(-dot(offset, offset) / (2 * sigma * sigma));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* In radians: the longest sum of the wavelets within any sector of 60 degrees. */
float find_direction(local Neighbourhood *around, Image sums, float2 centre, float scale)
{
    sample_wavelets(around, sums, centre, (float2)(scale, 0), DIRECTION_SIDE, 2, 2.5f);
    const float turn = 2.0f * get_local_id(0) / DESCRIBE_GROUP;
    const float2 middle = (float2)(cospi(turn), sinpi(turn));
    float2 sum = 0;
    for (int i = 0; i < DIRECTION_SIDE * DIRECTION_SIDE; i++) {
        const int2 offset = (int2)(i % DIRECTION_SIDE, i / DIRECTION_SIDE) - DIRECTION_REACH;
        const float2 wavelet = around->wavelets[i];
        const float ahead = dot(wavelet, middle);
        const bool is_in_sector = ahead * fabs(ahead) > 0.75f * dot(wavelet, wavelet);
        const bool is_in_disc =
            offset.x * offset.x + offset.y * offset.y <= DIRECTION_REACH * DIRECTION_REACH;
        sum += is_in_sector && is_in_disc ? wavelet : 0;
    }
    around->sectors[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    float2 longest = 0;
    for (int i = 0; i < DESCRIBE_GROUP; i++) {
        const float2 sector = around->sectors[i];
        longest = dot(sector, sector) > dot(longest, longest) ? sector : longest;
    }
    return atan2(longest.y, longest.x);
}

/* Each of 4 x 4 cells sums dx, dy, |dx| and |dy|. An extended descriptor splits each sum by the
 * sign of the other wavelet. */
void sum_cells(local Neighbourhood *around)
{
    const int item = get_local_id(0);
    const int cell = item / 4;
    local const float2 *first = around->wavelets + (cell / 4 * WINDOW_SIDE + cell % 4) * CELL_SIDE;
    float2 sums = 0;
    for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++) {
        float2 wavelet = first[i / CELL_SIDE * WINDOW_SIDE + i % CELL_SIDE];
        wavelet = item & 1 ? wavelet.yx : wavelet;
        const float term = item & 2 ? fabs(wavelet.x) : wavelet.x;
        sums += wavelet.y < 0 ? (float2)(0, term) : (float2)(term, 0);
    }
    if (EXTENDED)
        vstore2(sums, item, around->numbers);
    else
        around->numbers[item] = sums.x + sums.y;
    barrier(CLK_LOCAL_MEM_FENCE);
}

void write_unit_vector(local const Neighbourhood *around, global float *descriptor)
{
    float squares = FLT_MIN;
    for (int i = 0; i < NUMBERS; i++)
        squares += around->numbers[i] * around->numbers[i];
    FOR_ROW_SHARE (i, NUMBERS, DESCRIBE_GROUP)
        descriptor[i] = around->numbers[i] * rsqrt(squares);
}
