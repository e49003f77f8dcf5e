#include "formula/operations.h"

#include <math.h>

#define ON_HOST(name, result)                                                                      \
    static double host_##name(double a, double b, double c)                                        \
    {                                                                                              \
        (void)b, (void)c;                                                                          \
        return (result);                                                                           \
    }

/* As scramble() in kernels/random.cl. */
static uint32_t scramble(uint32_t number)
{
    const uint32_t state = number * 747796405U + 2891336453U;
    const uint32_t word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737U;
    return (word >> 22) ^ word;
}

static double hash(double number, double seed)
{
    return scramble((uint32_t)(int64_t)fmod(number, 0x1p32) +
                    scramble((uint32_t)(int64_t)fmod(seed, 0x1p32))) >>
           8;
}

ON_HOST(add, a + b)
ON_HOST(subtract, a - b)
ON_HOST(multiply, (a) * (b))
ON_HOST(divide, b != 0 ? a / b : 0)
ON_HOST(less, a < b)
ON_HOST(at_most, a <= b)
ON_HOST(more, a > b)
ON_HOST(at_least, a >= b)
ON_HOST(equal, a == b)
ON_HOST(unequal, a != b)
ON_HOST(both, a != 0 && b != 0)
ON_HOST(either, a != 0 || b != 0)
ON_HOST(choose, a != 0 ? b : c)
ON_HOST(same, a)
ON_HOST(hash, hash(a, b))
ON_HOST(min, fmin(a, b))
ON_HOST(max, fmax(a, b))
ON_HOST(fmod, fmod(a, b))
ON_HOST(pow, pow(a, b))
ON_HOST(atan2, atan2(a, b))
ON_HOST(abs, fabs(a))
ON_HOST(floor, floor(a))
ON_HOST(ceil, ceil(a))
ON_HOST(round, round(a))
ON_HOST(trunc, trunc(a))
ON_HOST(sqrt, sqrt(a))
ON_HOST(exp, exp(a))
ON_HOST(log, log(a))
ON_HOST(log2, log2(a))
ON_HOST(log10, log10(a))
ON_HOST(sin, sin(a))
ON_HOST(cos, cos(a))
ON_HOST(tan, tan(a))
ON_HOST(asin, asin(a))
ON_HOST(acos, acos(a))
ON_HOST(atan, atan(a))
ON_HOST(tanh, tanh(a))

/* Those that begin with ph_ are in kernels/host/formula.cl. */
const struct operation operations[] = {
    {"+", 2, host_add, "%s + %s", "add_sat(%s, %s)", false},
    {"-", 2, host_subtract, "%s - %s", "sub_sat(%s, %s)", false},
    {"*", 2, host_multiply, .on_device = "%s * %s"},
    {"/", 2, host_divide, .on_device = "ph_divide(%s, %s)"},
    {"<", 2, host_less, "%s < %s", "%s < %s", true},
    {"<=", 2, host_at_most, "%s <= %s", "%s <= %s", true},
    {">", 2, host_more, "%s > %s", "%s > %s", true},
    {">=", 2, host_at_least, "%s >= %s", "%s >= %s", true},
    {"==", 2, host_equal, "%s == %s", "%s == %s", true},
    {"!=", 2, host_unequal, "%s != %s", "%s != %s", true},
    {"&&", 2, host_both, .on_device = "%s != 0 && %s != 0", .gives_whole = true},
    {"||", 2, host_either, .on_device = "%s != 0 || %s != 0", .gives_whole = true},
    {"?", 3, host_choose, "%s != 0 ? %s : %s", "%s != 0 ? %s : %s", false},
    {"_hash", 2, host_hash, "ph_hash(%s, %s)", "ph_hash(%s, %s)", true},
    {"int", 1, host_round, "convert_int_sat(round(%s))", "%s", true},
    {"float", 1, host_same, .on_device = "%s"},
    {"min", 2, host_min, "fmin(%s, %s)", "min(%s, %s)", false},
    {"max", 2, host_max, "fmax(%s, %s)", "max(%s, %s)", false},
    {"fmod", 2, host_fmod, "fmod(%s, %s)", "ph_remainder(%s, %s)", false},
    {"abs", 1, host_abs, "fabs(%s)", "convert_int_sat(abs(%s))", false},
    {"floor", 1, host_floor, "floor(%s)", "%s", false},
    {"ceil", 1, host_ceil, "ceil(%s)", "%s", false},
    {"round", 1, host_round, "round(%s)", "%s", false},
    {"trunc", 1, host_trunc, "trunc(%s)", "%s", false},
    {"sqrt", 1, host_sqrt, .on_device = "ph_root(%s)"},
    {"pow", 2, host_pow, .on_device = "pow(%s, %s)"},
    {"atan2", 2, host_atan2, .on_device = "atan2(%s, %s)"},
    {"exp", 1, host_exp, .on_device = "exp(%s)"},
    {"log", 1, host_log, .on_device = "log(%s)"},
    {"log2", 1, host_log2, .on_device = "log2(%s)"},
    {"log10", 1, host_log10, .on_device = "log10(%s)"},
    {"sin", 1, host_sin, .on_device = "sin(%s)"},
    {"cos", 1, host_cos, .on_device = "cos(%s)"},
    {"tan", 1, host_tan, .on_device = "tan(%s)"},
    {"asin", 1, host_asin, .on_device = "asin(%s)"},
    {"acos", 1, host_acos, .on_device = "acos(%s)"},
    {"atan", 1, host_atan, .on_device = "atan(%s)"},
    {"tanh", 1, host_tanh, .on_device = "tanh(%s)"},
    {0},
};
