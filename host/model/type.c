#include "model/type.h"

#include <string.h>

#define FED "linked or fed"

static const struct traits {
    const char *name, *phrase, *form;
    int numbers;
    bool is_whole, is_data;
} all_traits[TYPE_COUNT] = {
    [PH_TYPE_NONE] = {NULL, "nothing", .form = FED},
    [PH_TYPE_BOOL] = {"bool", "a bool", "true or false", .numbers = 1, .is_whole = true},
    [PH_TYPE_BANG] = {"bang", "a bang", "true or false", .numbers = 1, .is_whole = true},
    [PH_TYPE_INT] = {"int", "an int", "a whole number", .numbers = 1, .is_whole = true},
    [PH_TYPE_FLOAT] = {"float", "a float", "a number", .numbers = 1},
    [PH_TYPE_VEC2] = {"vec2", "a vec2", "[x, y]", .numbers = 2},
    [PH_TYPE_VEC4] = {"vec4", "a vec4", "a list of four numbers", .numbers = 4},
    [PH_TYPE_COLOR] = {"color", "a color", "[red, green, blue, alpha] or \"#rrggbb\"",
                       .numbers = 4},
    [PH_TYPE_RECT] = {"rect", "a rect", "[x, y, width, height]", .numbers = 4},
    [PH_TYPE_MAT3] = {"mat3", "a mat3", "a list of nine numbers, by rows", .numbers = 9},
    [PH_TYPE_ENUM] = {"enum", "an enum", "the name of an option", .numbers = 1, .is_whole = true},
    [PH_TYPE_STRING] = {"string", "a string", "text", .numbers = 0},
    [PH_TYPE_IMAGE] = {"image", "an image", "linked, fed, or the path of a picture",
                       .is_data = true},
    [PH_TYPE_MATRIX] = {"matrix", "a matrix", FED, .is_data = true},
    [PH_TYPE_LIST] = {"list", "a list", "linked, fed, or records such as [[x, y], [x, y]]",
                      .is_data = true},
    [PH_TYPE_BYTES] = {NULL, "plain memory", FED, .is_data = true},
};

static const struct traits *traits_of(ph_type type)
{
    return &all_traits[type >= 0 && type < TYPE_COUNT ? type : PH_TYPE_NONE];
}

const char *type_name(ph_type type)
{
    return traits_of(type)->name;
}

ph_type type_named(const char *name)
{
    for (ph_type type = 0; type < TYPE_COUNT; type++)
        if (type_name(type) && strcmp(type_name(type), name) == 0)
            return type;
    return PH_TYPE_NONE;
}

const char *type_phrase(ph_type type)
{
    return traits_of(type)->phrase;
}

const char *type_form(ph_type type)
{
    return traits_of(type)->form;
}

int type_numbers(ph_type type)
{
    return traits_of(type)->numbers;
}

bool type_is_data(ph_type type)
{
    return traits_of(type)->is_data;
}

bool type_is_whole(ph_type type)
{
    return traits_of(type)->is_whole;
}

bool type_is_switch(ph_type type)
{
    return type == PH_TYPE_BOOL || type == PH_TYPE_BANG;
}

bool type_has_text(ph_type type)
{
    return type == PH_TYPE_STRING || type == PH_TYPE_IMAGE || type == PH_TYPE_LIST;
}

bool type_widens(ph_type from, ph_type to)
{
    const bool from_switch = type_is_switch(from);
    const bool from_number = from == PH_TYPE_INT || from == PH_TYPE_FLOAT;
    switch (to) {
    case PH_TYPE_BOOL:
    case PH_TYPE_BANG: return from_switch;
    case PH_TYPE_INT: return type_is_whole(from);
    case PH_TYPE_ENUM: return from == to || from == PH_TYPE_INT;
    case PH_TYPE_FLOAT: return from_switch || from_number;
    case PH_TYPE_VEC2: return from == to || from_number;
    case PH_TYPE_VEC4: return type_numbers(from) == 4 || from_number;
    case PH_TYPE_COLOR:
    case PH_TYPE_RECT: return from == to || from == PH_TYPE_VEC4;
    default: return from == to;
    }
}

bool type_converts(ph_type from, ph_type to)
{
    const bool from_number = type_numbers(from) == 1 || from == PH_TYPE_COLOR;
    const bool fills = to == PH_TYPE_VEC2 || to == PH_TYPE_VEC4 || to == PH_TYPE_COLOR;
    return type_widens(from, to) || (from_number && type_numbers(to) == 1) ||
           (type_numbers(from) == 1 && fills);
}
