/* What the drivers have in common. */
#include "faults.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

atomic_long live_objects;

static const void *last_exported;

void *object_create(size_t bytes)
{
    struct object *object = driver_allocate(sizeof(*object));
    object->references = 1;
    object->bytes = bytes;
    object->owns_data = bytes > 0;
    object->data = bytes ? driver_allocate(bytes) : NULL;
    live_objects++;
    return object;
}

struct object *object_of(const void *handle)
{
    struct object *object = (struct object *)handle;
    EXPECT(object && object->references > 0);
    return object;
}

void *object_retain(const void *handle)
{
    object_of(handle)->references++;
    return object_of(handle);
}

void object_release(const void *handle)
{
    struct object *object = handle ? object_of(handle) : NULL;
    if (!object || --object->references > 0)
        return;
    if (object->on_release)
        object->on_release(object, object->user);
    object_release(object->held);
    if (object->owns_data)
        driver_free(object->data);
    driver_free(object);
    live_objects--;
}

int object_export(const void *handle)
{
    last_exported = object_of(handle);
    return dup(STDERR_FILENO);
}

void *object_import(int descriptor)
{
    EXPECT(close(descriptor) == 0);
    return object_retain(last_exported);
}

bool opencl_may_use(const struct object *memory)
{
    return memory->is_acquired || !memory->held || getenv("PINHOLE_FAST_HAND_OVERS");
}

void semaphore_signal(struct object *semaphore)
{
    EXPECT(!semaphore->is_signalled);
    semaphore->is_signalled = true;
}

void semaphore_wait(struct object *semaphore)
{
    EXPECT(semaphore->is_signalled);
    semaphore->is_signalled = false;
}

void copy_rectangle(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t from_pitch,
                    size_t row_bytes, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * (to_pitch ? to_pitch : row_bytes),
               from + row * (from_pitch ? from_pitch : row_bytes), row_bytes);
}
