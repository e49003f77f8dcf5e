#define REDUCTION REDUCE_MEAN

#include "../box.cl"
