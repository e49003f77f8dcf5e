/* Floyd and Steinberg's error diffusion. Each pixel waits for the one before it, which suits a CPU.
 * The host downloads the input and uploads the output. */
#include <pinhole/node.h>

#include <stdlib.h>
#include <string.h>

static const char *prepare(const ph_call *call)
{
    *call->instance = malloc(sizeof(float) * (call->reads[0].shape.width + 2));
    return *call->instance ? NULL : "out of memory";
}

static const char *diffuse(const ph_call *call)
{
    const ph_argument *input = &call->reads[0];
    const ph_argument *output = &call->writes[0];
    const float threshold = *(const float *)call->reads[1].data;
    float *owed = (float *)*call->instance + 1; /* to the row below, or by the row above */
    memset(owed - 1, 0, sizeof(float) * (input->shape.width + 2));
    for (int y = 0; y < input->shape.height; y++) {
        const float *grey = (const float *)((const char *)input->data + y * input->stride);
        uint8_t *dots = (uint8_t *)output->data + y * output->stride;
        float last_error = 0;
        for (int x = 0; x < input->shape.width; x++) {
            const float wanted = grey[x] + owed[x] + last_error * 7 / 16;
            const float error = wanted - (wanted > threshold ? 1.0F : 0.0F);
            dots[x] = wanted > threshold ? UINT8_MAX : 0;
            owed[x - 1] += error * 3 / 16;
            owed[x] = (error * 5 + last_error) / 16;
            last_error = error;
        }
    }
    return NULL;
}

static void plan(ph_node *node)
{
    ph_call_cpu(node, &(ph_function_pass){
                          .name = "diffuse",
                          .run = diffuse,
                          .prepare = prepare,
                          .release = free,
                          .reads = {ph_pin(node, "input"), ph_pin(node, "threshold")},
                          .writes = {ph_pin(node, "output")},
                      });
}

PH_MODULE(.plan = plan)
