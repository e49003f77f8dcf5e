#include "cube.h"

#include "lines.h"

#include <math.h>
#include <string.h>

enum { LONGEST_CURVE = 65536, LARGEST_LATTICE = 129 };

struct reader {
    ph_node *node;
    const char *path;
    struct lines lines;
    struct cube cube;
    int32_t rows; /* of colours so far */
};

static void refuse(struct reader *reader, const char *format, ...)
{
    char problem[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof(problem), format, arguments);
    va_end(arguments);
    close_lines(&reader->lines);
    ph_fail(reader->node, "%s:%d: %s", reader->path,
            reader->lines.number ? reader->lines.number : 1, problem);
}

/* They must be all that is left of the line. */
static void read_numbers(struct reader *reader, double *numbers, int count)
{
    struct lines *lines = &reader->lines;
    int taken = 0;
    while (taken < count && take_number(lines, &numbers[taken]))
        taken++;
    if (lines->is_cut)
        refuse(reader, "the line is over %d characters long", LONGEST_LINE);
    if (taken < count || *lines->rest)
        refuse(reader, "expected %d number%s, but the line is \"%.60s\"%s", count,
               count > 1 ? "s" : "", lines->text,
               strchr(lines->text, ',') ? "; write decimal points, and no commas" : "");
}

static void read_size(struct reader *reader, struct color_table *table, int dimensions, int largest)
{
    double side = 0;
    read_numbers(reader, &side, 1);
    if (table->side)
        refuse(reader, "LUT_%dD_SIZE is given twice", dimensions);
    if (side < 2 || side > largest || side != floor(side))
        refuse(reader, "LUT_%dD_SIZE must be a whole number from 2 to %d", dimensions, largest);
    table->side = (int32_t)side;
    table->count = dimensions == 1 ? table->side : table->side * table->side * table->side;
    table->entries = ph_allocate(reader->node, table->count * sizeof(*table->entries));
}

static void read_range(struct reader *reader, struct color_table *table)
{
    double range[2] = {0};
    read_numbers(reader, range, 2);
    for (int i = 0; i < 3; i++) {
        table->lowest[i] = range[0];
        table->highest[i] = range[1];
    }
}

/* Returns false if the line has none. DOMAIN_MIN and DOMAIN_MAX go to `domain`. */
static bool read_keyword(struct reader *reader, struct color_table *domain)
{
    struct lines *lines = &reader->lines;
    if (take_word(lines, "LUT_1D_SIZE"))
        read_size(reader, &reader->cube.curves, 1, LONGEST_CURVE);
    else if (take_word(lines, "LUT_3D_SIZE"))
        read_size(reader, &reader->cube.lattice, 3, LARGEST_LATTICE);
    else if (take_word(lines, "LUT_1D_INPUT_RANGE"))
        read_range(reader, &reader->cube.curves);
    else if (take_word(lines, "LUT_3D_INPUT_RANGE"))
        read_range(reader, &reader->cube.lattice);
    else if (take_word(lines, "DOMAIN_MIN"))
        read_numbers(reader, domain->lowest, 3);
    else if (take_word(lines, "DOMAIN_MAX"))
        read_numbers(reader, domain->highest, 3);
    else
        return strncmp(lines->rest, "TITLE", strlen("TITLE")) == 0 ||
               take_word(lines, "LUT_IN_VIDEO_RANGE") || take_word(lines, "LUT_OUT_VIDEO_RANGE");
    return true;
}

/* A bound that no line has given is NaN. */
static void settle_domain(struct reader *reader, struct color_table *table,
                          const struct color_table *otherwise)
{
    for (int i = 0; i < 3; i++) {
        table->lowest[i] = isnan(table->lowest[i]) ? otherwise->lowest[i] : table->lowest[i];
        table->highest[i] = isnan(table->highest[i]) ? otherwise->highest[i] : table->highest[i];
        if ((float)table->lowest[i] >= (float)table->highest[i])
            refuse(reader, "the domain above this line must have each minimum below its maximum");
    }
}

/* Returns whether a line follows it. */
static bool read_header(struct reader *reader)
{
    const struct color_table unit = {.highest = {1, 1, 1}};
    struct color_table domain = unit;
    bool has_line = next_line(&reader->lines);
    while (has_line && read_keyword(reader, &domain))
        has_line = next_line(&reader->lines);

    struct cube *cube = &reader->cube;
    if (has_line && !strchr("+-.0123456789", *reader->lines.rest))
        refuse(reader, "\"%.60s\" starts with no keyword of a .cube file", reader->lines.rest);
    if (!cube->curves.side && !cube->lattice.side)
        refuse(reader, "a .cube file needs LUT_3D_SIZE or LUT_1D_SIZE before its colours");
    settle_domain(reader, &cube->curves, &domain);
    settle_domain(reader, &cube->lattice, cube->curves.side ? &unit : &domain);
    return has_line;
}

static void read_color(struct reader *reader)
{
    const struct cube *cube = &reader->cube;
    double color[3] = {0};
    read_numbers(reader, color, 3);
    const int32_t row = reader->rows++;
    if (row >= cube->curves.count + cube->lattice.count) {
        refuse(reader, "there are more than the %d colours that its size asks for", row);
        return;
    }
    float *entry = row < cube->curves.count ? cube->curves.entries[row]
                                            : cube->lattice.entries[row - cube->curves.count];
    for (int i = 0; i < 3; i++)
        entry[i] = (float)color[i];
}

struct cube read_cube(ph_node *node, const char *path)
{
    const struct color_table absent = {.lowest = {NAN, NAN, NAN}, .highest = {NAN, NAN, NAN}};
    struct reader reader = {node, path, .cube = {absent, absent}};
    const char *problem = open_lines(&reader.lines, path);
    if (problem)
        ph_fail(node, "cannot read %s: %s", path, problem);
    for (bool has_line = read_header(&reader); has_line; has_line = next_line(&reader.lines))
        read_color(&reader);
    const int32_t wanted = reader.cube.curves.count + reader.cube.lattice.count;
    if (reader.rows < wanted)
        refuse(&reader, "the file ends after %d of its %d colours", reader.rows, wanted);
    close_lines(&reader.lines);
    return reader.cube;
}
