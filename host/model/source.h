/* A node's OpenCL C, read just far enough to bind its functions' parameters by name. */
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include "base/file.h"

enum parameter_kind {
    PARAMETER_PLAIN,   /* float sigma: a value or, in a pixel function, an image's pixel */
    PARAMETER_RESULT,  /* float4 *red: a further result of a pixel function */
    PARAMETER_POINTER, /* global float *sums */
    PARAMETER_IMAGE,
    PARAMETER_MATRIX,
    PARAMETER_LIST,
    PARAMETER_SOURCE, /* an image read with fetch(), into which earlier nodes can fuse */
    PARAMETER_SINK,   /* an image written with emit(), into which later nodes can fuse */
    PARAMETER_WINDOW, /* a stencil's neighbourhood */
};

struct parameter {
    const char *name;
    const char *binds; /* the pin or resource that it asks for; usually `name` */
    const char *type;  /* without qualifiers or a star */
    enum parameter_kind kind;
    bool is_const;
};

struct function {
    const char *name;
    const char *result; /* its type */
    LIST(const struct parameter) parameters;
    /* A kernel's text after its opening brace, starting with a #line. NULL for other functions. */
    const char *body;
    const struct source *source;
};

struct source {
    const char *path;
    /* With the files beside it included, comments and kernels blanked, and functions inline. */
    const char *text;
    LIST(const struct function) functions;
    /* What it declares, so that several nodes can share a program without a clash. */
    string_list names, macros;
    /* The files of kernels/ that it includes, directly or not, each after what it needs. */
    LIST(const struct source) libraries;
};

/* NULL and an error on failure. */
struct source *source_read(struct arena *arena, const char *path, const char *library_folder,
                           file_stamps *stamps);

/* The same for text that is in no file. It includes as if it were at `path`. */
struct source *source_of_text(struct arena *arena, const char *text, const char *path,
                              const char *library_folder);

/* Looks in its libraries too. */
const struct function *source_find(const struct source *source, const char *name);

/* Finds the functions and names in `text` and fills them in. Used by source_read(). */
void source_scan(struct arena *arena, struct source *source, const char *text);

#endif
