#include "cli/session.h"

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
    if (!session->lead && !source->info.is_still)
        session->lead = source;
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
    TRY(from_library(ph_graph_create(session->context, &desc, &session->graph)));
    arena_own(arena, session, destroy_graph);

    EACH (value, options->values)
        from_library(ph_graph_set_text(session->graph, value->pin, value->text));
    EACH (output, options->outputs)
        from_library(ph_graph_watch(session->graph, output->pin, true));
    EACH (input, options->inputs)
        add_source(session, input);
    session->rate = session->lead && session->lead->info.rate.frames ? session->lead->info.rate
                    : options->rate.frames                           ? options->rate
                                                                     : usual_rate;
    return error_status();
}

static bool same_place(struct arena *arena, const char *a, const char *b)
{
    const char *name_a = strrchr(a, '/') ? strrchr(a, '/') + 1 : a;
    const char *name_b = strrchr(b, '/') ? strrchr(b, '/') + 1 : b;
    const bool names_meet =
        same(name_a, name_b) || is_in_sequence(name_a, name_b) || is_in_sequence(name_b, name_a);
    return (os_same_file(a, b) && os_is_file(a)) ||
           (names_meet && os_same_file(os_folder_of(arena, a), os_folder_of(arena, b)));
}

/* Found out now, and not when the run is over. */
static ph_status check_destinations(const struct options *options)
{
    struct arena *arena = options->arena;
    string_list written = {0};
    const char *const others[] = {options->stats, options->trace, options->screenshot};
    EACH (output, options->outputs)
        if (!is_osc_url(output->text))
            APPEND(arena, written, output->text);
    for (int i = 0; i < COUNT_OF(others); i++)
        if (others[i])
            APPEND(arena, written, others[i]);

    for (int i = 0; i < written.count; i++) {
        const char *name = written.items[i];
        bool is_read = os_same_file(name, options->subject);
        EACH (input, options->inputs)
            is_read |= !same(name, "-") && same_place(arena, name, input->text);
        if (is_read)
            return INVALID("%s is also an input, and would be overwritten; choose another name",
                           name);
        for (int j = 0; j < i; j++)
            if (same_place(arena, name, written.items[j]))
                return INVALID("two outputs would be written to %s; give each its own name", name);
        if (!os_is_folder(os_folder_of(arena, name)))
            return INVALID("%s: there is no folder %s; make it first", name,
                           os_folder_of(arena, name));
        if (os_is_folder(name))
            return INVALID("%s is a folder; name a file in it", name);
    }
    return PH_OK;
}

ph_status session_start(struct session *session)
{
    const struct options *options = session->options;
    TRY(check_destinations(options));
    EACH (output, options->outputs) {
        ph_pin_info pin;
        struct sink *sink = NULL;
        TRY(from_library(ph_graph_find_pin(session->graph, PH_OUTPUTS, output->pin, &pin)));
        TRY(sink_open(options, &pin, output->text, session->rate, &sink));
        APPEND(options->arena, session->sinks, sink);
        session->is_networked |= sink->kind == SINK_OSC;
    }
    session->is_networked |= options->listen != NULL;
    if (options->listen)
        TRY(osc_listen(options->arena, options->listen, &session->listener));
    catch_interrupts();
    return report_start(session->report);
}

ph_status session_feed(struct session *session)
{
    bool is_new = !session->lead;
    bool is_complete = true;
    EACH (source, session->sources) {
        const bool advances = !source->info.is_still || source->index == 0;
        const ph_status status = advances ? source_next(source) : PH_BUSY;
        if (status != PH_OK && status != PH_BUSY)
            return status;
        /* With nothing that moves, the stills are each frame's news, so that state advances. */
        if (status == PH_OK || (!session->lead && source->index > 0))
            TRY(from_library(ph_graph_feed(session->graph, source->port, &source->frame)));
        is_new |= status == PH_OK && !source->info.is_still;
        is_complete &= source->index > 0;
    }
    const struct source *lead = session->lead;
    if (lead && lead->info.rate.frames)
        session->time = session->time_offset + lead->time;
    else
        session->time = (double)session->frames * session->rate.seconds / session->rate.frames;
    return is_new && is_complete ? PH_OK : PH_BUSY;
}

ph_status session_rewind(struct session *session)
{
    session->time_offset = session->time + (double)session->rate.seconds / session->rate.frames;
    EACH (source, session->sources)
        if (!source->info.is_still && !source->info.is_live)
            TRY(source_rewind(source));
    return PH_OK;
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
        TRY(sink_write(sink, &result, session->times[result.frame % COUNT_OF(session->times)]));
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
    const bool is_live = session->is_networked || (session->lead && session->lead->info.is_live);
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
        if (!sink_is_single(sink))
            TRY(request(session, sink, is_live ? 0 : PH_FRAMES_IN_FLIGHT - 1));
    }
    return PH_OK;
}

ph_status session_finish(struct session *session, const char *route)
{
    const bool has_failed = error_status() != PH_OK;
    EACH (sink, session->sinks) {
        if (sink_is_single(sink) && session->frames > 0 && !has_failed)
            request(session, sink, 0);
        else if (error_status() != PH_ERROR_WRITE)
            drain(session, sink, 0);
        sink_finish(sink);
    }
    if (session->frames > 0 && from_library(ph_graph_wait(session->graph, 0)) == PH_OK)
        report_finish(session->report, session->context, session->graph, route);
    return error_status();
}
