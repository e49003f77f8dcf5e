/* Keeps a plan running that suits the graph. The graph says when something has changed
 * (invalidate), lets the planner catch up (poll), and asks what is to run (current).
 * docs/architecture.md draws the states. */
#ifndef RUNTIME_PLANNER_H
#define RUNTIME_PLANNER_H

#include "runtime/surroundings.h"

enum planner_state {
    PLANNER_STALE,    /* something has changed, so the next poll makes a plan */
    PLANNER_BUILDING, /* that plan is being built on the builder's thread */
    PLANNER_READY,    /* the plan that runs is up to date */
    PLANNER_FAILED,   /* none could be made, and none is tried until something changes */
};

enum poll_reason {
    POLL_FOR_PROGRESS,
    POLL_FOR_COMPLETION, /* waits for the build */
    /* Only decides which plan the next frame gets. A build that finishes afterwards does not take
     * over in that frame, so the shapes that the application has asked for stay true. */
    POLL_FOR_SHAPES,
    /* While an older plan can go on, a failure is returned only if no poll has returned it yet. */
    POLL_FOR_FRAME,
};

struct planner;

/* `around` must outlive it. Gives NULL if memory runs out. */
struct planner *planner_create(const struct surroundings *around);
/* No frame may be in flight. NULL is allowed. */
void planner_destroy(struct planner *planner);

void planner_invalidate(struct planner *planner, enum verdict verdict);
/* PH_OK when it is ready, PH_BUSY while it is building, or else the failure. Unless it is for
 * shapes, the device must be open. */
ph_status planner_poll(struct planner *planner, struct network *network, enum poll_reason reason);
/* Invalidates and polls at once for an edited network, but changes nothing if that fails. */
ph_status planner_try(struct planner *planner, struct network *network);
/* What would run the next frame: NULL, or in a live graph maybe an older plan, unless it is ready.
 */
struct executor *planner_current(const struct planner *planner);

enum planner_state planner_state(const struct planner *planner);
/* How many plans have taken over. */
uint64_t planner_count(const struct planner *planner);
/* Gives up a reference to one of its executors. NULL is allowed. */
void planner_release(struct planner *planner, struct executor *executor);

#endif
