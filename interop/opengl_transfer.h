/* Copying between a texture and rows `stride` bytes apart in the host's memory, whatever the
 * application's settings are. */
#ifndef INTEROP_OPENGL_TRANSFER_H
#define INTEROP_OPENGL_TRANSFER_H

#include "opengl_context.h"

void texture_download(const ph_opengl_texture *texture, void *pixels, size_t stride);
void texture_upload(const ph_opengl_texture *texture, const void *pixels, size_t stride);

#endif
