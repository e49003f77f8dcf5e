/* Everything that the host asks of the operating system beyond C11 and POSIX threads.
 * Paths are UTF-8 on Windows too, and may have either kind of slash there. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define OS_LIBRARY_SUFFIX ".dll"
#define OS_PATH_SEPARATOR ";"
#define OS_SLASHES "/\\"
#else
#define OS_LIBRARY_SUFFIX ".so"
#define OS_PATH_SEPARATOR ":"
#define OS_SLASHES "/"
#endif

enum { OS_PATH_BYTES = 4096 };

/* Functions that return false or NULL leave the reason in errno. */

FILE *os_open(const char *path, const char *mode);
bool os_is_folder(const char *path);
bool os_is_file(const char *path);
bool os_is_absolute(const char *path);
bool os_same_file(const char *a, const char *b);
/* A number that changes when the file does; 0 if there is no file. */
uint64_t os_file_stamp(const char *path);
/* 0 if there is no file. */
uint64_t os_file_bytes(const char *path);
/* When it was last written, in seconds; 0 if there is no file. */
double os_file_time(const char *path);
/* Makes that time now, if the file can be written and is not empty. */
void os_touch(const char *path);
void os_remove(const char *path);
/* The names in a folder, sorted, without hidden ones. */
string_list os_list_folder(struct arena *arena, const char *path);
/* Makes the folder and any above it. */
bool os_make_folder(const char *path);
/* The absolute path with no links, or `path` itself if it leads nowhere. */
const char *os_real_path(struct arena *arena, const char *path);
/* Links stay as they are, and the file need not be there. */
const char *os_absolute_path(struct arena *arena, const char *path);
/* What follows the last slash. */
const char *os_file_name_of(const char *path);
const char *os_folder_of(struct arena *arena, const char *path);

/* A file that is written under another name, and gets its own only when it is whole. A link is
 * followed, and a pipe or device is written directly. Start from {0}. */
struct os_output {
    char path[OS_PATH_BYTES], temporary[OS_PATH_BYTES];
    FILE *file;
    FILE *claim; /* tells other processes, until it has its name, that it is not abandoned */
};

/* Only chooses `temporary`, for other code to write. */
bool os_output_name(struct os_output *output, const char *path);
bool os_output_open(struct os_output *output, const char *path);
bool os_output_finish(struct os_output *output);
/* Does nothing to one that is finished. */
void os_output_abandon(struct os_output *output);
/* Writes the file whole or not at all. */
bool os_write_file(const char *path, const void *data, size_t size);
/* The same, and it is on the disk when this returns, so that it outlasts a power cut. */
bool os_write_file_durably(const char *path, const void *data, size_t size);

bool os_is_utf8(struct arena *arena, const char *text);

/* NULL if it is not set. */
const char *os_environment(struct arena *arena, const char *variable);
/* NULL where the user has none. */
const char *os_user_cache_folder(struct arena *arena);
const char *os_user_data_folder(struct arena *arena);
/* The folder of the library or program that holds `address`. */
const char *os_folder_of_code(struct arena *arena, const void *address);

void *os_library_open(const char *path);
/* Loading such a file would crash. */
bool os_library_is_cut_short(const char *path);
/* Loads the file as it is now, and leaves it free to be overwritten and loaded again.
 * On Windows, which cannot remove a loaded copy, it loads the file itself. */
void *os_library_open_copy(const char *path);
void (*os_library_function(void *library, const char *name))(void);
const char *os_library_error(void);
void os_library_close(void *library);

int os_core_count(void);
/* On a clock that never steps. */
double os_seconds(void);

/* The rest serves the command and the media module. */

/* Removes what os_output_open() made in this folder for processes that have since been killed. */
void os_remove_abandoned_outputs(const char *folder);

/* Lengthens a file from `size` to `new_size`, with room on the disk that nothing else can take.
 * Only the media module needs it, so it has no Windows version. */
bool os_reserve(const char *path, int64_t size, int64_t new_size);
bool os_truncate(const char *path, int64_t size);

/* Reads what a pipe has, past the stream's buffer. Returns the count, 0 at the end, or -1; errno
 * is EAGAIN if nothing came within `seconds`. Windows has no such wait for a pipe, and blocks. */
int64_t os_read_within(FILE *stream, void *data, size_t room, double seconds);

/* Runs a program, with no shell, and returns its exit status; -1 if it cannot be started. */
int os_run(const char *const *words);

void os_sleep(double seconds);
bool os_is_terminal(FILE *stream);

#endif
