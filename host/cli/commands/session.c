#include "cli/commands/session.h"

static const struct media_rate usual_rate = {30, 1};
static const double longest_lag = 0.5; /* seconds */

static void destroy_graph(void *session)
{
    ph_graph_destroy(((struct session *)session)->graph);
}

static void add_source(struct session *session, const struct assignment *input)
{
    struct source *source = NULL;
    EACH (other, session->sources) {
        if (same(other->port, input->pin) || (other->is_raw && same(input->text, "-"))) {
            INVALID("--in %s=%s: a port takes one source, and standard input feeds one port",
                    input->pin, input->text);
            return;
        }
    }
    if (source_open(session->options, session->graph, input, &source) != PH_OK || !source)
        return;
    APPEND(session->options->arena, session->sources, source);
    const bool has_own_times = !source->info.is_still && !source->info.is_live;
    if (session->lead ? session->lead->info.is_live && has_own_times : !source->info.is_still)
        session->lead = source;
    session->is_real_time |= source->info.is_live;
}

static ph_status open_graph(struct session *session, const ph_graph_desc *desc)
{
    const ph_status status = from_library(ph_graph_create(session->context, desc, &session->graph));
    if (status == PH_ERROR_INVALID && os_is_file(desc->path) && !has_ending(desc->path, ".json"))
        INVALID("a GRAPH is a JSON file or a node's name; give a picture or a video with --in");
    return status;
}

static struct media_rate choose_rate(const struct session *session)
{
    const struct source *lead = session->lead;
    const struct media_rate given = session->options->rate;
    if (!lead || !lead->info.rate.frames)
        return given.frames ? given : usual_rate;
    if (given.frames)
        fprintf(stderr, "warning: %s has a rate of its own, so --rate does nothing\n", lead->name);
    return lead->info.rate;
}

static void set_value(ph_graph *graph, const struct assignment *value)
{
    ph_pin_info pin;
    if (ph_graph_find_pin(graph, PH_INPUTS, value->pin, &pin) == PH_OK && pin.type >= PH_TYPE_IMAGE)
        INVALID("\"%s\" is of type %s; give it a source with --in", pin.name,
                ph_type_name(pin.type));
    else
        from_library(ph_graph_set_text(graph, value->pin, value->text));
}

ph_status session_open(const struct options *options, uint64_t flags, struct session **result)
{
    struct arena *arena = options->arena;
    struct session *session = *result = NEW(arena, struct session, .options = options);
    TRY(open_context(options, &session->context));
    session->report = report_create(options);
    const ph_graph_desc desc = {
        .path = options->subject,
        .stand_in = "TestScene",
        .flags = flags | (options->no_fuse ? PH_GRAPH_NO_FUSE : 0),
        .on_pass = report_pass,
        .user = session->report,
    };
    TRY(open_graph(session, &desc));
    arena_own(arena, session, destroy_graph);

    EACH (value, options->values)
        set_value(session->graph, value);
    EACH (output, options->outputs)
        from_library(ph_graph_watch(session->graph, output->pin, true));
    EACH (input, options->inputs)
        add_source(session, input);
    bool reads_raw = false;
    EACH (input, options->inputs)
        reads_raw |= same(input->text, "-");
    if (options->raw && !reads_raw)
        INVALID("--raw describes standard input, which no port reads; add --in PORT=-");
    session->rate = choose_rate(session);
    return error_status();
}

ph_status session_start(struct session *session)
{
    const struct options *options = session->options;
    TRY(check_destinations(options));
    catch_interrupts();
    EACH (output, options->outputs) {
        ph_pin_info pin;
        struct sink *sink = NULL;
        TRY(from_library(ph_graph_find_pin(session->graph, PH_OUTPUTS, output->pin, &pin)));
        TRY(sink_open(options, &pin, output->text, session->rate, &sink));
        APPEND(options->arena, session->sinks, sink);
        session->is_real_time |= sink->kind == SINK_OSC;
    }
    session->is_real_time |= options->listen != NULL;
    if (options->listen)
        TRY(osc_listen(options->arena, options->listen, &session->listener));
    return report_start(session->report);
}

/* Files and pipes keep in step, so each must have its next frame. The rest need only a first. */
static ph_status advance_in_step(struct session *session)
{
    EACH (source, session->sources)
        if (!source->is_fresh &&
            (source->index == 0 || !(source->info.is_still || source->info.is_live)))
            TRY(source_next(source, true));
    return PH_OK;
}

/* A camera that is away keeps its last picture, and holds up neither a video nor other cameras. */
static ph_status advance_live(struct session *session)
{
    const bool is_led_live = session->lead && session->lead->info.is_live;
    bool is_new = !is_led_live;
    EACH (source, session->sources) {
        const bool waits = is_led_live && !(source->is_late && session->is_flowing);
        if (source->info.is_live && !source->is_fresh && source_next(source, waits) < 0)
            return error_status();
        is_new |= source->is_fresh;
    }
    session->is_flowing = is_new;
    return is_new ? PH_OK : PH_BUSY;
}

ph_status session_feed(struct session *session)
{
    const struct source *lead = session->lead;
    TRY(advance_in_step(session));
    TRY(advance_live(session));
    EACH (source, session->sources) {
        /* With nothing that moves, the stills are each frame's news, so that state advances. */
        const bool is_news = source->is_fresh || !lead;
        source->is_fresh = false;
        if (is_news)
            TRY(from_library(ph_graph_feed(session->graph, source->port, &source->frame)));
    }
    if (lead && lead->info.rate.frames)
        session->time = session->time_offset + lead->time;
    else
        session->time = (double)session->frames * session->rate.seconds / session->rate.frames;
    return PH_OK;
}

ph_status session_rewind(struct session *session)
{
    session->time_offset = session->time + (double)session->rate.seconds / session->rate.frames;
    EACH (source, session->sources)
        if (!source->info.is_still && !source->info.is_live)
            TRY(source_rewind(source));
    return PH_OK;
}

/* A pin has one queue of results, so the sinks that take its every frame share them. */
static bool share_results(const struct sink *a, const struct sink *b)
{
    return a == b || (same(a->pin.name, b->pin.name) && !sink_is_single(a) && !sink_is_single(b));
}

static bool is_first_to_share(const struct session *session, const struct sink *sink)
{
    EACH (other, session->sinks)
        if (share_results(sink, other))
            return other == sink;
    return true;
}

/* A sink that has failed stops none of the others. */
static ph_status deliver(struct session *session, const struct sink *first, const ph_result *result)
{
    const double time = session->times[result->frame % COUNT_OF(session->times)];
    ph_status status = PH_OK;
    EACH (sink, session->sinks)
        if (share_results(first, sink) && !sink->has_failed &&
            sink_write(sink, result, time) != PH_OK)
            status = error_status();
    return status;
}

/* Waits only while more than `allowed` are unread. */
static ph_status drain(struct session *session, struct sink *sink, int allowed)
{
    while (sink->unread > 0) {
        ph_result result;
        const ph_status status = from_library(
            ph_graph_read(session->graph, sink->pin.name, sink->unread > allowed, &result));
        if (status == PH_BUSY)
            break;
        sink->unread--;
        TRY(status);
        TRY(deliver(session, sink, &result));
    }
    return PH_OK;
}

static ph_status request(struct session *session, struct sink *sink, int allowed)
{
    const ph_status status = from_library(ph_graph_request(session->graph, sink->pin.name));
    sink->unread += status == PH_OK;
    if (status < 0)
        return status;
    return drain(session, sink, allowed);
}

double session_time_to_wait(struct session *session)
{
    if (session->lead && session->lead->info.is_live)
        return 0;
    if (session->frames <= 1 || os_seconds() > session->clock_offset + session->time + longest_lag)
        session->clock_offset = os_seconds() - session->time;
    return session->clock_offset + session->time - os_seconds();
}

/* TUIO's positions are fractions of the graph's first image. */
static void measure_picture(const struct session *session, struct osc_scale *scale)
{
    const char *picture = first_image(session->graph, PH_INPUTS);
    ph_shape shape;
    picture = picture ? picture : first_image(session->graph, PH_NODE_OUTPUTS);
    if (picture && ph_graph_shape(session->graph, picture, &shape) == PH_OK) {
        scale->width = shape.width;
        scale->height = shape.height;
    }
}

ph_status session_submit(struct session *session)
{
    if (session->listener)
        osc_receive(session->listener, session->graph);
    TRY(from_library(ph_graph_wait(session->graph, PH_FRAMES_IN_FLIGHT - 1)));
    TRY(from_library(ph_graph_submit(session->graph, NULL)));
    report_frame(session->report);
    session->times[session->frames++ % COUNT_OF(session->times)] = session->time;
    EACH (sink, session->sinks) {
        if (sink->kind == SINK_OSC)
            measure_picture(session, &sink->scale);
        /* In real time, a result that waited for the next frame would be late. */
        if (!sink_is_single(sink) && is_first_to_share(session, sink))
            TRY(request(session, sink, session->is_real_time ? 0 : PH_FRAMES_IN_FLIGHT - 1));
    }
    return PH_OK;
}

bool session_is_cut_short(const struct session *session)
{
    return session->is_left_early || is_interrupted() || error_status() != PH_OK;
}

ph_status session_finish(struct session *session, const char *route)
{
    EACH (sink, session->sinks)
        drain(session, sink, 0);
    const bool has_failed = error_status() != PH_OK;
    const bool is_cut_short = session_is_cut_short(session);
    EACH (sink, session->sinks) {
        sink->is_cut_short = is_cut_short;
        if (sink_is_single(sink) && session->frames > 0 && !has_failed)
            request(session, sink, 0);
        sink_finish(sink);
    }
    if (session->frames > 0 && from_library(ph_graph_wait(session->graph, 0)) == PH_OK)
        report_finish(session->report, session->context, session->graph, route, is_cut_short);
    return error_status();
}
