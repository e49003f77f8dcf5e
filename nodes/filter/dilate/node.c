#include "../morphology.h"

PH_MODULE(.plan = plan_morphology)
