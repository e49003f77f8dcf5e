#include "constants.h"
#include "geometry/pyramid.h"
#include "plan.h"

enum { MAX_LEVELS = 12, SMALLEST_SIDE = 12, MOST_STEPS_A_LAUNCH = 20 };

struct effort {
    int32_t warps, iterations;
};

/* The finest level has three quarters of the pixels and starts close to its answer. */
static const struct {
    struct effort coarse, finest;
} presets[] = {
    {{2, 10}, {1, 10}},
    {{5, 30}, {5, 30}},
    {{10, 20}, {10, 20}},
};

struct level {
    ph_shape size;
    ph_resource *earlier, *later;
};

/* A launch reads its neighbours' pixels, so it writes a second image, and then the two swap. */
struct field {
    ph_resource *current, *spare;
};

struct solution {
    struct field flow, dual;
};

static ph_resource *scratch_like(ph_node *node, const char *name, ph_format format, ph_shape size)
{
    return ph_scratch(node, name, ph_image(format, size.width, size.height));
}

static struct field new_field(ph_node *node, const char *name, ph_format format, ph_shape size)
{
    return (struct field){scratch_like(node, name, format, size),
                          scratch_like(node, name, format, size)};
}

static void swap(struct field *field)
{
    *field = (struct field){field->spare, field->current};
}

static ph_resource *zero_pixel(ph_node *node, ph_format format)
{
    ph_resource *pixel = ph_scratch(node, "zero", ph_image(format, 1, 1));
    ph_clear(node, pixel);
    return pixel;
}

static struct effort effort_at(ph_node *node, int level)
{
    const int32_t preset = ph_int(node, "preset");
    const struct effort usual = level ? presets[preset].coarse : presets[preset].finest;
    const int32_t warps = ph_int(node, "warps");
    const int32_t iterations = ph_int(node, "iterations");
    return (struct effort){warps ? warps : usual.warps, iterations ? iterations : usual.iterations};
}

/* Returns the number of levels. */
static int plan_pyramids(ph_node *node, struct level *levels)
{
    const int most = ph_int(node, "levels") ? ph_int(node, "levels") : MAX_LEVELS;
    const ph_shape full = ph_shape_of(node, "input");
    levels[0] =
        (struct level){full, ph_scratch(node, "earlier", full), ph_scratch(node, "later", full)};
    launch_quads(node, (ph_kernel_pass){.kernel = "take_frames"});
    int count = 1;
    for (; count < most; count++) {
        const struct level *finer = &levels[count - 1];
        const ph_shape size = pyramid_coarser(finer->size);
        if (size.width < SMALLEST_SIDE || size.height < SMALLEST_SIDE)
            break;
        levels[count] = (struct level){size, ph_scratch(node, "earlier", size),
                                       ph_scratch(node, "later", size)};
        plan_pyramid_down(node, finer->earlier, levels[count].earlier, size);
        plan_pyramid_down(node, finer->later, levels[count].later, size);
    }
    return count;
}

/* Here and below, one of the guess's pixels is `scale` of this level's. */
static void plan_sensing(ph_node *node, const struct level *level, struct solution guess,
                         double scale)
{
    ph_scratch(node, "exposure", ph_array(1, sizeof(float)));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "sense_exposure",
                        .grid = {SENSING_SIDE, SENSING_SIDE},
                        .group = {SENSING_SIDE, SENSING_SIDE},
                        .bind = {{"earlier", level->earlier},
                                 {"later", level->later},
                                 {"old_flow", guess.flow.current},
                                 {"scale", ph_constant_float(node, scale)}},
                    });
}

static struct solution plan_start(ph_node *node, const struct level *level, struct solution guess,
                                  double scale)
{
    const struct solution start = {new_field(node, "flow", PH_FORMAT_RG32F, level->size),
                                   new_field(node, "dual", PH_FORMAT_RGBA32F, level->size)};
    scratch_like(node, "earlier_slopes", PH_FORMAT_RGBA32F, level->size);
    scratch_like(node, "later_slopes", PH_FORMAT_RGBA32F, level->size);
    scratch_like(node, "terms", PH_FORMAT_RGBA32F, level->size);
    scratch_like(node, "textures", PH_FORMAT_RG32F, level->size);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "bring_out_texture",
                        .grid = {level->size.width, level->size.height},
                        .bind = {{"earlier", level->earlier}, {"later", level->later}},
                    });
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "start_level",
                        .grid = {level->size.width, level->size.height},
                        .bind = {{"old_flow", guess.flow.current},
                                 {"old_dual", guess.dual.current},
                                 {"flow", start.flow.current},
                                 {"dual", start.dual.current},
                                 {"scale", ph_constant_float(node, scale)}},
                    });
    return start;
}

static void plan_warp(ph_node *node, ph_shape size, struct solution *solution, int32_t iterations)
{
    struct field *flow = &solution->flow;
    struct field *dual = &solution->dual;
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "linearize",
                        .grid = {size.width, size.height},
                        .bind = {{"old_flow", flow->current}, {"flow", flow->spare}},
                    });
    swap(flow);
    for (int32_t launches = ph_pieces(iterations, MOST_STEPS_A_LAUNCH); launches > 0; launches--) {
        const int32_t steps = iterations / launches;
        iterations -= steps;
        ph_launch(node, &(ph_kernel_pass){
                            .kernel = "relax",
                            .grid = {ph_pieces(size.width, INNER_WIDTH) * GROUP_WIDTH,
                                     ph_pieces(size.height, INNER_HEIGHT) * GROUP_HEIGHT},
                            .group = {GROUP_WIDTH, GROUP_HEIGHT},
                            .bind = {{"old_flow", flow->current},
                                     {"old_dual", dual->current},
                                     {"flow", flow->spare},
                                     {"dual", dual->spare},
                                     {"steps", ph_constant_int(node, steps)}},
                        });
        swap(flow);
        swap(dual);
    }
}

static void plan(ph_node *node)
{
    struct level levels[MAX_LEVELS];
    const int count = plan_pyramids(node, levels);
    const ph_shape size = levels[0].size;
    ph_resource *kept = NULL;
    if (ph_int(node, "from_last"))
        kept = ph_state(node, "kept", ph_image(PH_FORMAT_RG32F, size.width, size.height));

    struct solution solution = {
        .flow.current = kept ? ph_previous(node, "last", kept) : zero_pixel(node, PH_FORMAT_RG32F),
        .dual.current = zero_pixel(node, PH_FORMAT_RGBA32F),
    };
    for (int i = count - 1; i >= 0; i--) {
        const struct effort effort = effort_at(node, i);
        const double scale = i == count - 1 ? 1.0 / (1 << i) : 2;
        /* A better guess shows a fainter change, but not every level is worth a launch. */
        if (i == count - 1 || i % 2)
            plan_sensing(node, &levels[i], solution, scale);
        solution = plan_start(node, &levels[i], solution, scale);
        for (int32_t warp = 0; warp < effort.warps; warp++)
            plan_warp(node, levels[i].size, &solution, effort.iterations);
    }

    ph_kernel_pass finish = {
        .kernel = "finish",
        .grid = {size.width, size.height},
        .bind = {{"flow", solution.flow.current}, {"output", ph_pin(node, "output")}},
    };
    ph_launch(node, &finish);
    if (kept) {
        finish.bind[1].resource = kept;
        ph_launch(node, &finish);
    }
}

PH_MODULE(.plan = plan)
