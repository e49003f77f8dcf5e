#include "integral.cl"
