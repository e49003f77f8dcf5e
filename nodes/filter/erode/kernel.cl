#define REDUCTION REDUCE_MINIMUM

#include "../morphology.cl"
