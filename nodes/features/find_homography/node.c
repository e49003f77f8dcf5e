#include "opencl_types.h"

#include "constants.h"
#include "scan.h"

static void plan(ph_node *node)
{
    const int32_t iterations = ph_int(node, "iterations");
    const int32_t parts = iterations < PARTS ? iterations : PARTS;
    const int32_t groups = ph_pieces(iterations, SCORE_GROUP / SCORE_LANES);
    const ph_shape pairs = ph_array(ph_shape_of(node, "matches").height, sizeof(Pair));
    ph_scratch(node, "pairs", pairs);
    ph_scratch(node, "distinct", pairs);
    ph_scratch(node, "places", ph_array(pairs.height, sizeof(float2)));
    ph_scratch(node, "pair_count", ph_array(1, sizeof(int32_t)));
    ph_scratch(node, "distinct_count", ph_array(1, sizeof(int32_t)));
    ph_scratch(node, "scores", ph_array(groups * (SCORE_GROUP / SCORE_LANES), sizeof(float)));
    ph_scratch(node, "models", ph_array(parts, sizeof(Model)));
    ph_scratch(node, "model_scores", ph_array(parts, sizeof(float)));
    ph_launch(node, &(ph_kernel_pass){"gather_pairs", .grid = {SCAN_GROUP}});
    ph_launch(node, &(ph_kernel_pass){"score_samples", .grid = {groups * SCORE_GROUP}});
    ph_launch(node, &(ph_kernel_pass){"refit_best", {parts * REFIT_GROUP}, .group = {REFIT_GROUP}});
    ph_launch(node, &(ph_kernel_pass){"choose_model", .grid = {SCAN_GROUP}});
}

PH_MODULE(.plan = plan)
