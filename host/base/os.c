/* What is the same on every system, given the few calls of os_platform.h. */
#include "base/os_platform.h"

#include "base/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Of a name in a temporary one, which must fit the 255 bytes that file systems allow. */
enum { KEPT_NAME_BYTES = 200 };

bool os_is_folder(const char *path)
{
    struct file_facts facts;
    return platform_describe(path, &facts) && facts.is_folder;
}

bool os_is_file(const char *path)
{
    struct file_facts facts;
    return platform_describe(path, &facts) && facts.is_file;
}

bool os_same_file(const char *a, const char *b)
{
    struct file_facts first;
    struct file_facts second;
    return platform_describe(a, &first) && platform_describe(b, &second) &&
           first.volume == second.volume && first.number == second.number;
}

uint64_t os_file_stamp(const char *path)
{
    struct file_facts facts;
    if (!platform_describe(path, &facts))
        return 0;
    const uint64_t changing[] = {facts.seconds, facts.nanoseconds, facts.bytes, facts.number};
    return hash_bytes(HASH_SEED, changing, sizeof(changing)) | 1;
}

double os_file_time(const char *path)
{
    struct file_facts facts;
    return platform_describe(path, &facts)
               ? (double)facts.seconds + (double)facts.nanoseconds * 1e-9
               : 0;
}

uint64_t os_file_bytes(const char *path)
{
    struct file_facts facts;
    return platform_describe(path, &facts) ? facts.bytes : 0;
}

void os_touch(const char *path)
{
    FILE *file = os_open(path, "r+b");
    if (!file)
        return;
    const int first = fgetc(file);
    if (first != EOF && fseek(file, 0, SEEK_SET) == 0)
        fputc(first, file);
    fclose(file);
}

void os_remove(const char *path)
{
    platform_remove(path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct listing {
    struct arena *arena;
    struct open_folder *folder;
    string_list names;
};

static void read_names(void *argument)
{
    struct listing *listing = argument;
    for (const char *name; (name = platform_next_name(listing->folder));)
        if (name[0] != '.')
            APPEND(listing->arena, listing->names, arena_format(listing->arena, "%s", name));
}

string_list os_list_folder(struct arena *arena, const char *path)
{
    struct listing listing = {.arena = arena, .folder = platform_open_folder(path)};
    if (!listing.folder)
        return listing.names;
    const bool complete = arena_try(arena, read_names, &listing);
    platform_close_folder(listing.folder);
    if (!complete)
        arena_give_up(arena);
    if (listing.names.count)
        qsort(listing.names.items, listing.names.count, sizeof(char *), compare_names);
    return listing.names;
}

static bool fits(int length)
{
    if (length >= OS_PATH_BYTES)
        errno = ENAMETOOLONG;
    return length < OS_PATH_BYTES;
}

bool os_make_folder(const char *path)
{
    char part[OS_PATH_BYTES];
    if (!fits(snprintf(part, sizeof(part), "%s/", path)))
        return false;
    for (char *slash = part; (slash = strpbrk(slash + 1, OS_SLASHES));) {
        *slash = '\0';
        if (!platform_make_folder(part))
            return false;
        *slash = '/';
    }
    return true;
}

const char *os_real_path(struct arena *arena, const char *path)
{
    char real[OS_PATH_BYTES];
    return arena_format(arena, "%s", platform_real_path(path, real) ? real : path);
}

const char *os_absolute_path(struct arena *arena, const char *path)
{
    return os_is_absolute(path) ? arena_format(arena, "%s", path)
                                : arena_format(arena, "%s/%s", os_real_path(arena, "."), path);
}

const char *os_file_name_of(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, OS_SLASHES));)
        path = slash + 1;
    return path;
}

const char *os_folder_of(struct arena *arena, const char *path)
{
    const size_t before = os_file_name_of(path) - path;
    return !before ? "." : before == 1 ? "/" : arena_string(arena, path, before - 1);
}

static bool name_beside(const char *path, const char *prefix, char temporary[OS_PATH_BYTES])
{
    static atomic_uint serial;
    const char *name = os_file_name_of(path);
    const size_t excess = strlen(name) > KEPT_NAME_BYTES ? strlen(name) - KEPT_NAME_BYTES : 0;
    return fits(snprintf(temporary, OS_PATH_BYTES, "%.*s%s%ld-%u-%s", (int)(name - path), path,
                         prefix, platform_process_id(), serial++,
                         name + character_start(name, excess)));
}

const char *os_folder_of_code(struct arena *arena, const void *address)
{
    char path[OS_PATH_BYTES];
    return platform_path_of_code(address, path) ? os_folder_of(arena, os_real_path(arena, path))
                                                : ".";
}

bool os_name_beside(const char *path, char temporary[OS_PATH_BYTES])
{
    return name_beside(path, ".", temporary);
}

static bool name_output(struct os_output *output, const char *path, const char *prefix)
{
    struct file_facts facts;
    const bool is_special = platform_describe(path, &facts) && !facts.is_file;
    if ((is_special || !platform_real_path(path, output->path)) &&
        !fits(snprintf(output->path, OS_PATH_BYTES, "%s", path)))
        return false;
    memcpy(output->temporary, output->path, OS_PATH_BYTES);
    return is_special || name_beside(output->path, prefix, output->temporary);
}

bool os_output_name(struct os_output *output, const char *path)
{
    return name_output(output, path, ".");
}

bool os_output_open(struct os_output *output, const char *path)
{
    while (name_output(output, path, OUTPUT_PREFIX)) {
        const bool is_direct = same(output->temporary, output->path);
        output->file = os_open(output->temporary, is_direct ? "wb" : "wbx");
        if (is_direct || (!output->file && errno != EEXIST))
            break;
        if (output->file) {
            output->claim = platform_claim(output->file);
            if (os_is_file(output->temporary))
                break;
            /* Another run took it for abandoned, in the moment before it was claimed. */
            os_output_abandon(output);
        }
    }
    return output->file;
}

bool os_output_finish(struct os_output *output)
{
    bool is_whole = !output->file || !ferror(output->file);
    is_whole &= !output->file || fclose(output->file) == 0;
    output->file = NULL;
    if (is_whole && !same(output->temporary, output->path))
        is_whole = platform_replace(output->temporary, output->path);
    os_output_abandon(output);
    return is_whole;
}

void os_output_abandon(struct os_output *output)
{
    const int reason = errno;
    if (output->file)
        fclose(output->file);
    if (!same(output->temporary, output->path))
        platform_remove(output->temporary);
    if (output->claim)
        fclose(output->claim);
    output->file = output->claim = NULL;
    output->temporary[0] = output->path[0] = '\0';
    errno = reason;
}

bool os_write_file(const char *path, const void *data, size_t size)
{
    struct os_output output = {0};
    if (!os_output_open(&output, path))
        return false;
    fwrite(data, 1, size, output.file);
    return os_output_finish(&output);
}

/* The data must be on the disk before the name leads to it, and then the name itself. */
bool os_write_file_durably(const char *path, const void *data, size_t size)
{
    struct os_output output = {0};
    char folder[OS_PATH_BYTES];
    if (!os_output_open(&output, path))
        return false;
    snprintf(folder, sizeof(folder), "%.*s.", (int)(os_file_name_of(output.path) - output.path),
             output.path);
    if (fwrite(data, 1, size, output.file) < size || fflush(output.file) != 0 ||
        !platform_sync(output.file)) {
        os_output_abandon(&output);
        return false;
    }
    if (!os_output_finish(&output))
        return false;
    platform_sync_folder(folder);
    return true;
}
