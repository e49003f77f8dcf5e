/* Like colours are counted together as cells. Groups of cells are split where they vary most, and
 * a few rounds of k-means then settle them. */
#include "media/video/palette.h"

#include "media/video/frames.h"

#include <libavutil/mem.h>
#include <math.h>

enum { COLORS = 255, SLOT_BITS = 17, SLOTS = 1 << SLOT_BITS, MOST_CELLS = SLOTS / 2, ROUNDS = 3 };
enum { CLEAR_INDEX = 0 }; /* for pixels that are more than half clear */

struct cell {
    uint32_t key;
    int group;
    double count, sums[3];
    float color[3];
};

struct group {
    double count, sums[3], squares[3];
};

struct fitting {
    int dropped_bits;
    int32_t slots[SLOTS]; /* a hash table of the cells' indices, plus one */
    struct cell cells[MOST_CELLS];
    int cell_count;
    struct group groups[COLORS];
    int group_count;
};

static bool is_clear(const uint8_t *pixel)
{
    return pixel[3] < 128;
}

/* Makes the cell if need be. NULL if there is no room for it. */
static struct cell *cell_of(struct fitting *fitting, const uint8_t *pixel)
{
    const int bits = fitting->dropped_bits;
    const uint32_t key = pixel[0] >> bits << 16 | pixel[1] >> bits << 8 | pixel[2] >> bits;
    uint32_t slot = key * 2654435761U >> (32 - SLOT_BITS);
    for (; fitting->slots[slot]; slot = (slot + 1) % SLOTS)
        if (fitting->cells[fitting->slots[slot] - 1].key == key)
            return &fitting->cells[fitting->slots[slot] - 1];
    if (fitting->cell_count == MOST_CELLS)
        return NULL;
    struct cell *cell = &fitting->cells[fitting->cell_count++];
    *cell = (struct cell){.key = key};
    fitting->slots[slot] = fitting->cell_count;
    return cell;
}

static bool count_cells(struct fitting *fitting, const AVFrame *rgba)
{
    memset(fitting->slots, 0, sizeof(fitting->slots));
    fitting->cell_count = 0;
    for (int y = 0; y < rgba->height; y++) {
        const uint8_t *pixel = row_of(rgba, 0, y);
        for (int x = 0; x < rgba->width; x++, pixel += 4) {
            if (is_clear(pixel))
                continue;
            struct cell *cell = cell_of(fitting, pixel);
            if (!cell)
                return false;
            cell->count++;
            for (int i = 0; i < 3; i++)
                cell->sums[i] += pixel[i];
        }
    }
    return true;
}

/* With a `sign` of -1, takes it out. */
static void add_to_group(struct group *group, const struct cell *cell, double sign)
{
    group->count += sign * cell->count;
    for (int i = 0; i < 3; i++) {
        group->sums[i] += sign * cell->sums[i];
        group->squares[i] += sign * cell->sums[i] * cell->sums[i] / cell->count;
    }
}

static void move_cell(struct fitting *fitting, struct cell *cell, int group)
{
    add_to_group(&fitting->groups[cell->group], cell, -1);
    add_to_group(&fitting->groups[group], cell, 1);
    cell->group = group;
}

static double mean_of(const struct group *group, int channel)
{
    return group->count > 0 ? group->sums[channel] / group->count : 0;
}

/* False if every group is of one colour. */
static bool split_a_group(struct fitting *fitting)
{
    double widest = 0.25;
    int chosen = -1;
    int channel = 0;
    for (int index = 0; index < fitting->group_count; index++) {
        const struct group *group = &fitting->groups[index];
        for (int i = 0; i < 3; i++) {
            const double spread = group->squares[i] - group->sums[i] * mean_of(group, i);
            if (spread > widest) {
                widest = spread;
                chosen = index;
                channel = i;
            }
        }
    }
    if (chosen < 0)
        return false;
    const double middle = mean_of(&fitting->groups[chosen], channel);
    for (struct cell *cell = fitting->cells; cell < fitting->cells + fitting->cell_count; cell++)
        if (cell->group == chosen && cell->color[channel] > middle)
            move_cell(fitting, cell, fitting->group_count);
    fitting->group_count++;
    return true;
}

static void move_cells_to_nearest(struct fitting *fitting)
{
    float means[3][COLORS];
    float distances[COLORS];
    for (int group = 0; group < COLORS; group++)
        for (int i = 0; i < 3; i++)
            means[i][group] = (float)mean_of(&fitting->groups[group], i);
    for (struct cell *cell = fitting->cells; cell < fitting->cells + fitting->cell_count; cell++) {
        for (int group = 0; group < COLORS; group++) {
            const float red = means[0][group] - cell->color[0];
            const float green = means[1][group] - cell->color[1];
            const float blue = means[2][group] - cell->color[2];
            distances[group] = red * red + green * green + blue * blue;
        }
        int nearest = cell->group;
        float least = distances[nearest];
        for (int group = 0; group < fitting->group_count; group++) {
            if (distances[group] < least) {
                least = distances[group];
                nearest = group;
            }
        }
        if (nearest != cell->group)
            move_cell(fitting, cell, nearest);
    }
}

static void write_picture(struct fitting *fitting, const AVFrame *rgba, AVFrame *indexed)
{
    uint32_t *palette = (uint32_t *)indexed->data[1];
    palette[CLEAR_INDEX] = 0;
    for (int group = 0; group < COLORS; group++) {
        uint32_t color = UINT8_MAX;
        for (int i = 0; i < 3; i++)
            color = color << 8 | (uint32_t)lrint(mean_of(&fitting->groups[group], i));
        palette[1 + group] = color;
    }
    for (int y = 0; y < rgba->height; y++) {
        const uint8_t *pixel = row_of(rgba, 0, y);
        uint8_t *indices = row_of(indexed, 0, y);
        for (int x = 0; x < rgba->width; x++, pixel += 4) {
            const struct cell *cell = is_clear(pixel) ? NULL : cell_of(fitting, pixel);
            indices[x] = cell ? 1 + cell->group : CLEAR_INDEX;
        }
    }
}

int fit_palette(const AVFrame *rgba, AVFrame *indexed)
{
    struct fitting *fitting = av_mallocz(sizeof(*fitting));
    if (!fitting)
        return AVERROR(ENOMEM);
    while (!count_cells(fitting, rgba))
        fitting->dropped_bits++;
    for (struct cell *cell = fitting->cells; cell < fitting->cells + fitting->cell_count; cell++) {
        for (int i = 0; i < 3; i++)
            cell->color[i] = (float)(cell->sums[i] / cell->count);
        add_to_group(&fitting->groups[0], cell, 1);
    }
    fitting->group_count = 1;
    while (fitting->group_count < COLORS && split_a_group(fitting))
        continue;
    for (int round = 0; round < ROUNDS; round++)
        move_cells_to_nearest(fitting);
    write_picture(fitting, rgba, indexed);
    av_free(fitting);
    return 0;
}

void gif_clear_after_showing(AVPacket *packet)
{
    /* In the frame's graphic control block. */
    enum { FLAGS = 3, TRANSPARENT_INDEX = 6, CLEARS_AFTERWARDS = 2 << 2, HAS_TRANSPARENCY = 1 };
    for (uint8_t *at = packet->data; at + TRANSPARENT_INDEX < packet->data + packet->size; at++) {
        if (memcmp(at, "\x21\xF9\x04", FLAGS) == 0) {
            at[FLAGS] = CLEARS_AFTERWARDS | HAS_TRANSPARENCY;
            at[TRANSPARENT_INDEX] = CLEAR_INDEX;
            return;
        }
    }
}
