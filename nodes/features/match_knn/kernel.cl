#include "../nearest.cl"
