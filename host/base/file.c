#include "base/file.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

void file_note(struct arena *arena, file_stamps *stamps, const char *path)
{
    APPEND(arena, *stamps,
           NEW(arena, struct file_stamp, os_absolute_path(arena, path), os_file_stamp(path)));
}

/* Reads to the end, not to a size, so that pipes work too. Returns errno's reason, or 0. */
static int read_all(FILE *file, char **text, size_t *length)
{
    for (size_t room = 4096; !feof(file) && *length <= MAX_TEXT_FILE_BYTES; room *= 2) {
        char *grown = realloc(*text, room + 2);
        if (!grown)
            return ENOMEM;
        *text = grown;
        *length += fread(grown + *length, 1, room + 1 - *length, file);
        grown[*length] = '\0';
        if (ferror(file))
            return errno;
    }
    return 0;
}

char *file_read_text(struct arena *arena, const char *path, file_stamps *stamps)
{
    if (stamps)
        file_note(arena, stamps, path);
    char *text = NULL;
    size_t length = 0;
    FILE *file = os_open(path, "rb");
    const int failure = file ? read_all(file, &text, &length) : errno;
    if (file)
        fclose(file);
    if (text)
        arena_own(arena, text, free);

    if (failure == ENOMEM)
        arena_give_up(arena);
    else if (failure || !text)
        INVALID("%s: %s", path, strerror(failure));
    else if (length > MAX_TEXT_FILE_BYTES)
        INVALID("%s: larger than the limit of %d MiB", path, MAX_TEXT_FILE_BYTES >> 20);
    else if (strlen(text) < length)
        INVALID("%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
    else
        return strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? text + 3 : text;
    return NULL;
}

bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

const char *file_holding(const char *path, char holder[OS_PATH_BYTES])
{
    if (os_is_file(path) || snprintf(holder, OS_PATH_BYTES, "%s", path) >= OS_PATH_BYTES)
        return path;
    while (os_file_name_of(holder) != holder) {
        holder[os_file_name_of(holder) - holder - 1] = '\0';
        if (os_is_file(holder))
            return holder;
    }
    return path;
}

bool file_is_there(const char *path)
{
    char holder[OS_PATH_BYTES];
    return os_is_file(file_holding(path, holder));
}

const char *file_beside(struct arena *arena, const char *beside, const char *path)
{
    const char *folder = os_folder_of(arena, beside);
    if (os_is_absolute(path) || same(folder, "."))
        return arena_format(arena, "%s", path);
    return arena_format(arena, "%s/%s", folder, path);
}
