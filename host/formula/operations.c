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
    {"+", 2, false, host_add, "%s + %s", "add_sat(%s, %s)"},
    {"-", 2, false, host_subtract, "%s - %s", "sub_sat(%s, %s)"},
    {"*", 2, false, host_multiply, "%s * %s", NULL},
    {"/", 2, false, host_divide, "ph_divide(%s, %s)", NULL},
    {"<", 2, true, host_less, "%s < %s", "%s < %s"},
    {"<=", 2, true, host_at_most, "%s <= %s", "%s <= %s"},
    {">", 2, true, host_more, "%s > %s", "%s > %s"},
    {">=", 2, true, host_at_least, "%s >= %s", "%s >= %s"},
    {"==", 2, true, host_equal, "%s == %s", "%s == %s"},
    {"!=", 2, true, host_unequal, "%s != %s", "%s != %s"},
    {"&&", 2, true, host_both, "%s != 0 && %s != 0", NULL},
    {"||", 2, true, host_either, "%s != 0 || %s != 0", NULL},
    {"?", 3, false, host_choose, "%s != 0 ? %s : %s", "%s != 0 ? %s : %s"},
    {"_hash", 2, true, host_hash, "ph_hash(%s, %s)", "ph_hash(%s, %s)"},
    {"int", 1, true, host_round, "convert_int_sat(round(%s))", "%s"},
    {"float", 1, false, host_same, "%s", NULL},
    {"min", 2, false, host_min, "fmin(%s, %s)", "min(%s, %s)"},
    {"max", 2, false, host_max, "fmax(%s, %s)", "max(%s, %s)"},
    {"fmod", 2, false, host_fmod, "fmod(%s, %s)", "ph_remainder(%s, %s)"},
    {"abs", 1, false, host_abs, "fabs(%s)", "convert_int_sat(abs(%s))"},
    {"floor", 1, false, host_floor, "floor(%s)", "%s"},
    {"ceil", 1, false, host_ceil, "ceil(%s)", "%s"},
    {"round", 1, false, host_round, "round(%s)", "%s"},
    {"trunc", 1, false, host_trunc, "trunc(%s)", "%s"},
    {"sqrt", 1, false, host_sqrt, "ph_root(%s)", NULL},
    {"pow", 2, false, host_pow, "pow(%s, %s)", NULL},
    {"atan2", 2, false, host_atan2, "atan2(%s, %s)", NULL},
    {"exp", 1, false, host_exp, "exp(%s)", NULL},
    {"log", 1, false, host_log, "log(%s)", NULL},
    {"log2", 1, false, host_log2, "log2(%s)", NULL},
    {"log10", 1, false, host_log10, "log10(%s)", NULL},
    {"sin", 1, false, host_sin, "sin(%s)", NULL},
    {"cos", 1, false, host_cos, "cos(%s)", NULL},
    {"tan", 1, false, host_tan, "tan(%s)", NULL},
    {"asin", 1, false, host_asin, "asin(%s)", NULL},
    {"acos", 1, false, host_acos, "acos(%s)", NULL},
    {"atan", 1, false, host_atan, "atan(%s)", NULL},
    {"tanh", 1, false, host_tanh, "tanh(%s)", NULL},
    {0},
};
