#include "constants.h"
#include "frequency/correlation.h"

/* An unlinked template is this many times smaller than the input. */
enum { DEFAULT_SHRINK = 8 };

static const char *template_pin(ph_node *node)
{
    return ph_is_linked(node, "template") ? "template" : "input";
}

static ph_shape weights_shape(ph_node *node)
{
    const ph_shape from = ph_shape_of(node, template_pin(node));
    const int32_t shrink = ph_is_linked(node, "template") ? 1 : DEFAULT_SHRINK;
    const bool is_color =
        channels_of(from.format) > 1 && channels_of(ph_shape_of(node, "input").format) > 1;
    return ph_image(is_color ? PH_FORMAT_RGBA32F : PH_FORMAT_R32F, ph_pieces(from.width, shrink),
                    ph_pieces(from.height, shrink));
}

static void infer(ph_node *node)
{
    const ph_shape weights = weights_shape(node);
    ph_set_shape(node, "output", valid_region(node, "template", weights, PH_FORMAT_R32F));
    ph_set_constant(node, "template_size", (double[]){weights.width, weights.height});
}

static int32_t count_runs(int32_t windows, int32_t length)
{
    return ph_pieces(windows, length < WINDOW_RUN ? length : WINDOW_RUN);
}

static void plan(ph_node *node)
{
    const ph_shape weights = weights_shape(node);
    struct correlation correlation = {.weights = weights,
                                      .is_color = weights.format == PH_FORMAT_RGBA32F};
    begin_correlation(node, &correlation);
    ph_scratch(node, "summary", ph_array(SUMMARY_PLACES, 4 * sizeof(float)));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "weigh_template",
                        .grid = {WEIGHING_GROUP},
                        .bind = {{"picture", ph_pin(node, template_pin(node))}},
                    });
    const ph_shape scores = correlation.sums;
    finish_correlation(node, &correlation, ph_scratch(node, "products", scores));

    const int32_t height = ph_shape_of(node, "input").height;
    ph_scratch(node, "means", ph_image(weights.format, scores.width, height));
    ph_scratch(node, "spreads", ph_image(PH_FORMAT_R32F, scores.width, height));
    ph_clear(node, ph_scratch(node, "peak", ph_array(1, sizeof(float))));
    ph_launch(node, &(ph_kernel_pass){.kernel = "measure_rows",
                                      .grid = {count_runs(scores.width, weights.width), height}});
    ph_launch(node,
              &(ph_kernel_pass){.kernel = "score_windows",
                                .grid = {scores.width, count_runs(scores.height, weights.height)}});
}

PH_MODULE(.infer = infer, .plan = plan)
