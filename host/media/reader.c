/* Decoding on a thread of its own, a few frames ahead. A live source that is lost is opened again
 * and again until it is back. */
#include "media/internal.h"

#include <pthread.h>
#include <time.h>

enum { QUEUE_LENGTH = 4 };
static const double retry_seconds = 0.5;

struct media_reader {
    struct decoder decoder;
    struct normalizer normalizer;
    bool is_live;
    int64_t first_timestamp;
    double started;
    AVFrame *decoded, *delivered;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_stopping;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    AVFrame *queue[QUEUE_LENGTH];
    double times[QUEUE_LENGTH];
    uint64_t put, taken;
    ph_status ending; /* what to return once the queue is empty */
    bool has_notice;
    struct saved_error message;
};

/* A live source's own clock starts again each time that it is opened. */
static double time_of(struct media_reader *reader, const AVFrame *frame)
{
    const int64_t timestamp = frame->best_effort_timestamp;
    const struct media_rate rate = reader->decoder.input.info.rate;
    if (reader->put == 0) {
        reader->first_timestamp = timestamp;
        reader->started = os_seconds();
    }
    if (reader->is_live)
        return os_seconds() - reader->started;
    if (timestamp == AV_NOPTS_VALUE || reader->first_timestamp == AV_NOPTS_VALUE)
        return rate.frames ? (double)reader->put * rate.seconds / rate.frames : 0;
    return (double)(timestamp - reader->first_timestamp) *
           av_q2d(reader->decoder.input.stream->time_base);
}

static void put_frame(struct media_reader *reader, double time)
{
    pthread_mutex_lock(&reader->lock);
    while (reader->put - reader->taken == QUEUE_LENGTH && !reader->is_live && !reader->is_stopping)
        pthread_cond_wait(&reader->changed, &reader->lock);
    reader->taken += reader->put - reader->taken == QUEUE_LENGTH;
    av_frame_unref(reader->queue[reader->put % QUEUE_LENGTH]);
    av_frame_move_ref(reader->queue[reader->put % QUEUE_LENGTH], reader->decoded);
    reader->times[reader->put++ % QUEUE_LENGTH] = time;
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
}

/* Hands this thread's message over. Unless it is that of a failure, it is a notice. */
static void announce(struct media_reader *reader, ph_status ending)
{
    pthread_mutex_lock(&reader->lock);
    error_save(&reader->message);
    reader->has_notice = ending >= 0 && reader->message.count > 0;
    reader->ending = ending;
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
}

static ph_status decode_one(struct media_reader *reader)
{
    TRY(decoder_next(&reader->decoder, reader->decoded));
    const double time = time_of(reader, reader->decoded);
    TRY(normalize(&reader->normalizer, &reader->decoder.input, reader->decoded));
    put_frame(reader, time);
    return PH_OK;
}

static void reconnect(struct media_reader *reader)
{
    const char *name = reader->decoder.input.source.name;
    error_add(PH_ERROR_DEVICE, "%s was lost; trying to get it back", name);
    announce(reader, PH_BUSY);
    do {
        error_clear();
        decoder_close(&reader->decoder);
        os_sleep(retry_seconds);
    } while (!reader->is_stopping &&
             (decoder_open(&reader->decoder) != PH_OK || decode_one(reader) != PH_OK));
    error_clear();
    error_add(PH_ERROR_DEVICE, "%s is back", name);
    announce(reader, PH_BUSY);
}

static void *decode_all(void *argument)
{
    struct media_reader *reader = argument;
    const struct input *input = &reader->decoder.input;
    ph_status status = PH_OK;
    while (!reader->is_stopping && (status == PH_OK || reader->is_live)) {
        status = decode_one(reader);
        if (status != PH_OK && reader->is_live)
            reconnect(reader);
    }
    if (status == MEDIA_END && reader->put == 0)
        status = read_status(AVERROR_INVALIDDATA, input->source.name);
    else if (status == MEDIA_END && input->is_cut_short)
        INVALID("%s: warning: the file is cut short, and ends after %llu frames",
                input->source.name, (unsigned long long)reader->put);
    announce(reader, status == PH_OK ? MEDIA_END : status);
    return NULL;
}

static ph_status start(struct media_reader *reader, const struct media_source *source,
                       struct media_info *info)
{
    bool has_memory =
        (reader->decoded = av_frame_alloc()) && (reader->delivered = av_frame_alloc());
    for (int i = 0; i < QUEUE_LENGTH; i++)
        has_memory = has_memory && (reader->queue[i] = av_frame_alloc());
    if (!has_memory)
        return error_out_of_memory();
    reader->decoder.input = (struct input){*source, .is_stopping = &reader->is_stopping};
    TRY(decoder_open(&reader->decoder));
    *info = reader->decoder.input.info;
    reader->is_live = info->is_live;
    reader->ending = PH_BUSY;
    reader->has_thread = pthread_create(&reader->thread, NULL, decode_all, reader) == 0;
    return reader->has_thread ? PH_OK : error_out_of_memory();
}

ph_status reader_open(const struct media_source *source, struct media_reader **result,
                      struct media_info *info)
{
    error_clear();
    struct media_reader *reader = calloc(1, sizeof(*reader));
    if (!reader)
        return error_out_of_memory();
    pthread_mutex_init(&reader->lock, NULL);
    pthread_cond_init(&reader->changed, NULL);
    const ph_status status = start(reader, source, info);
    if (status == PH_OK)
        *result = reader;
    else
        reader_close(reader);
    return status;
}

static struct timespec from_now(double seconds)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    const int64_t nanoseconds = time.tv_nsec + (int64_t)(seconds * 1e9);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

ph_status reader_read(struct media_reader *reader, double patience, ph_frame *frame, double *time)
{
    const struct timespec deadline = from_now(patience);
    ph_status status = PH_OK;
    error_clear();
    pthread_mutex_lock(&reader->lock);
    while (reader->put == reader->taken && reader->ending == PH_BUSY && !reader->has_notice &&
           pthread_cond_timedwait(&reader->changed, &reader->lock, &deadline) == 0)
        continue;
    if (reader->has_notice || reader->put == reader->taken) {
        status = reader->has_notice ? MEDIA_NOTICE : reader->ending;
        reader->has_notice = false;
        error_restore(&reader->message);
    } else {
        av_frame_unref(reader->delivered);
        av_frame_move_ref(reader->delivered, reader->queue[reader->taken % QUEUE_LENGTH]);
        *time = reader->times[reader->taken++ % QUEUE_LENGTH];
        *frame = describe_frame(reader->delivered);
        pthread_cond_broadcast(&reader->changed);
    }
    pthread_mutex_unlock(&reader->lock);
    return status;
}

void reader_close(struct media_reader *reader)
{
    pthread_mutex_lock(&reader->lock);
    reader->is_stopping = true;
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
    if (reader->has_thread)
        pthread_join(reader->thread, NULL);
    decoder_close(&reader->decoder);
    normalizer_close(&reader->normalizer);
    for (int i = 0; i < QUEUE_LENGTH; i++)
        av_frame_free(&reader->queue[i]);
    av_frame_free(&reader->decoded);
    av_frame_free(&reader->delivered);
    pthread_cond_destroy(&reader->changed);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}
