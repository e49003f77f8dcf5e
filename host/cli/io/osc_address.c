#include "cli/io/osc_address.h"

#include <stdlib.h>

bool is_osc_url(const char *name)
{
    return starts_with(name, "osc://") || starts_with(name, "tuio://");
}

bool split_place(struct arena *arena, const char *place, const char **host, const char **port)
{
    const char *colon = strrchr(place, ':');
    char *end = NULL;
    if (colon && colon > place)
        *host = arena_string(arena, place, colon - place);
    if (colon || !place[strspn(place, DIGITS)])
        *port = colon ? colon + 1 : place;
    else
        *host = place;
    const long number = *port ? strtol(*port, &end, 10) : 0;
    return number > 0 && number <= UINT16_MAX && !*end;
}
