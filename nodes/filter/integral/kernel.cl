#include "../integral.cl"
