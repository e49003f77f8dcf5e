#define REDUCTION REDUCE_MAXIMUM

#include "filter/morphology.cl"
