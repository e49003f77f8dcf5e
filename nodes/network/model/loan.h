/* Lends out a model's graph, and keeps the last one built for the plans that follow.
 *
 * A call to the host may jump out of a plan. What that plan had borrowed is freed with the lender.
 */
#ifndef MODEL_LOAN_H
#define MODEL_LOAN_H

#include "connect.h"

#include <pthread.h>

/* Start with the lock initialised and the rest zero. */
struct lender {
    pthread_mutex_t lock;
    struct built *latest;
    struct loan *loans;
};

struct loan {
    const struct graph *graph;
    struct arena arena; /* the borrower's to use */
    struct built *built;
    struct loan *next;
};

/* NULL and an error on failure. Thread: any, also several at once. */
struct loan *loan_begin(struct lender *lender, const struct model *model,
                        const struct wiring *wiring);
void loan_end(struct lender *lender, struct loan *loan);
void lender_close(struct lender *lender);

#endif
