// Turns the tile in log2(TILE) rounds of block swaps.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][TILE];
    t[y][x] = 0;
    if (bx + x < width && by + y < height)
        t[y][x] = in[(by + y) * width + bx + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = TILE / 2; s; s >>= 1) {
        if ((x & s) && !(y & s)) {
            float v = t[y][x];
            t[y][x] = t[y ^ s][x ^ s];
            t[y ^ s][x ^ s] = v;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (bx + y < width && by + x < height)
        out[(bx + y) * height + by + x] = t[y][x];
}
