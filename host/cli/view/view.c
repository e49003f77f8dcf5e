/* pinhole view. */
#include "cli/commands/commands.h"
#include "cli/commands/session.h"
#include "cli/interrupts.h"
#include "cli/io/pairing.h"
#include "cli/io/sink.h"
#include "cli/status.h"
#include "cli/view/display.h"

#include <math.h>

/* Seconds. */
static const double title_interval = 0.25, watch_interval = 0.05, idle_wait = 0.05;

struct viewer {
    const struct options *options;
    struct session *session;
    struct display *display;
    const char *device, *route;

    bool is_paused, is_fed, is_over;
    bool needs_frame;       /* what is shown has changed, even if the sources have not */
    bool is_changing;       /* one of the files, at the last look */
    bool is_building;       /* after a reload */
    bool is_broken;         /* and that failed */
    double frame_seconds;   /* smoothed */
    double titled, checked; /* when last */
};

static ph_status show_frame(struct viewer *viewer)
{
    struct session *session = viewer->session;
    struct display *display = viewer->display;
    ph_graph *graph = session->graph;
    const double started = os_seconds();
    session_listen(session);
    EACH (pane, display->panes)
        TRY(probe_choose(&pane->probe, session, &pane->gestures));
    while (display_fit(display, session) != PH_OK) {
        if (!ph_graph_take_back(graph, error_text()))
            return error_status();
        error_clear();
    }
    TRY(display_begin(display, graph));
    TRY(session_submit(session));
    TRY(display_end(display, graph));

    /* A window has time to spare, so there the frame is timed to its end. */
    if (session->has_window)
        TRY(from_library(ph_graph_wait(graph, 0)));
    const double seconds = os_seconds() - started;
    const bool is_typical = viewer->session->frames > 2 && !viewer->needs_frame;
    viewer->frame_seconds +=
        (seconds - viewer->frame_seconds) * (is_typical ? 0.1 : viewer->session->frames == 2);
    viewer->needs_frame = false;
    return PH_OK;
}

static void set_title(const struct viewer *viewer, const struct pane *pane)
{
    char pin[PIN_NAME_BYTES + 256];
    char title[sizeof(pin) + OS_PATH_BYTES];
    const ph_texture texture = pane_texture(pane);
    probe_describe(&pane->probe, pane->window, &texture, pin, sizeof(pin));
    snprintf(title, sizeof(title), "%s | %s%s%s%s | %.2f ms | %s | %s", viewer->options->subject,
             pin, pane->probe.bypasses ? " | bypassed" : "", viewer->is_paused ? " | paused" : "",
             viewer->is_broken ? " | error: see the terminal" : "", viewer->frame_seconds * 1000,
             viewer->route, viewer->device);
    window_set_title(pane->window, title);
}

static void update_titles(struct viewer *viewer)
{
    if (viewer->options->offscreen || os_seconds() < viewer->titled + title_interval)
        return;
    viewer->titled = os_seconds();
    EACH (pane, viewer->display->panes)
        set_title(viewer, pane);
}

/* Whatever goes wrong here is told, and the last good plan runs on. */
static void follow_files(struct viewer *viewer)
{
    ph_graph *graph = viewer->session->graph;
    struct panel *panel = viewer->session->panel;
    ph_status status = PH_BUSY;
    if (os_seconds() > viewer->checked + watch_interval) {
        viewer->checked = os_seconds();
        /* A file that is still changing is half written. */
        const bool was_changing = viewer->is_changing;
        viewer->is_changing = ph_graph_files_changed(graph);
        if (was_changing && !viewer->is_changing) {
            status = panel ? panel_reload(panel) : from_library(ph_graph_reload(graph, 0));
            viewer->is_building = status == PH_OK;
        }
    }
    if (viewer->is_building)
        status = from_library(ph_graph_prepare(graph));
    if (status == PH_BUSY)
        return;
    fprintf(stderr, "%s\n", status == PH_OK ? "reloaded" : error_text());
    error_clear();
    viewer->is_building = false;
    viewer->is_broken = status != PH_OK;
    viewer->needs_frame |= status == PH_OK;
}

static ph_status feed(struct viewer *viewer)
{
    const ph_status status = pairing_feed(&viewer->session->pairing);
    viewer->is_over = status == MEDIA_END;
    viewer->is_fed = status == PH_OK;
    return status < 0 ? status : PH_OK;
}

static double time_to_wait(struct viewer *viewer)
{
    const bool has_no_audience = viewer->options->offscreen && !viewer->session->is_real_time;
    return has_no_audience ? 0 : session_time_to_wait(viewer->session);
}

/* While files are watched, a graph that no longer suits the command line is one more mistake that
 * the next save may put right. It is told once, and the last picture stays. */
static ph_status tolerate(struct viewer *viewer, ph_status status)
{
    if (!viewer->options->watch || !viewer->session->frames ||
        (status != PH_ERROR_INVALID && status != PH_ERROR_BUILD))
        return status;
    if (!viewer->is_broken)
        fprintf(stderr, "%s\n", error_text());
    error_clear();
    viewer->is_broken = true;
    EACH (pane, viewer->display->panes)
        pane->probe.result = (ph_result){0};
    os_sleep(idle_wait);
    return PH_OK;
}

static ph_status take_turn(struct viewer *viewer)
{
    if (!viewer->is_fed && !viewer->is_paused)
        TRY(tolerate(viewer, feed(viewer)));
    const bool can_advance = viewer->is_fed && !viewer->is_paused;
    const double wait =
        can_advance ? fmin(time_to_wait(viewer), idle_wait) : viewer->is_paused * idle_wait;
    const struct gestures gestures = display_poll(viewer->display, wait);
    const struct source *lead = viewer->session->pairing.lead;
    viewer->session->is_left_early =
        gestures.quits && lead && !lead->info.is_live && !viewer->session->pairing.loops;
    viewer->is_over |= gestures.quits;
    viewer->is_paused ^= gestures.toggles_pause;
    viewer->needs_frame |= gestures.steps || gestures.toggles_bypass || gestures.toggles_probe;
    /* Controllers are heard while a camera is away too, but only a pause gets frames of its own. */
    if (!can_advance)
        viewer->needs_frame |= session_listen(viewer->session) && viewer->is_paused;
    if (viewer->options->watch && viewer->session->frames > 0 && error_status() == PH_OK)
        follow_files(viewer);
    if (viewer->is_over)
        return PH_OK;

    if ((can_advance && time_to_wait(viewer) <= 0) ||
        (viewer->needs_frame && viewer->session->frames > 0)) {
        TRY(tolerate(viewer, show_frame(viewer)));
        viewer->is_fed = false;
    } else if (viewer->options->offscreen) {
        return PH_OK;
    }
    update_titles(viewer);
    return display_draw(viewer->display);
}

static void introduce(struct viewer *viewer)
{
    const ph_interop_info *info = ph_interop_describe(viewer->display->interop);
    viewer->route = ph_route_name(info->route);
    if (info->route == PH_ROUTE_COPY && !viewer->options->interop)
        fprintf(stderr, "warning: every frame is read back and uploaded again, because\n%s\n",
                info->passed);
    if (!viewer->options->offscreen)
        fprintf(stderr,
                "%s to %s by %s\nSpace pauses, F is full screen, B bypasses, Left and Right step "
                "through the "
                "nodes, P shows the value under the pointer, Esc quits.\n",
                viewer->device, info->device_name, viewer->route);
}

static int64_t frames_to_show(const struct options *options, const struct session *session)
{
    if (options->frames)
        return options->frames;
    return options->offscreen && !session->pairing.lead && !options->watch && !session->is_real_time
               ? 1
               : INT64_MAX;
}

ph_status command_view(const struct options *options)
{
    struct viewer viewer = {.options = options};
    struct sink *screenshot = NULL;
    ph_device_info device;
    TRY(session_open(options, options->watch ? PH_GRAPH_LIVE : 0, &viewer.session));
    struct session *session = viewer.session;
    /* What is made on the spot can be as smooth as the screen. */
    if (!session->pairing.lead && !options->rate.frames && !options->offscreen)
        session->pairing.rate = (struct media_rate){60, 1};
    session->has_window = !options->offscreen;
    TRY(session_start(session));
    TRY(display_create(session, &viewer.display));
    EACH (pane, viewer.display->panes)
        if (session->panel)
            panel_add_window(session->panel, pane->probe.home);
    if (options->screenshot)
        TRY(sink_open(options, &(ph_pin_info){.name = "screenshot", .type = PH_TYPE_IMAGE},
                      options->screenshot,
                      &(struct footage){session->pairing.rate, .is_one_picture = true},
                      &screenshot));
    TRY(from_library(ph_context_device(session->context, &device)));
    TRY(display_open(viewer.display, options, device.cl_queue));
    viewer.device = device.name;
    introduce(&viewer);

    const int64_t limit = frames_to_show(options, session);
    while (!viewer.is_over && session->frames < limit && !is_interrupted() &&
           take_turn(&viewer) == PH_OK)
        continue;
    if (screenshot && viewer.display->panes.items[0]->width && error_status() == PH_OK) {
        screenshot->is_cut_short = session_is_cut_short(session);
        pane_save(viewer.display->panes.items[0], screenshot);
    }
    session_finish(session, viewer.route);
    /* The graph lets go of the shared texture before Vulkan does. */
    ph_graph_destroy(session->graph);
    session->graph = NULL;
    return error_status();
}
