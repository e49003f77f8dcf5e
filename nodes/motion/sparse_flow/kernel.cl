#include "motion/lucas_kanade.cl"
