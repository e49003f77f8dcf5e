#include "cli/io/pattern.h"

#include "base/os.h"
#include "base/text.h"
#include "cli/io/sequence.h"
#include "media/media.h"

#define WILDCARDS "*?"

bool is_pattern(const char *name)
{
    /* A camera's settings follow a question mark, as a URL's do. */
    if (is_camera(name) || strstr(name, "://") || os_is_file(name))
        return false;
    return os_is_folder(name) || (strpbrk(name, WILDCARDS) && !is_sequence(name));
}

/* A bare name gets a folder, so that a file such as "-" or "camera:0" is still a file. */
const char *pattern_base(struct arena *arena, const char *pattern)
{
    if (os_is_folder(pattern))
        return arena_format(arena, "%s%s", pattern, *os_file_name_of(pattern) ? "/" : "");
    const size_t plain = os_is_file(pattern) ? strlen(pattern) : strcspn(pattern, WILDCARDS);
    const char *start = arena_string(arena, pattern, plain);
    return os_file_name_of(start) == start
               ? "./"
               : arena_string(arena, start, os_file_name_of(start) - start);
}

/* After a mismatch, only the last * has to take one more byte. */
static bool matches(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *taken = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = name;
        } else if (*pattern == '?') {
            pattern++;
            for (name++; (*name & 0xC0) == 0x80;) /* the rest of a UTF-8 character */
                name++;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* A link could lead round in a circle. */
static bool is_own_folder(struct arena *arena, const char *parent, const char *path)
{
    return os_is_folder(path) &&
           os_same_file(os_folder_of(arena, os_real_path(arena, path)), parent);
}

/* A link to a disk that is not mounted is to be reported, not passed over. */
static bool is_file_or_dead_link(const char *listed)
{
    return os_is_file(listed) || !os_file_stamp(listed);
}

/* `folder` ends in a slash. */
static void gather(struct arena *arena, const char *folder, const char *rest, string_list *files)
{
    const char *part = arena_string(arena, rest, strcspn(rest, OS_SLASHES));
    const char *further = rest[strlen(part)] ? rest + strlen(part) + 1 : NULL;
    const bool is_any_depth = same(part, "**");
    if (is_any_depth)
        gather(arena, folder, further ? further : "*", files);
    const string_list names = os_list_folder(arena, folder);
    EACH (name, names) {
        if (!matches(part, name))
            continue;
        const char *path = arena_format(arena, "%s%s", folder, name);
        if (is_any_depth ? is_own_folder(arena, folder, path) : further && os_is_folder(path))
            gather(arena, arena_format(arena, "%s/", path), is_any_depth ? rest : further, files);
        else if (!is_any_depth && !further && is_file_or_dead_link(path))
            APPEND(arena, *files, path);
    }
}

string_list pattern_files(struct arena *arena, const char *pattern)
{
    string_list files = {0};
    const char *base = pattern_base(arena, pattern);
    const char *rest = starts_with(pattern, base) ? pattern + strlen(base) : pattern;
    if (os_is_file(pattern))
        APPEND(arena, files, arena_format(arena, "%s%s", base, rest));
    else
        gather(arena, base, os_is_folder(pattern) ? "*" : rest, &files);
    return files;
}
