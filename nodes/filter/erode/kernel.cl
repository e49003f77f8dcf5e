#define EXTREME fmin
#define START INFINITY

#include "../morphology.cl"
