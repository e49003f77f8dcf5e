#include "runtime/pruning.h"

#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>

enum { KEY_DIGITS = 32 };

struct pruning {
    struct arena arena;
    const char *folder;
};

struct program_file {
    const char *path;
    double used;
    uint64_t bytes;
};

static bool is_program(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && same(name + KEY_DIGITS, ".bin");
}

static int compare_newest_first(const void *a, const void *b)
{
    const struct program_file *first = a;
    const struct program_file *second = b;
    return (first->used < second->used) - (first->used > second->used);
}

static void prune(void *argument)
{
    struct pruning *pruning = argument;
    const string_list names = os_list_folder(&pruning->arena, pruning->folder);
    struct program_file *files = NEW_ARRAY(&pruning->arena, struct program_file, names.count);
    int count = 0;
    EACH (name, names) {
        const char *path = arena_format(&pruning->arena, "%s/%s", pruning->folder, name);
        if (is_program(name))
            files[count++] = (struct program_file){path, os_file_time(path), os_file_bytes(path)};
    }
    qsort(files, count, sizeof(*files), compare_newest_first);
    uint64_t total = 0;
    for (int i = 0; i < count; i++)
        if ((total += files[i].bytes) > MAX_CACHE_BYTES)
            os_remove(files[i].path);
}

void prune_programs(const char *folder)
{
    struct pruning pruning = {.folder = folder};
    arena_try(&pruning.arena, prune, &pruning);
    arena_free(&pruning.arena);
}
