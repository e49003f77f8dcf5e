#include "peer.cuh"

#include <cufft.h>

__global__ void multiply(cufftComplex *spectrum, const cufftComplex *kept, int count)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        spectrum[index] = cuCmulf(spectrum[index], kept[index]);
}

/* A circular convolution. The kernel comes in the image's size, divided by its area. */
static Variants variants_of(const std::string &, const Job &job)
{
    const int width = job.input.width, height = job.input.height, count = (width / 2 + 1) * height;
    auto spectrum = reinterpret_cast<cufftComplex *>(allocate(count * sizeof(cufftComplex)));
    auto kept = reinterpret_cast<cufftComplex *>(allocate(count * sizeof(cufftComplex)));
    cufftHandle forward, inverse;
    require(cufftPlan2d(&forward, height, width, CUFFT_R2C), "cufftPlan2d");
    require(cufftPlan2d(&inverse, height, width, CUFFT_C2R), "cufftPlan2d");
    require(cufftExecR2C(forward, job.input2.as<float>(), kept), "cufftExecR2C");
    auto convolve = [=] {
        require(cufftExecR2C(forward, job.input.as<float>(), spectrum), "cufftExecR2C");
        multiply<<<(count + 255) / 256, 256>>>(spectrum, kept, count);
        return cufftExecC2R(inverse, spectrum, job.output.as<float>());
    };
    return {{"R2C, multiply, C2R", convolve}};
}
