/* What a change means for the plan. Whatever makes one says so, and its caller tells the planner.
 */
#ifndef RUNTIME_VERDICT_H
#define RUNTIME_VERDICT_H

/* Each includes those before it. */
enum verdict {
    PLAN_HOLDS,
    PLAN_STALE,    /* a new plan is needed; one that is being built is still worth running first */
    PLAN_OUTDATED, /* that one is of no use, but the running plan can serve meanwhile */
    PLAN_UNFIT,    /* not even that can: the next frame has to wait for a new one */
};

#endif
