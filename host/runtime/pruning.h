/* Keeping the cache folder from growing for ever. */
#ifndef RUNTIME_PRUNING_H
#define RUNTIME_PRUNING_H

enum { MAX_CACHE_BYTES = 256 * 1024 * 1024 };

/* Removes the programs that were used longest ago until the rest fit, and no other file. Other
 * processes may be doing the same: a program that goes missing is only compiled again. */
void prune_programs(const char *folder);

#endif
