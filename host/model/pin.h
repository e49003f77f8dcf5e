/* A pin as a manifest or a graph describes it, and the values that pins hold. */
#ifndef MODEL_PIN_H
#define MODEL_PIN_H

#include "base/json.h"

#include <pinhole/pinhole.h>

/* What a change of the pin costs. */
enum role {
    ROLE_VALUE,   /* nothing: kernels are handed it */
    ROLE_SHAPE,   /* a new plan */
    ROLE_VARIANT, /* a new plan with another program */
};

struct value {
    double numbers[PH_MAX_NUMBERS];
    const char *text; /* of a string */
};

struct pin {
    const char *name;
    const char *help;
    ph_type type;
    enum role role;
    struct value initial; /* for an image, the colour that it has when unlinked */
    double min, max;
    double slider_min, slider_max;
    string_list options;
    const cJSON *json;

    bool optional;
    bool delayed; /* the node sees the previous frame's image */
    ph_format *formats;
    int format_count;
    const char *record;
    string_list fields; /* a list input takes any record that has these */

    /* The inputs that an output takes its shape from, or whose size an input must have. */
    string_list like;
    const char *format;
    const char *size;
    const char *capacity_pin;
    int capacity;
};

typedef LIST(const struct pin) pin_list;

enum pin_place { NODE_INPUT, NODE_OUTPUT, GRAPH_INPUT };

/* `json` is a member whose key is the pin's name. Gives NULL and errors if it is wrong. */
struct pin *pin_parse(struct arena *arena, const cJSON *json, enum pin_place place,
                      const char *where);
const struct pin *pin_find(const pin_list *pins, const char *name);

const char *type_name(ph_type type);
ph_type type_named(const char *name);
/* With its article: "an image". */
const char *type_phrase(ph_type type);
int type_numbers(ph_type type);
/* An image, matrix or list, as opposed to a value. */
bool type_is_data(ph_type type);
/* Stored on the device as an int, not as floats. */
bool type_is_whole(ph_type type);
bool type_converts(ph_type from, ph_type to);

/* Each returns false and an error that starts with `where` if the pin cannot have the value. */
bool value_from_numbers(const struct pin *pin, const double *numbers, int count,
                        struct value *value, const char *where);
bool value_from_json(struct arena *arena, const struct pin *pin, const cJSON *json,
                     struct value *value, const char *where);
bool value_check_range(ph_type type, const struct value *value, double min, double max,
                       const char *where);

/* What someone typed as JSON: itself if it is that, else a string. The arena owns it. */
cJSON *value_text_to_json(struct arena *arena, const char *text, bool is_word);
/* A new tree. */
cJSON *value_to_json(const struct pin *pin, const struct value *value);
struct value value_convert(const struct value *value, ph_type from, ph_type to);

/* As the device holds it: an int or floats. */
int value_bytes(ph_type type);
void value_pack(ph_type type, const double *numbers, void *bytes);
void value_unpack(ph_type type, const void *bytes, double *numbers);

#endif
