/* Numbers that look random and repeat exactly. */

/* Melissa O'Neill's PCG output function, applied to one step of its generator. */
uint scramble(uint number)
{
    const uint state = number * 747796405u + 2891336453u;
    const uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

/* From 0 up to 1. */
float random_at(int2 cell, uint seed)
{
    return (scramble(cell.x + scramble(cell.y + scramble(seed))) >> 8) * 0x1p-24f;
}
