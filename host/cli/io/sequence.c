#include "cli/io/sequence.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>

struct pattern {
    int start; /* of the % */
    int digits;
    const char *after; /* NULL if there is no number */
};

static struct pattern find_pattern(const char *name)
{
    struct pattern pattern = {0};
    for (const char *at = os_file_name_of(name); (at = strchr(at, '%')); at++) {
        const size_t length = strspn(at + 1, DIGITS);
        const bool is_width = length <= 1 || (at[1] == '0' && length <= 3);
        const char *after = at + length + 2;
        if (is_width && at[length + 1] == 'd' && !(*after >= 'a' && *after <= 'z'))
            pattern = (struct pattern){(int)(at - name), (int)strtol(at + 1, NULL, 10), after};
    }
    return pattern;
}

bool is_sequence(const char *name)
{
    return find_pattern(name).after;
}

void sequence_name(const char *name, uint64_t number, char path[OS_PATH_BYTES])
{
    const struct pattern pattern = find_pattern(name);
    if (pattern.after)
        snprintf(path, OS_PATH_BYTES, "%.*s%0*llu%s", pattern.start, name, pattern.digits,
                 (unsigned long long)number, pattern.after);
    else
        snprintf(path, OS_PATH_BYTES, "%s", name);
}

const char *sequence_unpadded(struct arena *arena, const char *name)
{
    const struct pattern pattern = find_pattern(name);
    return arena_format(arena, "%.*s%%d%s", pattern.start, name, pattern.after);
}

const char *sequence_like(struct arena *arena, const char *file)
{
    const char *ending = strrchr(os_file_name_of(file), '.');
    const char *number = ending;
    while (number && number > file && strchr(DIGITS, number[-1]))
        number--;
    if (number == ending)
        return NULL;
    const char *width =
        ending - number > 1 ? arena_format(arena, "0%d", (int)(ending - number)) : "";
    return arena_format(arena, "%.*s%%%sd%s", (int)(number - file), file, width, ending);
}

bool sequence_has(const char *name, const char *path)
{
    const struct pattern pattern = find_pattern(name);
    if (!pattern.after || strncmp(name, path, pattern.start) != 0 ||
        !ends_with(path + pattern.start, pattern.after))
        return false;
    const char *number = path + pattern.start;
    const int length = (int)(strlen(number) - strlen(pattern.after));
    const int least = pattern.digits ? pattern.digits : 1;
    return (int)strspn(number, DIGITS) >= length &&
           (length == least || (length > least && *number != '0'));
}

/* They differ only in their numbers, so the longer has the larger. */
static int compare_numbered(const void *first, const void *second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    return strlen(a) == strlen(b) ? strcmp(a, b) : (int)strlen(a) - (int)strlen(b);
}

string_list sequence_files(struct arena *arena, const char *name)
{
    string_list files = {0};
    if (!is_sequence(name)) {
        APPEND(arena, files, name);
        return files;
    }
    const string_list names = os_list_folder(arena, os_folder_of(arena, name));
    EACH (candidate, names)
        if (sequence_has(os_file_name_of(name), candidate))
            APPEND(arena, files, file_beside(arena, name, candidate));
    if (files.count)
        qsort(files.items, files.count, sizeof(*files.items), compare_numbered);
    return files;
}

void sequence_warn_of_older_files(struct arena *arena, const char *name, uint64_t count)
{
    if (!is_sequence(name) || !count)
        return;
    char path[OS_PATH_BYTES];
    sequence_name(os_file_name_of(name), count, path);
    const char *unwritten = file_beside(arena, name, path);
    const string_list files = sequence_files(arena, name);
    int first = 0;
    while (first < files.count && compare_numbered(&files.items[first], &unwritten) < 0)
        first++;
    if (first < files.count)
        fprintf(stderr,
                "%s: warning: this run wrote %llu frames, but %d from before are still there, from "
                "%s to %s; remove them, or they will be read as part of it\n",
                name, (unsigned long long)count, files.count - first, files.items[first],
                files.items[files.count - 1]);
}
