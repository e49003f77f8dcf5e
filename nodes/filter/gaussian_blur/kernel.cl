#define SIGMA_OF(radius, sigma) (sigma)

#include "filter/gaussian.cl"
