/* Data on the device that never changes: nodes' tables, and the zeros of unlinked inputs. Each is
 * known by its contents, and stays for as long as any plan of any graph holds it. Safe to use from
 * several threads. */
#ifndef RUNTIME_CONSTANTS_H
#define RUNTIME_CONSTANTS_H

#include "runtime/device.h"

struct constant;

/* Gives NULL if memory runs out. */
struct constant_store *constant_store_create(void);
/* All its constants must have been released. NULL is allowed. */
void constant_store_destroy(struct constant_store *store);

/* Uploads the data unless the device has it already. NULL stands for that many zeros. */
ph_status constant_get(const struct device *device, const void *data, size_t bytes,
                       struct constant **constant);
cl_mem constant_memory(const struct constant *constant);
/* NULL is allowed. */
void constant_release(const struct device *device, struct constant *constant);

#endif
