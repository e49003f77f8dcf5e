#include "cli/author/portability.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/author/plain_gpu.h"
#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>

/* AMD's largest group, NVIDIA's deepest, and the least that OpenCL 1.2 promises. */
enum { MAX_GROUP = 256, MAX_GROUP_DEPTH = 64, MAX_LOCAL_BYTES = 32768, MAX_ARGUMENT_BYTES = 1024 };

struct check {
    struct portability *portability;
    const char *node;
};

static bool is_new(struct portability *portability, const char *text)
{
    if (map_get(&portability->seen, text))
        return false;
    map_put(portability->arena, &portability->seen, text, portability);
    return true;
}

PRINTF_LIKE(2) static void warn(const struct check *check, const char *format, ...)
{
    struct arena *arena = check->portability->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *text =
        arena_format(arena, "%s: %s", check->node, arena_vformat(arena, format, arguments));
    va_end(arguments);
    if (is_new(check->portability, text))
        fprintf(stderr, "warning: %s\n", text);
}

static void check_group(const struct check *check, const char *name, const cJSON *group)
{
    int items = 1;
    JSON_EACH (side, group)
        items *= side->valueint;
    if (items > MAX_GROUP)
        warn(check, "%s has work-groups of %d, and AMD's GPUs allow %d", name, items, MAX_GROUP);
    if (cJSON_GetArrayItem(group, 2)->valueint > MAX_GROUP_DEPTH)
        warn(check, "%s has work-groups deeper than the %d that NVIDIA's GPUs allow", name,
             MAX_GROUP_DEPTH);
}

/* The host writes every kernel's parameters: int16s first, and then those of eight bytes. */
static int argument_bytes(cl_kernel kernel)
{
    cl_uint count = 0;
    int total = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(count), &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        char type[64] = "";
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof(type), type, NULL);
        total += same(type, "int16") ? (int)sizeof(cl_int16) : 8;
    }
    return total;
}

static void check_kernel(const struct check *check, cl_program program, const cJSON *pass)
{
    const char *name = json_get(pass, "name")->valuestring;
    cl_kernel kernel = clCreateKernel(program, json_get(pass, "kernel")->valuestring, NULL);
    cl_ulong local = 0;
    if (!kernel)
        return;
    clGetKernelWorkGroupInfo(kernel, check->portability->device.cl_device, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof(local), &local, NULL);
    const int arguments = argument_bytes(kernel);
    clReleaseKernel(kernel);
    if (local > MAX_LOCAL_BYTES)
        warn(check, "%s has %d bytes of local memory, and some GPUs allow %d", name, (int)local,
             MAX_LOCAL_BYTES);
    if (arguments > MAX_ARGUMENT_BYTES)
        warn(check, "%s has %d bytes of arguments, and some GPUs allow %d; give it fewer pins",
             name, arguments, MAX_ARGUMENT_BYTES);
}

static void check_program(const struct check *check, const char *source, int index,
                          const cJSON *passes)
{
    const char *refusal = NULL;
    cl_program program = build_for_plain_gpu(check->portability->arena, &check->portability->device,
                                             source, &refusal);
    if (refusal)
        warn(check, "other GPUs would not compile this: %s", refusal);
    JSON_EACH (pass, passes) {
        const cJSON *its_program = json_get(pass, "program");
        if (!its_program || its_program->valueint != index)
            continue;
        check_group(check, json_get(pass, "name")->valuestring, json_get(pass, "group"));
        if (program)
            check_kernel(check, program, pass);
    }
    if (program)
        clReleaseProgram(program);
}

ph_status warn_of_other_gpus(struct portability *portability, ph_graph *graph, const char *node)
{
    const char *text = NULL;
    TRY(from_library(ph_graph_plan(graph, PH_PLAN_JSON, &text)));
    const cJSON *plan = json_own(portability->arena, cJSON_Parse(text));
    int index = 0;
    JSON_EACH (source, json_get(plan, "programs")) {
        if (is_new(portability, source->valuestring))
            check_program(&(struct check){portability, node}, source->valuestring, index,
                          json_get(plan, "passes"));
        index++;
    }
    return PH_OK;
}
