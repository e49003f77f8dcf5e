/* A library pass that multiplies two packed matrices with CLBlast. */
#ifndef NODES_PRODUCT_H
#define NODES_PRODUCT_H

#include <pinhole/node.h>

#include <clblast_c.h>
#include <stdatomic.h>
#include <stdio.h>

/* The left factor is stored transposed, so both have `depth` rows. That is the order in which
 * CLBlast's fastest kernel reads, and it then makes no copies of its own. */
struct product {
    ph_format format;
    int32_t rows, columns, depth;
    int32_t nvidia_generation;
    char problem[96];
};

/* CLBlast thinks in columns, so it is asked for the transpose: right' * left'. */
#define PRODUCT_OF(product)                                                                        \
    CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, (product)->columns,            \
        (product)->rows, (product)->depth

static inline CLBlastStatusCode multiply(const struct product *product, cl_mem left, cl_mem right,
                                         cl_mem result, cl_mem spare, cl_command_queue queue)
{
#define MULTIPLY(function, one, zero)                                                              \
    function(PRODUCT_OF(product), one, right, 0, product->columns, left, 0, product->rows, zero,   \
             result, 0, product->columns, &queue, NULL, spare)
    const cl_float2 c32[] = {{{0, 0}}, {{1, 0}}};
    const cl_double2 c64[] = {{{0, 0}}, {{1, 0}}};
    switch (product->format) {
    case PH_FORMAT_F32: return MULTIPLY(CLBlastSgemmWithTempBuffer, 1, 0);
    case PH_FORMAT_F64: return MULTIPLY(CLBlastDgemmWithTempBuffer, 1, 0);
    case PH_FORMAT_C32: return MULTIPLY(CLBlastCgemmWithTempBuffer, c32[1], c32[0]);
    default: return MULTIPLY(CLBlastZgemmWithTempBuffer, c64[1], c64[0]);
    }
#undef MULTIPLY
}

static inline CLBlastStatusCode measure_spare(const struct product *product, cl_command_queue queue,
                                              size_t *bytes)
{
    return (product->format == PH_FORMAT_F32   ? CLBlastSGemmTempBufferSize
            : product->format == PH_FORMAT_F64 ? CLBlastDGemmTempBufferSize
            : product->format == PH_FORMAT_C32
                ? CLBlastCGemmTempBufferSize
                : CLBlastZGemmTempBufferSize)(PRODUCT_OF(product), 0, product->columns, 0,
                                              product->rows, 0, product->columns, &queue, bytes);
}

/* CLBlast has no parameters for NVIDIA's Hopper. These won a search on an H200 at 2048 cubed, where
 * they take 60 to 75% of its defaults' time. They are set once, because a graph that is running
 * looks them up too. */
static inline CLBlastStatusCode tune(cl_device_id device, int32_t generation)
{
    enum { HOPPER = 9, PARAMETERS = 16, PRECISIONS = 4 };
    static const char *names[PARAMETERS] = {
        "GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
        "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN",
    };
    static const struct {
        CLBlastPrecision precision;
        size_t values[PARAMETERS];
    } sets[PRECISIONS] = {
        {CLBlastPrecisionSingle, {0, 1, 32, 8, 16, 16, 128, 16, 16, 128, 1, 1, 1, 1, 4, 4}},
        {CLBlastPrecisionDouble, {0, 1, 32, 8, 16, 16, 64, 8, 8, 64, 1, 1, 1, 1, 2, 2}},
        {CLBlastPrecisionComplexSingle, {0, 1, 32, 8, 16, 16, 64, 8, 8, 64, 1, 1, 1, 1, 1, 1}},
        {CLBlastPrecisionComplexDouble, {0, 1, 16, 8, 8, 8, 32, 16, 16, 64, 1, 1, 1, 1, 1, 1}},
    };
    static _Atomic(cl_device_id) tuned;
    if (generation != HOPPER || atomic_exchange(&tuned, device) == device)
        return CLBlastSuccess;
    CLBlastStatusCode status = CLBlastSuccess;
    for (int i = 0; i < PRECISIONS && status == CLBlastSuccess; i++)
        status = CLBlastOverrideParameters(device, "Xgemm", sets[i].precision, PARAMETERS, names,
                                           sets[i].values);
    return status;
}

static inline const char *explain(const ph_call *call, CLBlastStatusCode status)
{
    struct product *product = (struct product *)call->settings;
    if (status == CLBlastSuccess)
        return NULL;
    snprintf(product->problem, sizeof(product->problem),
             "CLBlast failed with its status %d; the matrices may be too large", (int)status);
    return product->problem;
}

/* The instance is CLBlast's spare memory. It compiles on its first call, so that is made here, on
 * single elements. */
static inline const char *prepare_product(const ph_call *call)
{
    const struct product *product = call->settings;
    size_t bytes = 0;
    cl_int status = tune(call->cl_device, product->nvidia_generation);
    if (status == CL_SUCCESS)
        status = measure_spare(product, call->cl_queue, &bytes);
    if (status == CL_SUCCESS)
        *call->instance = clCreateBuffer(call->cl_context, CL_MEM_READ_WRITE,
                                         bytes + sizeof(cl_double2), NULL, &status);
    if (status == CL_SUCCESS) {
        const struct product least = {.format = product->format, 1, 1, 1};
        cl_mem any = *call->instance;
        status = multiply(&least, any, any, call->writes[0].memory, NULL, call->cl_queue);
    }
    return explain(call, status);
}

static inline const char *run_product(const ph_call *call)
{
    return explain(call, multiply(call->settings, call->reads[0].memory, call->reads[1].memory,
                                  call->writes[0].memory, *call->instance, call->cl_queue));
}

static inline void release_product(void *instance)
{
    clReleaseMemObject(instance);
}

#endif
