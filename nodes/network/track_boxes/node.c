#include "opencl_types.h"

#include "constants.h"
#include "scan.h"

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    const ph_shape tracks = ph_array(max_count, sizeof(Track));
    ph_previous(node, "tracks_before", ph_state(node, "tracks", tracks));
    ph_previous(node, "tally_before", ph_state(node, "tally", ph_array(1, sizeof(Tally))));
    ph_scratch(node, "expected", ph_array(max_count, sizeof(Entrant)));
    ph_scratch(node, "seen", ph_array(max_count, sizeof(Entrant)));
    ph_kernel_pass pass = {.kernel = "pair_up", .grid = {SCAN_GROUP}, .group = {SCAN_GROUP, 1}};
    ph_launch(node, &pass);
    pass.kernel = "follow";
    ph_launch(node, &pass);
}

PH_MODULE(.plan = plan)
