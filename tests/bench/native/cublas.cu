#include "peer.cuh"

#include <cublas_v2.h>

/* The default mode keeps single precision throughout, so it leaves the tensor cores out. */
static Variants variants_of(const std::string &, const Job &job)
{
    static cublasHandle_t handle;
    if (!handle)
        require(cublasCreate(&handle), "cublasCreate");
    require(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH), "cublasSetMathMode");
    auto multiply = [=] {
        /* cuBLAS stores by columns, so the factors change places. */
        const Array &a = job.input, &b = job.input2;
        const float one = 1, zero = 0;
        return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, b.width, a.height, a.width, &one,
                           b.as<float>(), b.width, a.as<float>(), a.width, &zero,
                           job.output.as<float>(), b.width);
    };
    return {{"Sgemm", multiply}};
}
