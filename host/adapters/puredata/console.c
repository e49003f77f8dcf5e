#include "console.h"

#include <stdio.h>
#include <string.h>

void tell(const struct object *object, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        pd_error(object, "[pinhole] %.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void tell_diagnostic(void *object, const ph_diagnostic *diagnostic)
{
    tell(object, diagnostic->message);
}

bool complain(struct object *object, const char *text)
{
    char start[MAXPDSTRING];
    const size_t used = strlen(object->complaints);
    const size_t at = used + sizeof(start) <= sizeof(object->complaints) ? used : 0;
    snprintf(start, sizeof(start), "%s\n", text);
    if (!strstr(object->complaints, start)) {
        tell(object, text);
        snprintf(object->complaints + at, sizeof(start), "%s", start);
    }
    object->has_complained = true;
    return false;
}

bool graph_ok(struct object *object, ph_status status)
{
    return status >= PH_OK || complain(object, ph_error());
}

bool interop_ok(struct object *object, int32_t status)
{
    return status == 0 || complain(object, ph_interop_error());
}
