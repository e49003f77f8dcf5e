/* What the files that speak OpenGL share. */
#ifndef FAULTS_OPENGL_H
#define FAULTS_OPENGL_H

#include "faults.h"

#include <pinhole/opengl.h>

#define GL_GLEXT_PROTOTYPES /* only for their types */
#include <GL/gl.h>
#include <GL/glext.h>

/* ---- opengl.c and egl.c -------------------------------------------------------------------- */

ph_opengl_function load_faulty_opengl(const char *name);
/* The first call makes a real context current, or else ends the program with NO_EGL. */
ph_opengl_function load_real_opengl(const char *name);

enum { NO_EGL = 77 };

/* ---- bridge.c: a scenario's steps ---------------------------------------------------------- */

bool bridge_open(const ph_opengl_desc *desc);
bool bridge_frame(void);
void bridge_close(void);
/* Has the library make what it keeps until the process ends, so that all runs are alike. */
void bridge_warm_up(const ph_opengl_desc *desc);

#endif
