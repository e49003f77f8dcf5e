/* Lowe, "Distinctive image features from scale-invariant keypoints", 2004, section 7.1. */
#include "scan.cl"

bool passes(MatchList matches, int index, float ratio)
{
    if (index + 1 >= *matches.count)
        return false;
    const Match match = matches.items[index];
    const Match next = matches.items[index + 1];
    const bool is_nearest = index == 0 || matches.items[index - 1].query != match.query;
    return is_nearest && next.query == match.query && match.distance < ratio * next.distance;
}

kernel void tally_passed(const List matches_in, float ratio, global int *totals)
{
    local int space[SCAN_SPACE];
    scan_tally(passes(matches_in, get_global_id(0), ratio), totals, space);
}

kernel void list_passed(const List matches_in, float ratio, global const int *totals,
                        List matches_out)
{
    local int space[SCAN_SPACE];
    const bool stays = passes(matches_in, get_global_id(0), ratio);
    const Scan place = scan_place(stays, totals, space);
    if (stays)
        matches_out.items[place.before] = matches_in.items[get_global_id(0)];
    scan_finish(place, matches_out.capacity, matches_out.count, matches_out.found);
}
