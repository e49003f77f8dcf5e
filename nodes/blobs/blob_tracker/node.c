#include "opencl_types.h"

#include "constants.h"
#include "scan.h"

/* Pairing takes time by the product of the two counts, so both have a limit. */
enum { MOST_BLOBS = 4096 };

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    ph_previous(node, "before", ph_state(node, "tracks", ph_list("tracked_blob", max_count)));
    ph_previous(node, "ids_before", ph_state(node, "ids", ph_array(1, sizeof(int32_t))));
    ph_scratch(node, "candidates", ph_array(max_count + MOST_BLOBS, sizeof(Candidate)));

    const ph_binding limit = {"most_blobs", ph_constant_int(node, MOST_BLOBS)};
    ph_launch(node, &(ph_kernel_pass){.kernel = "pair_up", .grid = {SCAN_GROUP}, .bind = {limit}});
    ph_launch(node,
              &(ph_kernel_pass){.kernel = "update_tracks", .grid = {SCAN_GROUP}, .bind = {limit}});
}

PH_MODULE(.plan = plan)
