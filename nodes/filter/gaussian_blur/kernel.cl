#define SIGMA_OF(radius, sigma) (sigma)

#include "../gaussian.cl"
