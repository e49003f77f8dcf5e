/* The mean and the spread of every window: first along rows, then down columns.
 *
 * An integral image or a sliding sum subtracts large numbers, and its rounding would pass for
 * contrast. Here each sum holds only a window's own pixels, less one of them, so a flat window's
 * spread is exactly 0. Neighbouring windows share the work on the part that they have in common. */

typedef struct {
    float4 mean;
    float spread; /* the sum of the squared differences from the mean, over all channels */
} Moments;

typedef struct {
    Image means, spreads; /* of the samples; pixels have no spreads */
    bool is_column;
    int2 start;
    int length; /* samples in a window */
    int weight; /* pixels in a sample */
} Line;

/* Over the channels that count. */
float inner_product(float4 a, float4 b)
{
    return IS_COLOR ? dot(a, b) : a.x * b.x;
}

/* A run needs a sample that all of its windows share. */
int run_length(int window_length)
{
    return min(window_length, WINDOW_RUN);
}

Moments sample_of(Line line, int index)
{
    const int2 step = line.is_column ? (int2)(0, index) : (int2)(index, 0);
    const int2 at = min(line.start + step, image_size(line.means) - 1);
    const Moments sample = {
        line.is_column ? read_pixel(line.means, at.x, at.y) : read_usable(line.means, at),
        line.is_column ? ROW(float, line.spreads, at.y)[at.x] : 0,
    };
    return sample;
}

/* Until finished, `sums` holds plain sums of differences from the pivot, and of their squares. */
void add_sample(Moments *sums, Line line, int index, float4 pivot)
{
    const Moments sample = sample_of(line, index);
    const float4 difference = sample.mean - pivot;
    sums->mean += difference;
    sums->spread += fma(line.weight, inner_product(difference, difference), sample.spread);
}

void measure_run(Moments *windows, Line line)
{
    const int run = run_length(line.length);
    const float4 pivot = sample_of(line, run - 1).mean;
    Moments head = {(float4)(0), 0};
    Moments tail = head;
    _Pragma("unroll 4") for (int index = run - 1; index < line.length; index++)
        add_sample(&head, line, index, pivot);
    FOR_RUN (back, WINDOW_RUN) {
        const int i = WINDOW_RUN - 1 - back;
        if (i < run - 1)
            add_sample(&head, line, i, pivot);
        windows[i] = head;
    }
    FOR_RUN (i, WINDOW_RUN) {
        if (i > 0 && i < run)
            add_sample(&tail, line, line.length + i - 1, pivot);
        const float4 sum = windows[i].mean + tail.mean;
        const float4 shift = sum * (1.0f / line.length);
        windows[i].mean = pivot + shift;
        windows[i].spread =
            fmax(windows[i].spread + tail.spread - line.weight * inner_product(sum, shift), 0);
    }
}
