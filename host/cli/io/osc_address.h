/* Where OSC goes to and comes from, as the command line spells it. */
#ifndef CLI_IO_OSC_ADDRESS_H
#define CLI_IO_OSC_ADDRESS_H

#include "base/text.h"

bool is_osc_url(const char *name);
/* Reads HOST:PORT, PORT or HOST, and leaves what is missing as it was. False if there is then no
 * port from 1 to 65535. */
bool split_place(struct arena *arena, const char *place, const char **host, const char **port);

#endif
