/* pinhole run, check and plan. */
#include "cli/session.h"

enum { SECONDS_OF_MADE_VIDEO = 5, USUAL_WIDTH = 1920, USUAL_HEIGHT = 1080 };
static const double progress_interval = 0.2;

/* With nothing that moves, one frame is all that there is to see, unless a video is wanted. */
static int64_t frames_to_run(const struct session *session)
{
    if (session->options->frames || session->lead || session->is_networked)
        return session->options->frames ? session->options->frames : INT64_MAX;
    EACH (sink, session->sinks)
        if (sink->kind == SINK_VIDEO)
            return (SECONDS_OF_MADE_VIDEO * session->rate.frames - 1) / session->rate.seconds + 1;
    return 1;
}

static void show_progress(const struct session *session, int64_t limit, double seconds)
{
    const int64_t known = session->lead ? session->lead->info.frame_count : 0;
    const int64_t total = known > 0 && known < limit ? known : limit;
    fprintf(stderr, "\r\033[Kframe %lld", (long long)session->frames);
    if (total < INT64_MAX)
        fprintf(stderr, " of %lld (%d%%)", (long long)total,
                (int)(100.0 * (double)session->frames / (double)total));
    if (session->frames > 1)
        fprintf(stderr, ", %.0f a second", (double)(session->frames - 1) / seconds);
}

static void run_frames(struct session *session)
{
    const int64_t limit = frames_to_run(session);
    const bool shows_progress = os_is_terminal(stderr);
    double started = 0;
    double shown = 0;
    while (session->frames < limit && !is_interrupted()) {
        const ph_status status = session_feed(session);
        if (status == PH_BUSY)
            continue;
        if (status == PH_OK && session->is_networked)
            os_sleep(session_time_to_wait(session));
        if (status != PH_OK || session_submit(session) != PH_OK)
            break;
        started = started ? started : os_seconds();
        if (shows_progress && os_seconds() > shown + progress_interval) {
            shown = os_seconds();
            show_progress(session, limit, shown - started);
        }
    }
    if (shown) {
        show_progress(session, limit, os_seconds() - started);
        fprintf(stderr, "\n");
    }
}

ph_status command_run(const struct options *options)
{
    struct session *session = NULL;
    TRY(session_open(options, 0, &session));
    TRY(session_start(session));
    run_frames(session);
    return session_finish(session, NULL);
}

/* Tells the graph what its sources would give. An image with none is taken to be like the first
 * that has one, or else 1080p. */
static ph_status expect_inputs(struct session *session)
{
    ph_shape usual = {0};
    ph_pin_info pin;
    struct map fed = {0};
    EACH (source, session->sources) {
        ph_status status = PH_BUSY;
        while (status == PH_BUSY)
            status = source_next(source);
        TRY(status);
        const ph_shape shape = {0, source->frame.format, source->frame.width, source->frame.height,
                                NULL};
        TRY(from_library(ph_graph_expect(session->graph, source->port, &shape)));
        map_put(session->options->arena, &fed, source->port, source);
        if (!usual.width && shape.format && shape.format < PH_FORMAT_U8)
            usual = shape;
    }
    usual = (ph_shape){PH_TYPE_IMAGE, PH_FORMAT_RGBA8, usual.width ? usual.width : USUAL_WIDTH,
                       usual.width ? usual.height : USUAL_HEIGHT, NULL};
    for (int i = 0; ph_graph_pin(session->graph, PH_INPUTS, i, &pin) == PH_OK; i++)
        if (pin.type == PH_TYPE_IMAGE && !pin.optional && !map_get(&fed, pin.name))
            TRY(from_library(ph_graph_expect(session->graph, pin.name, &usual)));
    return PH_OK;
}

static ph_status describe_plan(const struct options *options, ph_plan_style style,
                               const char **text)
{
    struct session *session = NULL;
    TRY(session_open(options, 0, &session));
    TRY(expect_inputs(session));
    return from_library(ph_graph_plan(session->graph, style, text));
}

ph_status command_check(const struct options *options)
{
    const char *text = NULL;
    TRY(describe_plan(options, PH_PLAN_TEXT, &text));
    printf("%s: no errors\n", options->subject);
    return PH_OK;
}

ph_status command_plan(const struct options *options)
{
    const char *text = "";
    TRY(describe_plan(options,
                      options->dot      ? PH_PLAN_DOT
                      : options->source ? PH_PLAN_SOURCE
                                        : PH_PLAN_TEXT,
                      &text));
    fputs(text, stdout);
    return PH_OK;
}
