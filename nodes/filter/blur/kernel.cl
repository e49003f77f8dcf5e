#define REDUCTION REDUCE_MEAN

#include "filter/box.cl"
