/* The numbers that set apart the steps which share a text. */
#ifndef NETWORK_LOWER_WRITE_OWN_H
#define NETWORK_LOWER_WRITE_OWN_H

#include "network/lower/kernel.h"

/* One of those steps. */
struct use {
    int first_group, groups;
    number_list own;
};

typedef LIST(struct use) use_list;

/* Declares `own`, as the use that the group's `ticket` falls into has it. A number in which the
 * uses agree is a constant to the compiler, and the others come from a table. */
void write_own(struct kernel *kernel, use_list uses);

#endif
