#include "features/nearest.cl"
