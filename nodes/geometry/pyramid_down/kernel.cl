#include "pyramid.cl"
