/* A model's file as a type of node. */
#include "base/error.h"
#include "base/text.h"
#include "loan.h"

#include <stdlib.h>

struct model_file {
    struct arena arena;
    const char *path;
    struct pins pins;
    const char *manifest;
    struct lender lender;
};

static void read_model(void *argument)
{
    struct model_file *file = argument;
    struct arena *arena = &file->arena;
    file->path = arena_format(arena, "%s", file->path);
    const struct model *model = ends_with(upper_case(arena, file->path), ".TFLITE")
                                    ? tflite_read(arena, file->path)
                                    : onnx_read(arena, file->path);
    if (!model)
        return;
    file->pins = choose_pins(arena, model);
    file->manifest = write_manifest(arena, &file->pins);
}

static void close_file(void *opened)
{
    struct model_file *file = opened;
    lender_close(&file->lender);
    arena_free(&file->arena);
    free(file);
}

static const char *open_file(const char *path, void **opened, const char **manifest)
{
    struct model_file *file = calloc(1, sizeof(*file));
    if (!file)
        return "out of memory";
    file->path = path;
    pthread_mutex_init(&file->lender.lock, NULL);
    error_clear();
    if (error_try(&file->arena, read_model, file) != PH_OK) {
        close_file(file);
        return error_text();
    }
    *opened = file;
    *manifest = file->manifest;
    return NULL;
}

static void infer(ph_node *node)
{
    struct model_file *file = ph_file(node);
    const struct model *model = file->pins.model;
    const struct wiring wiring = connect_node(node, &file->pins);
    struct sizes *sizes = ph_allocate(node, sizeof(*sizes) * model->outputs.count);
    struct loan *loan = loan_begin(&file->lender, model, &wiring);
    if (!loan) {
        ph_fail(node, "%s%s", error_text(),
                file->pins.has_size ? "; many models need a \"size\" that 32 divides" : "");
        return;
    }
    for (int i = 0; i < model->outputs.count; i++)
        sizes[i] = loan->graph->outputs.items[i]->sizes;
    loan_end(&file->lender, loan);
    shape_outputs(node, &file->pins, sizes);
}

struct lowering {
    struct arena *arena;
    struct lowering_request request;
    const struct lowered *lowered;
};

static void lower(void *argument)
{
    struct lowering *lowering = argument;
    lowering->lowered = lower_graph(lowering->arena, &lowering->request);
}

static void plan(ph_node *node)
{
    struct model_file *file = ph_file(node);
    const struct wiring wiring = connect_node(node, &file->pins);
    struct loan *loan = loan_begin(&file->lender, file->pins.model, &wiring);
    if (!loan) {
        ph_fail(node, "%s", error_text());
        return;
    }
    struct lowering lowering = {
        &loan->arena, .request = {loan->graph, wiring.inputs, wiring.outputs, ph_device_of(node)}};
    const bool is_lowered = error_try(&loan->arena, lower, &lowering) == PH_OK;
    if (is_lowered)
        launch_network(node, lowering.lowered);
    loan_end(&file->lender, loan);
    if (!is_lowered)
        ph_fail(node, "%s", error_text());
}

PH_MODULE(.infer = infer, .plan = plan, .open = open_file, .close = close_file)
