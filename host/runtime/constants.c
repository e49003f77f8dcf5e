#include "runtime/constants.h"

#include "base/hash.h"
#include "runtime/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 256 };

struct constant {
    struct constant *next; /* in its bucket */
    int references;
    int bucket;
    cl_mem memory;
    size_t bytes;
    bool is_zeros;
    uint8_t data[]; /* the key, unless it is zeros */
};

struct constant_store {
    pthread_mutex_t lock;
    struct constant *buckets[BUCKETS];
};

struct constant_store *constant_store_create(void)
{
    struct constant_store *store = calloc(1, sizeof(*store));
    if (store)
        pthread_mutex_init(&store->lock, NULL);
    return store;
}

void constant_store_destroy(struct constant_store *store)
{
    if (store)
        pthread_mutex_destroy(&store->lock);
    free(store);
}

static bool holds(const struct constant *constant, const void *data, size_t bytes)
{
    return constant->bytes == bytes && constant->is_zeros == !data &&
           (!data || memcmp(constant->data, data, bytes) == 0);
}

static ph_status add_constant(const struct device *device, int bucket, const void *data,
                              size_t bytes, struct constant **result)
{
    struct constant *constant = calloc(1, sizeof(*constant) + (data ? bytes : 0));
    if (!constant)
        return error_out_of_memory();
    ph_status status = data ? device_upload(device, data, bytes, &constant->memory)
                            : device_allocate(device, bytes, &constant->memory);
    if (status == PH_OK)
        status = opencl_status(clFinish(device->setup), "allocating device memory");
    if (status != PH_OK) {
        release_memory(&constant->memory);
        free(constant);
        return status;
    }
    if (data)
        memcpy(constant->data, data, bytes);
    constant->bucket = bucket;
    constant->bytes = bytes;
    constant->is_zeros = !data;
    constant->next = device->constants->buckets[bucket];
    *result = device->constants->buckets[bucket] = constant;
    return PH_OK;
}

ph_status constant_get(const struct device *device, const void *data, size_t bytes,
                       struct constant **result)
{
    struct constant_store *store = device->constants;
    const int bucket = (int)(hash_bytes(HASH_SEED, data, data ? bytes : 0) % BUCKETS);
    pthread_mutex_lock(&store->lock);
    struct constant *constant = store->buckets[bucket];
    while (constant && !holds(constant, data, bytes))
        constant = constant->next;
    const ph_status status =
        constant ? PH_OK : add_constant(device, bucket, data, bytes, &constant);
    if (constant)
        constant->references++;
    pthread_mutex_unlock(&store->lock);
    *result = constant;
    return status;
}

cl_mem constant_memory(const struct constant *constant)
{
    return constant->memory;
}

void constant_release(const struct device *device, struct constant *constant)
{
    struct constant_store *store = device->constants;
    if (!constant)
        return;
    pthread_mutex_lock(&store->lock);
    if (--constant->references == 0) {
        struct constant **link = &store->buckets[constant->bucket];
        while (*link != constant)
            link = &(*link)->next;
        *link = constant->next;
        release_memory(&constant->memory);
        free(constant);
    }
    pthread_mutex_unlock(&store->lock);
}
