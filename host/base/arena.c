#include "base/arena.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The sanitized builds give each allocation a block of its own, so that its end is watched. */
#ifndef ARENA_BLOCK_BYTES
#define ARENA_BLOCK_BYTES 32768
#endif

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    max_align_t data[];
};

struct arena_owned {
    struct arena_owned *next;
    void *object;
    void (*release)(void *);
};

struct map_entry {
    const char *name;
    void *value;
};

bool arena_try(struct arena *arena, void (*work)(void *), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = arena->out_of_memory;
    arena->out_of_memory = &here;
    if (setjmp(here)) {
        arena->out_of_memory = outer;
        return false;
    }
    work(argument);
    arena->out_of_memory = outer;
    return true;
}

void arena_give_up(struct arena *arena)
{
    longjmp(*arena->out_of_memory, 1);
}

void arena_free(struct arena *arena)
{
    for (struct arena_owned *owned = arena->owned; owned; owned = owned->next)
        owned->release(owned->object);
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->owned = NULL;
    arena->bytes = 0;
}

static void *try_allocate(struct arena *arena, size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes = (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    struct arena_block *block = arena->blocks;
    if (!block || block->size - block->used < bytes) {
        const size_t size = bytes > ARENA_BLOCK_BYTES ? bytes : ARENA_BLOCK_BYTES;
        block = calloc(1, sizeof(*block) + size);
        if (!block)
            return NULL;
        block->next = arena->blocks;
        block->size = size;
        arena->blocks = block;
    }
    block->used += bytes;
    arena->bytes += bytes;
    return (char *)block->data + block->used - bytes;
}

void *arena_allocate(struct arena *arena, size_t bytes)
{
    void *memory = try_allocate(arena, bytes);
    if (!memory)
        arena_give_up(arena);
    return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t bytes)
{
    return memcpy(arena_allocate(arena, bytes), data, bytes);
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_own(struct arena *arena, void *object, void (*release)(void *))
{
    if (!object)
        arena_give_up(arena);
    struct arena_owned *owned = try_allocate(arena, sizeof(*owned));
    if (!owned) {
        release(object);
        arena_give_up(arena);
    }
    *owned = (struct arena_owned){arena->owned, object, release};
    arena->owned = owned;
    return object;
}

/* A list's room, its final NULL included, is the next power of two: no capacity is stored. */
void *arena_grow_list(struct arena *arena, void *items, int count)
{
    const bool full = ((count + 1) & count) == 0;
    if (items && !full)
        return items;
    void *grown = arena_allocate(arena, sizeof(void *) * 2 * (count + 1));
    return items ? memcpy(grown, items, sizeof(void *) * count) : grown;
}

static struct map_entry *map_slot(const struct map *map, const char *name)
{
    size_t at = hash_bytes(HASH_SEED, name, strlen(name)) % map->capacity;
    while (map->entries[at].name && strcmp(map->entries[at].name, name) != 0)
        at = (at + 1) % map->capacity;
    return &map->entries[at];
}

void map_put(struct arena *arena, struct map *map, const char *name, void *value)
{
    if (map->count * 2 >= map->capacity) {
        struct map grown = {.count = map->count, .capacity = map->capacity * 2 + 15};
        grown.entries = NEW_ARRAY(arena, struct map_entry, grown.capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].name)
                *map_slot(&grown, map->entries[i].name) = map->entries[i];
        *map = grown;
    }
    struct map_entry *entry = map_slot(map, name);
    map->count += !entry->name;
    *entry = (struct map_entry){name, value};
}

void *map_get(const struct map *map, const char *name)
{
    return map->capacity ? map_slot(map, name)->value : NULL;
}
