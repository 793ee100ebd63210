// A quarter of the group stores four values each.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][TILE + 1];
    if (bx + x < width && by + y < height)
        t[y][x] = in[(by + y) * width + bx + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint id = y * TILE + x, r = id / (TILE / 4), c = id % (TILE / 4) * 4;
    if (r >= TILE || bx + r >= width)
        return;
    if (by + c + 4 <= height)
        vstore4((float4)(t[c][r], t[c + 1][r], t[c + 2][r], t[c + 3][r]), 0,
                out + (bx + r) * height + by + c);
    else
        for (; by + c < height; c++)
            out[(bx + r) * height + by + c] = t[c][r];
}
