/* Nodes and pins described as JSON, for editors and for generating bindings. */
#ifndef RUNTIME_PIN_JSON_H
#define RUNTIME_PIN_JSON_H

#include "model/network.h"

/* All but its pins. */
void put_node(struct arena *arena, cJSON *json, const struct node_type *type);

/* In both of these, `type` is NULL unless the network is that one node. */
void put_pin(struct arena *arena, cJSON *pins, const struct network *network,
             struct terminal *terminal, const struct node_type *type);
void put_pins(struct arena *arena, cJSON *json, const struct network *network,
              const struct node_type *type);

#endif
