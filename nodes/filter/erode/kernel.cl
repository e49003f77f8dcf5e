#define REDUCTION REDUCE_MINIMUM

#include "filter/morphology.cl"
