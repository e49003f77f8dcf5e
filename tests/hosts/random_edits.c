/* 1,000 seeded edits of a live graph, some of them wrong, with a frame after each. One branch is
 * never touched: it delays the input, so a lost frame or lost state shows at once. */
#include <pinhole/pinhole.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EDITS = 1000, SIDE = 9, NAMES = 6 };

static const char graph_text[] =
    "{\"pinhole\": 1, \"inputs\": {\"image\": {\"type\": \"image\"}},"
    " \"nodes\": {\"kept\": {\"type\": \"FrameDelay\", \"link\": {\"input\": \"image\"}}},"
    " \"outputs\": {\"delayed\": \"kept.output\"}}";

static uint32_t seed = 1;

static int below(int limit)
{
    seed = seed * 1664525U + 1013904223U;
    return (int)((seed >> 8) % (uint32_t)limit);
}

#define PICK(...)                                                                                  \
    ((const char *[]){__VA_ARGS__}[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

static void require(bool condition, const char *what, int edit)
{
    if (!condition) {
        fprintf(stderr, "edit %d: %s: %s\n", edit, what, ph_error());
        exit(1);
    }
}

static const char *some_pin(char text[32], int node, const char *pin)
{
    snprintf(text, 32, "n%d%s", node, pin);
    return text;
}

static void add_change(ph_edit *edit)
{
    const int node = below(NAMES);
    char a[32];
    char b[32];
    const char *supplier = below(3) ? some_pin(b, below(NAMES), ".output") : "image";
    switch (below(8)) {
    case 0:
    case 1:
        ph_edit_add(edit, some_pin(a, node, ""),
                    PICK("Invert", "Threshold", "Blur", "FrameDelay", "Blurr"));
        ph_edit_link(edit, some_pin(a, node, ".input"), "image");
        break;
    case 2: ph_edit_remove(edit, some_pin(a, node, "")); break;
    case 3:
    case 4: ph_edit_link(edit, some_pin(a, node, ".input"), supplier); break;
    case 5: ph_edit_link(edit, PICK("first", "second"), below(5) ? supplier : NULL); break;
    case 6:
        ph_edit_set(edit, some_pin(a, node, PICK(".radius", ".threshold", ".apply")),
                    PICK("0", "1", "-1", "x"));
        break;
    default: ph_edit_annotate(edit, some_pin(a, node, ""), PICK("{\"at\": [1, 2]}", "{")); break;
    }
}

static void run_frame(ph_graph *graph, int number)
{
    uint8_t pixels[SIDE * SIDE];
    uint64_t frame = 0;
    ph_result result;
    memset(pixels, number % 255 + 1, sizeof(pixels));
    require(
        !ph_graph_feed(graph, "image", &(ph_frame){PH_FORMAT_R8, SIDE, SIDE, .planes = {pixels}}),
        "feed", number);
    require(!ph_graph_submit(graph, &frame) && frame == (uint64_t)number, "submit", number);
    require(!ph_graph_read(graph, "delayed", 1, &result) && !ph_graph_wait(graph, 1), "read",
            number);
    require(*(const uint8_t *)result.data == (number ? (number - 1) % 255 + 1 : 0), "state",
            number);
}

/* Without fusion there are few programs, so nearly every edit's plan can be waited for and run. */
static void edit_graph(ph_context *context, uint64_t flags, int edits_between_waits)
{
    ph_graph *graph = NULL;
    ph_graph_stats stats;
    int refused = 0;
    require(!ph_graph_create(context, &(ph_graph_desc){.json = graph_text, .flags = flags}, &graph),
            "create", 0);
    for (int number = 0; number < EDITS; number++) {
        ph_edit *edit = NULL;
        run_frame(graph, number);
        require(!ph_edit_begin(graph, &edit), "begin", number);
        for (int left = below(4) ? 1 : 2; left > 0; left--)
            add_change(edit);
        const ph_status status = ph_edit_commit(edit);
        require(status == PH_OK || status == PH_ERROR_INVALID, "commit", number);
        refused += status != PH_OK;
        while (number % edits_between_waits == 0 && ph_graph_prepare(graph) == PH_BUSY)
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    ph_graph_get_stats(graph, &stats);
    printf("{\"frames\": %d, \"refused\": %d, \"plans\": %d}\n", (int)stats.frames, refused,
           (int)stats.plans);
    ph_graph_destroy(graph);
}

int main(void)
{
    ph_context *context = NULL;
    require(!ph_context_create(NULL, &context), "context", 0);
    edit_graph(context, PH_GRAPH_LIVE | PH_GRAPH_POISON | PH_GRAPH_NO_FUSE, 2);
    edit_graph(context, PH_GRAPH_LIVE | PH_GRAPH_POISON, 100);
    ph_context_destroy(context);
    return 0;
}
