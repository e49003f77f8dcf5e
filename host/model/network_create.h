/* Making a network from a document. */
#ifndef MODEL_NETWORK_CREATE_H
#define MODEL_NETWORK_CREATE_H

#include "model/network.h"

/* Makes the document for a new network, in the arena given. Reports errors and may give NULL. */
typedef cJSON *document_maker(struct network *network, void *argument);

struct network_recipe {
    struct registry *registry;
    const char *path;
    /* Or else the network that this one is made from. Its path and nested files are taken over,
     * and so is its registry, unless another is given, which has the files read again. */
    const struct network *base;
    document_maker *make;
    void *argument;
    struct network **rejected; /* if not NULL, gets the network that has errors */
};

ph_status network_create(const struct network_recipe *recipe, struct network **network);

#endif
