/* The class: making an object, and the messages that it takes. */
#ifndef PURE_DATA_CLASS_H
#define PURE_DATA_CLASS_H

#include <pinhole/pinhole.h>

/* Pd calls it when it has loaded the external. */
PH_EXPORT void pinhole_setup(void);

#endif
