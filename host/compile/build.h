/* Adding resources, passes and stages to the plan. */
#ifndef COMPILE_BUILD_H
#define COMPILE_BUILD_H

#include "compile/compiler.h"

struct resource *add_resource(struct compiler *compiler, const char *name, ph_shape shape,
                              enum storage storage);
struct resource *add_setting(struct compiler *compiler, const char *name, ph_type type,
                             const double *numbers);
/* Its `reset` is never true, unless the caller replaces it. */
struct history *add_history(struct compiler *compiler, const char *name, stream_set streams);
struct resource *add_state(struct compiler *compiler, struct history *history, const char *name,
                           ph_shape shape);
struct pass *new_pass(struct compiler *compiler, enum pass_kind kind, const char *name,
                      const char *where);
void add_argument(struct compiler *compiler, struct call *call, struct resource *resource,
                  const struct pin *pin, bool writes);
/* Into the node's open stage. */
struct pass *add_node_pass(struct planned_node *node, enum pass_kind kind, const char *name);
void close_stage(struct planned_node *node);
/* Rounds the grid up to whole groups. A group of zeros leaves its size to the host. */
void set_grid(const struct compiler *compiler, struct pass *pass, const int32_t grid[3],
              const int32_t group[3]);
/* A pass of its own for one pixel function, which fusion may then move. */
struct pass *add_pointwise(struct compiler *compiler, struct call *call, const ph_shape *size,
                           const char *where);
/* The same for a function of kernels/host/convert.cl, with a resource for each parameter. */
struct pass *add_host_pointwise(struct compiler *compiler, const char *function, const char *label,
                                struct resource *const *inputs, struct resource *result);
struct pass *add_copy(struct compiler *compiler, const char *label, struct resource *from,
                      struct resource *to);
/* An empty stage at the plan's end, for add_host_kernel(). */
struct stage *add_host_stage(struct compiler *compiler);
/* A kernel of the host's own, with a resource for each parameter, on a row of work-items. */
void add_host_kernel(struct compiler *compiler, struct stage *stage, const struct function *kernel,
                     const char *label, struct resource *const *operands, int items);
/* Into the application's memory. */
void add_list_copy(struct compiler *compiler, struct resource *from, struct resource *to);
/* Into the state that the next frame reads. */
void add_list_delay(struct compiler *compiler, struct resource *list, struct resource *state);
/* One of the two is the application's, and has no header. */
void add_matrix_copy(struct compiler *compiler, struct resource *from, struct resource *to);
/* The image in an ordinary buffer of this format: itself, if it is that already. */
struct resource *converted(struct compiler *compiler, struct resource *image, ph_format format);

#endif
