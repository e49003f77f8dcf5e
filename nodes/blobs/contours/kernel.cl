/* The borders of Suzuki and Abe (1985), without walking along them one pixel at a time.
 *
 * visits.cl finds every step that a border takes, each on its own. order.cl sorts those into
 * contours, and simplify.cl measures them and chooses which points to keep. */
#include "simplify.cl"
