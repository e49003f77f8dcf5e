/* The part of os.h that loads libraries. */
#ifndef _WIN32
#include "base/os_platform.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

void *os_library_open(const char *path)
{
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* A linker writes the table of sections last. */
bool os_library_is_cut_short(const char *path)
{
    ElfW(Ehdr) header = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool is_elf = fread(&header, sizeof(header), 1, file) == 1 &&
                        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    const bool is_short =
        fseek(file, 0, SEEK_END) == 0 &&
        (uint64_t)ftell(file) < header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    fclose(file);
    return is_elf && is_short;
}

static bool copy_file(const char *path, const char *copy)
{
    char piece[BUFSIZ];
    FILE *from = fopen(path, "rb");
    FILE *to = from ? fopen(copy, "wbx") : NULL;
    bool is_whole = to;
    for (size_t size; is_whole && (size = fread(piece, 1, sizeof(piece), from));)
        is_whole = fwrite(piece, size, 1, to) == 1;
    if (from)
        fclose(from);
    return to && fclose(to) == 0 && is_whole;
}

/* The copy lies beside the original, so that $ORIGIN stays what it was. Where nothing can be
 * written, nothing is being rebuilt either, and the original will do. */
void *os_library_open_copy(const char *path)
{
    char copy[OS_PATH_BYTES];
    if (!os_name_beside(path, copy))
        return os_library_open(path);
    void *library = os_library_open(copy_file(path, copy) ? copy : path);
    remove(copy);
    return library;
}

void (*os_library_function(void *library, const char *name))(void)
{
    void (*function)(void) = NULL;
    const void *symbol = dlsym(library, name);
    memcpy(&function, &symbol, sizeof(function));
    return function;
}

const char *os_library_error(void)
{
    const char *message = dlerror();
    const char *after_name = message ? strstr(message, OS_LIBRARY_SUFFIX ": ") : NULL;
    if (after_name && message[0] == '/')
        return after_name + strlen(OS_LIBRARY_SUFFIX ": ");
    return message ? message : "unknown error";
}

void os_library_close(void *library)
{
    dlclose(library);
}

#endif
