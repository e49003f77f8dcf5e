#include "filter/integral.cl"
