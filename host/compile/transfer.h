/* Moves data between the device and the host for CPU passes, only where a reader needs it. */
#ifndef COMPILE_TRANSFER_H
#define COMPILE_TRANSFER_H

#include "compile/compiler.h"

void insert_transfers(struct compiler *compiler);

#endif
