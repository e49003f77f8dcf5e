#include "network/lower/write_own.h"

/* Each use's number at that index. A use with a shorter ending never reads it, so any will do. */
static int *column_at(struct arena *arena, use_list uses, const struct use *longest, int index)
{
    int *column = NEW_ARRAY(arena, int, uses.count);
    for (int row = 0; row < uses.count; row++) {
        const struct use *use = index < uses.items[row]->own.count ? uses.items[row] : longest;
        column[row] = *use->own.items[index];
    }
    return column;
}

static bool is_constant(const int *column, int rows)
{
    return memcmp(column, column + 1, sizeof(int) * (rows - 1)) == 0;
}

/* Equal columns, such as a square picture's sides, get one place and so one register. */
static int place_column(struct arena *arena, number_list *columns, int *column, int rows)
{
    for (int i = 0; i < columns->count; i++)
        if (memcmp(columns->items[i], column, sizeof(int) * rows) == 0)
            return i;
    APPEND(arena, *columns, column);
    return columns->count - 1;
}

static void declare_row(struct kernel *kernel, use_list uses, number_list columns)
{
    const int count = uses.count * columns.count;
    int *table = NEW_ARRAY(kernel->arena, int, count);
    struct text index = {.arena = kernel->arena};
    for (int row = 0; row < uses.count; row++) {
        for (int i = 0; i < columns.count; i++)
            table[row * columns.count + i] = columns.items[i][row];
        if (row > 0)
            text_add(&index, " + (ticket >= %d)", uses.items[row]->first_group);
    }
    kernel_line(kernel, "global const int *own_row = %s + %d * (0%s);",
                kernel_table(kernel, table, count), columns.count, index.data);
}

void write_own(struct kernel *kernel, use_list uses)
{
    const struct use *longest = uses.items[0];
    EACH (use, uses)
        longest = use->own.count > longest->own.count ? use : longest;
    number_list columns = {0};
    struct text numbers = {.arena = kernel->arena};
    for (int i = 0; i < longest->own.count; i++) {
        int *column = column_at(kernel->arena, uses, longest, i);
        if (is_constant(column, uses.count))
            text_add(&numbers, "%s, ", kernel_int(kernel, *column));
        else
            text_add(&numbers, "own_row[%d], ",
                     place_column(kernel->arena, &columns, column, uses.count));
    }
    if (columns.count)
        declare_row(kernel, uses, columns);
    kernel_line(kernel, "const int own[] = {%s};", numbers.data);
}
