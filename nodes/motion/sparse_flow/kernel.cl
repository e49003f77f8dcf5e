#include "../lucas_kanade.cl"
