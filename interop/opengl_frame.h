/* Handing textures from OpenGL to OpenCL and back. Each of the two binary semaphores is signalled
 * and waited for in one call, so only a failure can put them out of step. */
#ifndef INTEROP_OPENGL_FRAME_H
#define INTEROP_OPENGL_FRAME_H

#include "opengl_context.h"

/* Whether it is OpenCL's, between ph_opengl_begin() and ph_opengl_end(). */
bool is_lent(const ph_opengl_texture *texture);

#endif
