/* The node types and records found in a list of folders. Safe to share between threads. */
#ifndef MODEL_REGISTRY_H
#define MODEL_REGISTRY_H

#include "model/manifest.h"

#include <pthread.h>
#include <stdatomic.h>

/* The files of kernels/host/, which the compiler builds its own passes from. */
struct host_kernels {
    const struct source *pointwise, *stencil, *convert;
};

struct registry {
    struct arena arena;
    atomic_int references;
    pthread_mutex_t lock; /* for loading a type's code */
    const char *library_folder;
    struct host_kernels kernels;
    LIST(struct node_type) types; /* by category and name */
    struct map types_by_name, records;
    string_list record_names;
    _Atomic(char *) catalogue; /* as JSON, once it has been asked for */
    const char *warnings;
    const char *unread; /* the warnings about manifests too broken to give a name */
};

/* Of two nodes with one name, the one in the earlier folder is used. */
ph_status registry_create(const string_list *folders, const char *library_folder,
                          struct registry **registry);
struct registry *registry_retain(struct registry *registry);
void registry_release(struct registry *registry);

/* The type with its code loaded, or NULL if there is none of that name. Check its `problem`. */
const struct node_type *registry_find(struct registry *registry, const char *name);
const ph_record *registry_record(const struct registry *registry, const char *name);
/* The end of a message about an unknown type, or record. */
const char *registry_hint(const struct registry *registry, struct arena *arena, const char *name);
const char *registry_record_hint(const struct registry *registry, struct arena *arena,
                                 const char *name);

#endif
