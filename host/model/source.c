/* Resolves #include here and not in the driver, so that a program's text is all that it depends
 * on and can serve as its key in the cache. */
#include "model/source.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"

enum { MAX_INCLUDE_DEPTH = 16, MAX_SOURCE_BYTES = 64 * 1024 * 1024 };

struct reader {
    struct arena *arena;
    const char *library_folder;
    file_stamps *stamps;
    int depth;
    size_t bytes_before; /* in the arena */
    const char *given;   /* in place of the first file's text; may be NULL */
};

static struct source *read_source(struct reader *reader, const char *path);

/* The name in an #include line, or NULL for any other line. */
static const char *included_name(struct arena *arena, const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (!starts_with(line, "include"))
        return NULL;
    line += strcspn(line, "\"<\n");
    if (*line != '"' && *line != '<')
        return NULL;
    return arena_string(arena, line + 1, strcspn(line + 1, "\">\n"));
}

static void add_library(struct arena *arena, struct source *source, const struct source *library)
{
    EACH (known, source->libraries)
        if (same(known->path, library->path))
            return;
    EACH (needed, library->libraries)
        add_library(arena, source, needed);
    APPEND(arena, source->libraries, library);
}

static void mark_line(struct text *text, const char *path, int line)
{
    text_add(text, "\n#line %d ", line);
    text_add_quoted(text, path);
    text_add(text, "\n");
}

static bool expand(struct reader *reader, struct source *source, struct text *text,
                   const char *path);

/* A file beside the including one, or in nodes/common/, becomes part of the source. One of
 * kernels/ is a library, which a program holds once however many of its nodes include it. */
static bool include(struct reader *reader, struct source *source, struct text *text,
                    const char *path, int line, const char *name)
{
    const char *beside = file_beside(reader->arena, path, name);
    const char *shared = arena_format(reader->arena, "%s/%s", reader->library_folder, name);
    const char *common = file_beside(reader->arena, reader->library_folder,
                                     arena_format(reader->arena, "nodes/common/%s", name));
    if (reader->depth > MAX_INCLUDE_DEPTH) {
        INVALID("%s:%d: \"%s\" includes itself, or is past the limit of %d deep", path, line, name,
                MAX_INCLUDE_DEPTH);
        return false;
    }
    /* Files that each include the next several times multiply. */
    if (reader->arena->bytes - reader->bytes_before > MAX_SOURCE_BYTES) {
        INVALID("%s:%d: with all that it includes, larger than the limit of %d MiB", path, line,
                MAX_SOURCE_BYTES >> 20);
        return false;
    }
    if (os_is_file(beside) && !os_same_file(beside, shared))
        return expand(reader, source, text, beside);
    if (!os_is_file(shared) && os_is_file(common))
        return expand(reader, source, text, common);
    if (!os_is_file(shared)) {
        INVALID("%s:%d: \"%s\" is neither beside this file nor in %s", path, line, name,
                reader->library_folder);
        return false;
    }
    const struct source *library = read_source(reader, shared);
    if (library)
        add_library(reader->arena, source, library);
    return library;
}

static bool expand(struct reader *reader, struct source *source, struct text *text,
                   const char *path)
{
    char *content = reader->given && !reader->depth
                        ? arena_format(reader->arena, "%s", reader->given)
                        : file_read_text(reader->arena, path, reader->stamps);
    if (!content)
        return false;
    blank_comments(content);
    mark_line(text, path, 1);
    reader->depth++;
    for (int line = 1; *content; line++) {
        size_t length = strcspn(content, "\n");
        length += content[length] == '\n';
        const char *name = included_name(reader->arena, content);
        if (!name)
            text_append(text, content, length);
        else if (include(reader, source, text, path, line, name))
            mark_line(text, path, line + 1);
        else
            return false;
        content += length;
    }
    reader->depth--;
    text_add(text, "\n");
    return true;
}

static struct source *read_source(struct reader *reader, const char *path)
{
    struct source *source = NEW(reader->arena, struct source, .path = path);
    struct text text = {.arena = reader->arena};
    if (!expand(reader, source, &text, path))
        return NULL;
    source_scan(reader->arena, source, text.data);
    return source;
}

struct source *source_read(struct arena *arena, const char *path, const char *library_folder,
                           file_stamps *stamps)
{
    return read_source(&(struct reader){arena, library_folder, stamps, 0, arena->bytes, NULL},
                       path);
}

struct source *source_of_text(struct arena *arena, const char *text, const char *path,
                              const char *library_folder)
{
    return read_source(&(struct reader){arena, library_folder, NULL, 0, arena->bytes, text}, path);
}

const struct function *source_find(const struct source *source, const char *name)
{
    EACH (function, source->functions)
        if (same(function->name, name))
            return function;
    EACH (library, source->libraries)
        EACH (function, library->functions)
            if (same(function->name, name))
                return function;
    return NULL;
}
