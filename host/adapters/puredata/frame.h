/* Running a frame, and sending its results from the outlets. */
#ifndef PURE_DATA_FRAME_H
#define PURE_DATA_FRAME_H

#include "object.h"

void run_frame(struct object *object);

#endif
