#include "formula/definitions.h"

/* Those that begin with _ only serve the others. */
static const struct definition definitions[] = {
    {"mod", {"x", "y"}, "_wrap(fmod(x, y), y)"},
    {"_wrap", {"r", "y"}, "r == 0 || (r < 0) == (y < 0) ? r : r + y == y ? 0 : r + y"},
    {"fract", {"x"}, "mod(x, 1)"},
    {"fabs", {"x"}, "abs(x)"},
    {"sign", {"x"}, "(x > 0) - (x < 0)"},
    {"step", {"edge", "x"}, "x >= edge"},
    {"clamp", {"x", "low", "high"}, "min(max(x, low), high)"},
    {"mix", {"a", "b", "t"}, "t == 1 ? b : a + (b - a) * t"},
    {"smoothstep", {"a", "b", "x"}, "a == b ? x >= a : _ease(clamp((x - a) / (b - a), 0, 1))"},
    {"_ease", {"t"}, "t * t * (3 - 2 * t)"},
    {"radians", {"angle"}, "angle * (pi / 180)"},
    {"degrees", {"angle"}, "angle * (180 / pi)"},
    {"hypot", {"x", "y"}, "sqrt(x * x + y * y)"},
    {"dot", {"a", "b"}, "sum(a * b)"},
    {"length", {"v"}, "sqrt(dot(v, v))"},
    {"distance", {"a", "b"}, "length(a - b)"},
    {"normalize", {"v"}, "v / length(v)"},
    {"any", {"v"}, "sum(v != 0) > 0"},
    {"all", {"v"}, "sum(v == 0) == 0"},
    {"inside", {"point", "box"}, "all(point >= box.xy && point < box.xy + box.zw)"},
    {"luminance", {"c"}, "0.299 * c.r + 0.587 * c.g + 0.114 * c.b"},
    {"random", {"n", "seed"}, "_hash(int(n), int(seed)) / 16777216"},
    {"transpose", {"m"}, "mat3(m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8])"},
    {"determinant", {"m"}, "dot(vec3(m[0], m[1], m[2]), _cofactors(m).xyz)"},
    {"inverse", {"m"}, "transpose(_cofactors(m)) / determinant(m)"},
    {"_cofactors",
     {"m"},
     "mat3(m[4] * m[8] - m[5] * m[7], m[5] * m[6] - m[3] * m[8], m[3] * m[7] - m[4] * m[6],"
     "     m[2] * m[7] - m[1] * m[8], m[0] * m[8] - m[2] * m[6], m[1] * m[6] - m[0] * m[7],"
     "     m[1] * m[5] - m[2] * m[4], m[2] * m[3] - m[0] * m[5], m[0] * m[4] - m[1] * m[3])"},
};

const struct definition *definition_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(definitions); i++)
        if (same(definitions[i].name, name))
            return &definitions[i];
    return NULL;
}

void definitions_offer(struct guess *guess)
{
    for (int i = 0; i < COUNT_OF(definitions); i++)
        if (definitions[i].name[0] != '_')
            guess_consider(guess, definitions[i].name);
}
