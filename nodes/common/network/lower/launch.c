#include "network/lower/kernel.h"
#include "network/lower/lower.h"

/* Declares the buffer to the host when it is first asked for. */
static ph_resource *resource_of(ph_node *node, struct buffer *buffer)
{
    if (buffer->resource)
        return buffer->resource;
    const ph_shape shape = ph_array(buffer->count, sizeof(float));
    switch (buffer->kind) {
    case BUFFER_SCRATCH: buffer->resource = ph_scratch(node, "a tensor", shape); break;
    case BUFFER_TABLE:
        buffer->resource = ph_table(node, "a table", buffer->data, sizeof(float) * buffer->count);
        break;
    case BUFFER_STATE: buffer->resource = ph_state(node, buffer->name, shape); break;
    case BUFFER_PREVIOUS:
        buffer->resource = ph_previous(node, buffer->name, resource_of(node, buffer->state));
        break;
    default: buffer->resource = ph_pin(node, buffer->name); break;
    }
    return buffer->resource;
}

void launch_network(ph_node *node, const struct lowered *lowered)
{
    ph_set_source(node, lowered->source);
    EACH (launch, lowered->launches) {
        ph_kernel_pass pass = {launch->kernel, .grid = {launch->groups * launch->group_size},
                               .group = {launch->group_size}};
        for (int i = 0; i < launch->binding_count; i++)
            pass.bind[i] = (ph_binding){launch->names[i], resource_of(node, launch->buffers[i])};
        ph_launch(node, &pass);
    }
}
