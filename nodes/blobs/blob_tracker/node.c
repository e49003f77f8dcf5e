#include "opencl_types.h"

#include "constants.h"
#include "scan.h"

/* Pairing takes time by the product of the two counts, so it looks at no more blobs than this or
 * "max_count". Any others show in the number found. */
enum { USUAL_BLOBS = 4096 };

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t most_blobs = max_count > USUAL_BLOBS ? max_count : USUAL_BLOBS;
    ph_previous(node, "before", ph_state(node, "tracks", ph_list("tracked_blob", max_count)));
    ph_previous(node, "ids_before", ph_state(node, "ids", ph_array(1, sizeof(int32_t))));
    ph_scratch(node, "candidates", ph_array(max_count + most_blobs, sizeof(Candidate)));

    const ph_binding limit = {"most_blobs", ph_constant_int(node, most_blobs)};
    ph_launch(node, &(ph_kernel_pass){.kernel = "pair_up", .grid = {SCAN_GROUP}, .bind = {limit}});
    ph_launch(node,
              &(ph_kernel_pass){.kernel = "update_tracks", .grid = {SCAN_GROUP}, .bind = {limit}});
}

PH_MODULE(.plan = plan)
