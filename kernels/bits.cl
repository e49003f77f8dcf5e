/* The set bits of a word. */

/* -1 if there is none. */
int lowest_bit(uint word)
{
    return 31 - clz(word & -word);
}

/* Goes through the set bits of `word`, from the lowest. */
#define FOR_BITS(bit, word)                                                                        \
    for (uint bit##_left = (word), bit; bit = lowest_bit(bit##_left), bit##_left;                  \
         bit##_left &= bit##_left - 1)
