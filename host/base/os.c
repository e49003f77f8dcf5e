#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */
#include "base/os.h"

#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <netdb.h>
#include <poll.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

bool os_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool os_is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool os_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool os_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

uint64_t os_file_stamp(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return 0;
    const int64_t facts[] = {info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_size,
                             (int64_t)info.st_ino};
    return hash_bytes(HASH_SEED, facts, sizeof(facts)) | 1;
}

double os_file_time(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0
               ? (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec * 1e-9
               : 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct listing {
    struct arena *arena;
    DIR *folder;
    string_list names;
};

static void read_names(void *argument)
{
    struct listing *listing = argument;
    for (const struct dirent *entry; (entry = readdir(listing->folder));)
        if (entry->d_name[0] != '.')
            APPEND(listing->arena, listing->names,
                   arena_format(listing->arena, "%s", entry->d_name));
}

string_list os_list_folder(struct arena *arena, const char *path)
{
    struct listing listing = {.arena = arena, .folder = opendir(path)};
    if (!listing.folder)
        return listing.names;
    const bool complete = arena_try(arena, read_names, &listing);
    closedir(listing.folder);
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
    for (char *slash = part; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

const char *os_real_path(struct arena *arena, const char *path)
{
    char real[OS_PATH_BYTES];
    return arena_format(arena, "%s", realpath(path, real) ? real : path);
}

const char *os_absolute_path(struct arena *arena, const char *path)
{
    return os_is_absolute(path) ? arena_format(arena, "%s", path)
                                : arena_format(arena, "%s/%s", os_real_path(arena, "."), path);
}

const char *os_folder_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_string(arena, path, slash - path);
}

/* Hidden, unused, and with the same ending. */
static bool name_beside(const char *path, char temporary[OS_PATH_BYTES])
{
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return fits(snprintf(temporary, OS_PATH_BYTES, "%.*s.%ld-%u-%s", (int)(name - path), path,
                         (long)getpid(), serial++, name));
}

bool os_output_name(struct os_output *output, const char *path)
{
    struct stat info;
    const bool is_special = stat(path, &info) == 0 && !S_ISREG(info.st_mode);
    if ((is_special || !realpath(path, output->path)) &&
        !fits(snprintf(output->path, OS_PATH_BYTES, "%s", path)))
        return false;
    memcpy(output->temporary, output->path, OS_PATH_BYTES);
    return is_special || name_beside(output->path, output->temporary);
}

bool os_output_open(struct os_output *output, const char *path)
{
    if (os_output_name(output, path))
        output->file =
            fopen(output->temporary, same(output->temporary, output->path) ? "wb" : "wbx");
    return output->file;
}

bool os_output_finish(struct os_output *output)
{
    struct stat old;
    bool is_whole = !output->file || !ferror(output->file);
    is_whole &= !output->file || fclose(output->file) == 0;
    output->file = NULL;
    if (is_whole && !same(output->temporary, output->path)) {
        if (stat(output->path, &old) == 0)
            chmod(output->temporary, old.st_mode);
        is_whole = rename(output->temporary, output->path) == 0;
    }
    os_output_abandon(output);
    return is_whole;
}

void os_output_abandon(struct os_output *output)
{
    const int reason = errno;
    if (output->file)
        fclose(output->file);
    if (!same(output->temporary, output->path))
        remove(output->temporary);
    output->file = NULL;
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

bool os_reserve(const char *path, int64_t size, int64_t new_size)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    const int failure = posix_fallocate(file, size, new_size - size);
    close(file);
    errno = failure;
    return !failure;
}

bool os_truncate(const char *path, int64_t size)
{
    return truncate(path, size) == 0;
}

int64_t os_read_within(FILE *stream, void *data, size_t room, double seconds)
{
    struct pollfd wanted = {.fd = fileno(stream), .events = POLLIN};
    if (poll(&wanted, 1, (int)(seconds * 1000)) > 0)
        return read(wanted.fd, data, room);
    errno = EAGAIN;
    return -1;
}

static const char *user_folder(struct arena *arena, const char *variable, const char *under_home)
{
    const char *folder = getenv(variable);
    const char *home = getenv("HOME");
    if (folder && *folder)
        return arena_format(arena, "%s/pinhole", folder);
    return home && *home ? arena_format(arena, "%s/%s/pinhole", home, under_home) : NULL;
}

const char *os_user_cache_folder(struct arena *arena)
{
    return user_folder(arena, "XDG_CACHE_HOME", ".cache");
}

const char *os_user_data_folder(struct arena *arena)
{
    return user_folder(arena, "XDG_DATA_HOME", ".local/share");
}

const char *os_folder_of_code(struct arena *arena, const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? os_folder_of(arena, os_real_path(arena, info.dli_fname)) : ".";
}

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
    if (!name_beside(path, copy))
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

int os_run(const char *const *words)
{
    pid_t child = 0;
    int status = 0;
    errno = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
    if (errno || waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int os_udp_listen(const char *host, const char *port)
{
    struct addrinfo *found = NULL;
    errno = EADDRNOTAVAIL;
    if (getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &found) != 0)
        return -1;
    int listening = socket(found->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listening >= 0 && bind(listening, found->ai_addr, found->ai_addrlen) != 0) {
        close(listening);
        listening = -1;
    }
    freeaddrinfo(found);
    return listening;
}

size_t os_udp_receive(int socket, void *packet, size_t room)
{
    const ssize_t size = recv(socket, packet, room, 0);
    return size > 0 ? (size_t)size : 0;
}

void os_udp_close(int socket)
{
    close(socket);
}

int os_core_count(void)
{
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void os_sleep(double seconds)
{
    const time_t whole = (time_t)seconds;
    if (seconds > 0)
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}
