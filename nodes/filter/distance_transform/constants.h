/* What node.c and kernel.cl agree on. */

enum {
    BAND = 32, /* rows, one for each bit of a word */
    ANCHOR_SPACING = 16,
};
