#include "cli/panel/panel.h"

#include "base/text.h"
#include "cli/panel/editing.h"
#include "cli/panel/notices.h"
#include "cli/panel/readings.h"
#include "cli/panel/saving.h"
#include "cli/panel/server.h"
#include "cli/panel/timing.h"
#include "cli/status.h"

#include <inttypes.h>

/* Seconds. */
static const double hash_interval = 0.25, timing_lifetime = 3;
/* Each change in what is watched is a new plan, so a slow page's pins are kept between its looks.
 * But a watched node that fails holds up every new plan, until its pin is let go. */
static const double watch_lifetime = 8, watch_lifetime_after_error = 1;

struct panel {
    const struct options *options;
    ph_graph *graph;
    struct control *control;
    struct server server;
    struct readings readings;
    struct timing timing;
    struct saving saving;
    cJSON *notices;
    string_list windows; /* the pin that each shows */

    uint64_t hash;         /* of the document, which OSC and --watch change too */
    double hashed, looked; /* when last; 0 for not lately */
    uint64_t awaited_plan; /* the number of the plan that will have the last edit */
    bool was_edited;
    bool needs_frame;
    struct request *request; /* being answered */
};

static void free_timing(void *timing)
{
    timing_reset(timing);
}

struct panel *panel_create(const struct options *options)
{
    struct arena *arena = options->arena;
    struct panel *panel =
        NEW(arena, struct panel, options, .notices = json_own(arena, cJSON_CreateArray()));
    arena_own(arena, &panel->timing, free_timing);
    return panel;
}

static void time_passes(struct panel *panel, bool is_on)
{
    ph_graph_time_passes(panel->graph, is_on || panel->options->stats || panel->options->trace);
}

static bool is_set(struct arena *arena, const char *variable)
{
    const char *value = os_environment(arena, variable);
    return value && *value;
}

/* xdg-open may last as long as the browser, which is neither to end with a Ctrl-C here nor to
 * write among the results. */
static void open_browser(const struct guard *guard, struct arena *arena)
{
    if (is_set(arena, "DISPLAY") || is_set(arena, "WAYLAND_DISPLAY"))
        os_run((const char *[]){"sh", "-c", "setsid -f xdg-open \"$0\" </dev/null >/dev/null 2>&1",
                                guard_local_url(guard, arena, guard->ticket), NULL});
}

ph_status panel_start(struct panel *panel, ph_context *context, struct control *control)
{
    const struct options *options = panel->options;
    const struct guard *guard = &panel->server.guard;
    panel->graph = panel->readings.graph = control->graph;
    panel->control = control;
    saving_open(&panel->saving, panel->graph, options->subject);
    time_passes(panel, false);
    TRY(server_start(&panel->server, options->arena, options->panel, context));
    fprintf(stderr, "The panel: %s\n", guard_local_url(guard, options->arena, guard->key));
    const string_list urls = guard_outer_urls(guard, options->arena);
    EACH (url, urls)
        fprintf(stderr, "For values only: %s\n", url);
    if (options->browser)
        open_browser(guard, options->arena);
    return PH_OK;
}

void panel_add_window(struct panel *panel, const char *pin)
{
    APPEND(panel->options->arena, panel->windows, pin ? pin : "");
}

static ph_graph_stats stats_of(const struct panel *panel)
{
    ph_graph_stats stats;
    ph_graph_get_stats(panel->graph, &stats);
    return stats;
}

static void put(const struct panel *panel, const char *key, cJSON *item)
{
    json_put(panel->request->arena, panel->request->answer, key, item);
}

/* A page asks for the patch again when this changes. A nested graph's file can change the plan
 * without the document. */
static void put_revision(struct panel *panel)
{
    if (os_seconds() > panel->hashed + hash_interval) {
        panel->hash = document_hash(panel->graph);
        panel->hashed = os_seconds();
    }
    put(panel, "revision",
        cJSON_CreateString(arena_format(panel->request->arena, "%" PRIx64 "-%" PRIu64, panel->hash,
                                        panel->options->watch ? stats_of(panel).plans : 0)));
}

static ph_status answer_patch(struct panel *panel)
{
    struct request *request = panel->request;
    const string_list urls = guard_outer_urls(&panel->server.guard, request->arena);
    const char *outline = NULL;
    panel->hashed = 0;
    put_revision(panel);
    TRY(from_library(ph_graph_outline(panel->graph, &outline)));
    put(panel, "outline", cJSON_CreateRaw(outline));
    put(panel, "name", cJSON_CreateString(panel->options->subject ? panel->options->subject : ""));
    put(panel, "path", cJSON_CreateString(panel->saving.path));
    put(panel, "is_saved", cJSON_CreateBool(panel->hash == panel->saving.saved_hash));
    put(panel, "can_edit", cJSON_CreateBool(request->right == RIGHT_TO_EDIT));
    put(panel, "urls",
        urls.count ? cJSON_CreateStringArray(urls.items, urls.count) : cJSON_CreateArray());
    return PH_OK;
}

static ph_status answer_look(struct panel *panel)
{
    const ph_graph_stats stats = stats_of(panel);
    put(panel, "readings", cJSON_CreateObject());
    /* The first plan has no older one to fall back on, so nothing may make it fail. */
    const bool is_waiting = !stats.frames || readings_take(&panel->readings, panel->request);
    const bool is_building =
        is_waiting || (stats.plans < panel->awaited_plan && !notices_have_error(panel->notices));
    panel->needs_frame |= is_building;
    panel->looked = os_seconds();
    time_passes(panel, true);
    timing_answer(&panel->timing, stats.frames, panel->request);
    put_revision(panel);
    put(panel, "frames", cJSON_CreateNumber((double)stats.frames));
    put(panel, "is_building", cJSON_CreateBool(is_building));
    put(panel, "notices", cJSON_Duplicate(panel->notices, true));
    return PH_OK;
}

static ph_status answer_set(struct panel *panel)
{
    const struct request *request = panel->request;
    const cJSON *values = json_names(request->body, "values", "setting");
    JSON_EACH (value, values) {
        const struct control_value setting = {.text = json_print(request->arena, value),
                                              .may_be_code = request->right == RIGHT_TO_EDIT};
        if (control_set(panel->control, value->string, setting) == PH_OK)
            notices_forget_node(panel->notices, value->string);
    }
    panel->was_edited |= panel->options->is_editor;
    panel->needs_frame = true;
    return error_status();
}

static ph_status answer_edit(struct panel *panel)
{
    const cJSON *patch = json_get(panel->request->body, "patch");
    const uint64_t plans = stats_of(panel).plans;
    if (!plans)
        return INVALID("the graph can be patched once it has had its first frame");
    TRY(edit_by_patch(panel->request->arena, panel->graph, panel->options, &panel->windows, patch));
    if (cJSON_GetArraySize(patch) > (json_get(patch, "editor") != NULL)) {
        const cJSON *nodes = json_get(patch, "nodes");
        JSON_EACH (node, nodes)
            notices_forget_node(panel->notices, node->string);
        notices_forget_errors(panel->notices);
        panel->awaited_plan = plans + 1;
        panel->needs_frame = true;
    }
    panel->was_edited = true;
    return answer_patch(panel);
}

static ph_status answer_save(struct panel *panel)
{
    TRY(saving_save(&panel->saving, panel->request));
    return answer_patch(panel);
}

static ph_status answer_dismiss(struct panel *panel)
{
    notices_forget_all(panel->notices);
    panel->awaited_plan = 0;
    return PH_OK;
}

static const struct {
    const char *name;
    enum right right;
    ph_status (*answer)(struct panel *panel);
} requests[] = {
    {"patch", RIGHT_TO_PLAY, answer_patch}, {"look", RIGHT_TO_PLAY, answer_look},
    {"set", RIGHT_TO_PLAY, answer_set},     {"edit", RIGHT_TO_EDIT, answer_edit},
    {"save", RIGHT_TO_EDIT, answer_save},   {"dismiss", RIGHT_TO_EDIT, answer_dismiss},
};

static void answer(void *argument)
{
    struct panel *panel = argument;
    const struct request *request = panel->request;
    int index = 0;
    while (index < COUNT_OF(requests) && !same(requests[index].name, request->name))
        index++;
    if (index == COUNT_OF(requests))
        INVALID("the panel has no request \"%s\"", request->name);
    else if (request->right < requests[index].right)
        INVALID("through this address only values can be set; patch on the machine itself");
    else
        requests[index].answer(panel);
}

bool panel_serve(struct panel *panel)
{
    /* A failure that the run has yet to report is not a page's to be told. */
    if (error_status() != PH_OK)
        return false;
    panel->needs_frame = false;
    for (struct request *next = mailbox_take(&panel->server.mailbox); (panel->request = next);) {
        next = panel->request->next;
        if (error_try(panel->request->arena, answer, panel) != PH_OK)
            request_refuse(panel->request);
        mailbox_give_back(&panel->server.mailbox, panel->request);
    }
    readings_expire(&panel->readings, notices_have_error(panel->notices)
                                          ? watch_lifetime_after_error
                                          : watch_lifetime);
    if (panel->looked && os_seconds() > panel->looked + timing_lifetime) {
        panel->looked = 0;
        time_passes(panel, false);
        timing_reset(&panel->timing);
    }
    return panel->needs_frame;
}

void panel_count_pass(struct panel *panel, const ph_pass_time *time)
{
    timing_count(&panel->timing, time);
}

void panel_note(struct panel *panel, const ph_diagnostic *diagnostic)
{
    notices_add(panel->notices, diagnostic);
}

static ph_status rescue_edits(struct panel *panel)
{
    const char *message = NULL;
    if (panel->was_edited)
        TRY(saving_rescue(&panel->saving, panel->options->arena, &message));
    if (message) {
        fprintf(stderr, "%s\n", message);
        panel_note(panel, &(ph_diagnostic){.severity = PH_SEVERITY_WARNING, .message = message});
    }
    return PH_OK;
}

ph_status panel_reload(struct panel *panel)
{
    if (!saving_source_has_changed(&panel->saving))
        return from_library(
            ph_graph_reload(panel->graph, panel->was_edited ? PH_RELOAD_KEEP_EDITS : 0));
    TRY(rescue_edits(panel));
    TRY(from_library(ph_graph_reload(panel->graph, 0)));
    saving_note_reloaded(&panel->saving);
    panel->was_edited = false;
    return PH_OK;
}

ph_status panel_finish(struct panel *panel)
{
    server_stop(&panel->server);
    return rescue_edits(panel);
}
