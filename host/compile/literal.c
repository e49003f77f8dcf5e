#include "compile/literal.h"

#include "model/format.h"
#include "model/type.h"

#include <math.h>

const char *format_macro(struct arena *arena, ph_format format)
{
    return upper_case(arena, arena_format(arena, "format_%s", format_name(format)));
}

static const char *float_literal(struct arena *arena, double number)
{
    if (number == floor(number) && fabs(number) < 1e7)
        return arena_format(arena, "%d.0f", (int)number);
    int exponent = 0;
    const double fraction = frexpf((float)number, &exponent);
    return arena_format(arena, "%s0x%xp%df", fraction < 0 ? "-" : "",
                        (unsigned)ldexp(fabs(fraction), 24), exponent - 24);
}

const char *literal(struct arena *arena, ph_type type, const double *numbers)
{
    const int count = type_numbers(type);
    if (type_is_whole(type))
        return arena_format(arena, "(%d)", (int)numbers[0]);
    struct text text = {.arena = arena};
    text_add(&text, "%s(",
             count == 9   ? "mat3"
             : count == 4 ? "(float4)"
             : count == 2 ? "(float2)"
                          : "");
    for (int i = 0; i < count; i++)
        text_add(&text, "%s%s", i ? ", " : "", float_literal(arena, numbers[i]));
    text_add(&text, ")");
    return text.data;
}

const char *bound_literal(struct arena *arena, ph_type type, double bound)
{
    if (type_is_whole(type))
        return literal(arena, type, &(double){fmin(fmax(bound, -INT32_MAX), INT32_MAX)});
    return isinf((float)bound) ? (bound < 0 ? "-INFINITY" : "INFINITY")
                               : float_literal(arena, bound);
}

const char *stored_type(ph_type type)
{
    const int numbers = type_numbers(type);
    return type_is_whole(type) ? "int"
           : numbers == 1      ? "float"
           : numbers == 2      ? "float2"
           : numbers == 4      ? "float4"
                               : "Mat3";
}
