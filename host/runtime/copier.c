#include "runtime/copier.h"

#include "base/os.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A piece takes about as long as waking a thread does. A small machine has no cores to spare. */
enum { HELPERS = 3, PIECE_BYTES = 256 * 1024, FEWEST_PIECES = 6, FEWEST_CORES = 6 };

struct copier {
    pthread_t threads[HELPERS];
    int thread_count;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t has_work, is_done;
    struct rows left;
    int busy;
    bool is_stopping;
};

/* Only the device reads a pinned frame, so fetching its old contents into the cache, as an
 * ordinary store does, is time lost. */
static void copy_alone(const struct rows *rows)
{
    for (int64_t row = 0; row < rows->count; row++) {
        uint8_t *to = rows->to + row * rows->to_stride;
        const uint8_t *from = rows->from + row * rows->from_stride;
        int64_t done = 0;
#ifdef __SSE2__
        for (; (uintptr_t)to % 16 == 0 && done + 16 <= rows->row_bytes; done += 16)
            _mm_stream_si128((__m128i *)(to + done),
                             _mm_loadu_si128((const __m128i *)(from + done)));
#endif
        memcpy(to + done, from + done, rows->row_bytes - done);
    }
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* Called with the lock held. */
static void copy_pieces(struct copier *copier)
{
    struct rows *left = &copier->left;
    while (left->count > 0) {
        struct rows piece = *left;
        const int64_t rows = PIECE_BYTES / left->row_bytes + 1;
        piece.count = rows < left->count ? rows : left->count;
        left->count -= piece.count;
        piece.to += left->count * left->to_stride;
        piece.from += left->count * left->from_stride;
        copier->busy++;
        pthread_mutex_unlock(&copier->lock);
        copy_alone(&piece);
        pthread_mutex_lock(&copier->lock);
        copier->busy--;
    }
    if (!copier->busy)
        pthread_cond_signal(&copier->is_done);
}

static void *help(void *argument)
{
    struct copier *copier = argument;
    pthread_mutex_lock(&copier->lock);
    while (!copier->is_stopping) {
        pthread_cond_wait(&copier->has_work, &copier->lock);
        copy_pieces(copier);
    }
    pthread_mutex_unlock(&copier->lock);
    return NULL;
}

static struct copier *copier_create(void)
{
    struct copier *copier = calloc(1, sizeof(*copier));
    if (!copier)
        return NULL;
    pthread_mutex_init(&copier->lock, NULL);
    pthread_cond_init(&copier->has_work, NULL);
    pthread_cond_init(&copier->is_done, NULL);
    const int wanted = os_core_count() >= FEWEST_CORES ? HELPERS : 0;
    while (copier->thread_count < wanted &&
           pthread_create(&copier->threads[copier->thread_count], NULL, help, copier) == 0)
        copier->thread_count++;
    return copier;
}

void copy_rows(struct copier **kept, const struct rows *rows)
{
    const bool is_large = rows->row_bytes * rows->count >= (int64_t)PIECE_BYTES * FEWEST_PIECES;
    if (is_large && !*kept)
        *kept = copier_create();
    struct copier *copier = *kept;
    if (!is_large || !copier) {
        copy_alone(rows);
        return;
    }
    pthread_mutex_lock(&copier->lock);
    copier->left = *rows;
    pthread_cond_broadcast(&copier->has_work);
    copy_pieces(copier);
    while (copier->busy)
        pthread_cond_wait(&copier->is_done, &copier->lock);
    pthread_mutex_unlock(&copier->lock);
}

void copier_destroy(struct copier *copier)
{
    if (!copier)
        return;
    pthread_mutex_lock(&copier->lock);
    copier->is_stopping = true;
    pthread_cond_broadcast(&copier->has_work);
    pthread_mutex_unlock(&copier->lock);
    for (int i = 0; i < copier->thread_count; i++)
        pthread_join(copier->threads[i], NULL);
    pthread_cond_destroy(&copier->has_work);
    pthread_cond_destroy(&copier->is_done);
    pthread_mutex_destroy(&copier->lock);
    free(copier);
}
