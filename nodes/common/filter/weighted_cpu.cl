/* The sums of weighted.cl for a CPU. Its compiler does not join work-items into vectors, so these
 * take four cells as one. */

/* A CPU's tile has its cells in order. */
void weigh_quad_at_once(Image rows, local const float4 *first, local const float *weights,
                        int reach)
{
    float16 sums = 0;
    float total = 0;
    for (int tap = -reach; tap <= reach; tap++) {
        sums = fma(vload16(0, (local const float *)(first + tap)), (float16)(weights[tap]), sums);
        total += weights[tap];
    }
    const int x = cell_column();
    if (rows.format == FORMAT_RGBA16 && x + 4 <= rows.width) {
        const uint16 levels =
            as_uint16(fma(sums, (float16)(65535 / total), (float16)(WHOLE))) & 65535u;
        global ushort8 *pairs = ROW(ushort8, rows, get_global_id(1)) + x / 2;
        pairs[0] = CONVERT(ushort8, levels.lo);
        pairs[1] = CONVERT(ushort8, levels.hi);
        return;
    }
    const float4 cells[4] = {sums.lo.lo, sums.lo.hi, sums.hi.lo, sums.hi.hi};
    write_cells(rows, cells, 1 / total);
}

/* In levels where the rows have them, which saves scaling each one. */
float16 read_four(Image rows, int x, int line)
{
    const float top = fmax(top_level(rows.format), 1);
    if (line < 0)
        return (float16)(ZERO_CELL, ZERO_CELL, ZERO_CELL, ZERO_CELL) * top;
    if (rows.format == FORMAT_RGBA16 && x + 4 <= rows.width)
        return CONVERT(float16, vload16(x / 4, ROW(ushort, rows, line)));
    const Quad quad = read_pixels(rows, x, line, 4);
    return (float16)(quad.at[0], quad.at[1], quad.at[2], quad.at[3]) * top;
}

/* Four colour pixels side by side, in two rows from that of `lines` on. */
void weigh_two_quads(Quad *quads, Image rows, int x, local const int *lines,
                     local const float *weights, int reach)
{
    float16 upper = read_four(rows, x, lines[-reach]), sums[2] = {0};
    float total = 0;
    for (int tap = -reach; tap <= reach; tap++) {
        const float16 lower = read_four(rows, x, lines[tap + 1]);
        sums[0] = fma(upper, (float16)(weights[tap]), sums[0]);
        sums[1] = fma(lower, (float16)(weights[tap]), sums[1]);
        total += weights[tap];
        upper = lower;
    }
    FOR_RUN (row, 2) {
        const float16 mean = sums[row] * (1 / (total * fmax(top_level(rows.format), 1)));
        const Quad quad = {{mean.lo.lo, mean.lo.hi, mean.hi.lo, mean.hi.hi}};
        quads[row] = quad;
        unpremultiply_all(quads[row].at, 4, WEIGHTING);
    }
}
