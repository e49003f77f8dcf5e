/* Values from controllers, which are on trial until a frame has run with them. If the graph fails
 * meanwhile, the old values come back. Where several were on trial, they are then tried one by
 * one, so that only the one at fault is lost. */
#ifndef RUNTIME_TRIAL_H
#define RUNTIME_TRIAL_H

#include "runtime/executor_data.h"
#include "runtime/log.h"
#include "runtime/verdict.h"

/* Start from {0}. Its terminals are those of one network, so move it when that is replaced. */
struct trials {
    struct trial *items;
    int count, capacity;
};

/* Call it just before the input gets that value. */
ph_status trials_add(struct trials *trials, struct terminal *input, const struct value *value);
/* The input's value is to stay, whatever comes of it. */
void trials_forget(struct trials *trials, const struct terminal *input);
/* To the network that replaces theirs. A value that it has changed or removed is on trial no more.
 * Clears the thread's error. */
void trials_move(struct trials *trials, const struct network *network);
/* Whether any value is on trial that plans depend on, or else any that they don't. */
bool trials_have_suspect(const struct trials *trials, bool replanning);

/* These two change values, and send them to `running` unless that is NULL. */

/* Takes back the suspects of one kind after a failure, which is the thread's error and is cleared.
 */
enum verdict trials_retreat(struct trials *trials, bool replanning, struct executor *running,
                            const struct log *log);
/* After a frame that had all the values. */
enum verdict trials_advance(struct trials *trials, struct executor *running);

void trials_end(struct trials *trials);

#endif
