#include "opencl_types.h"

#include "constants.h"
#include "scan.h"

/* Pairing takes time by the product of the two counts, so it looks at no more blobs than this or
 * "max_count". Any others show in the number found. */
enum { USUAL_BLOBS = 4096 };

static void launch(ph_node *node, const char *kernel, int32_t items, ph_binding limit)
{
    ph_launch(node, &(ph_kernel_pass){.kernel = kernel, .grid = {items}, .bind = {limit}});
}

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t most_blobs = max_count > USUAL_BLOBS ? max_count : USUAL_BLOBS;
    ph_previous(node, "before", ph_state(node, "tracks", ph_list("tracked_blob", max_count)));
    ph_previous(node, "bodies_before", ph_state(node, "bodies", ph_array(max_count, sizeof(Body))));
    ph_previous(node, "ids_before", ph_state(node, "ids", ph_array(1, sizeof(int32_t))));

    const int32_t both = max_count + most_blobs;
    ph_scratch(node, "outlines", ph_array(both, sizeof(Outline)));
    ph_scratch(node, "favourites", ph_array(both, sizeof(int32_t)));
    ph_scratch(node, "partners", ph_array(both, sizeof(int32_t)));
    ph_scratch(node, "hosts", ph_array(both, sizeof(int32_t)));
    ph_scratch(node, "guests", ph_array(both, sizeof(int32_t)));
    ph_scratch(node, "followed", ph_list("tracked_blob", max_count));
    ph_scratch(node, "followed_bodies", ph_array(max_count, sizeof(Body)));

    const ph_binding limit = {"most_blobs", ph_constant_int(node, most_blobs)};
    launch(node, "predict", both, limit);
    launch(node, "choose", both, limit);
    launch(node, "pair_up", SCAN_GROUP, limit);
    launch(node, "find_hosts", both, limit);
    launch(node, "follow", max_count, limit);
    launch(node, "list_tracks", SCAN_GROUP, limit);
}

PH_MODULE(.plan = plan)
