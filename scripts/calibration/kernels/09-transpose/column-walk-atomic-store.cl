// Both sides are strided, through a tile, and stores are atomic exchanges.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][32];
    if (bx + y < width && by + x < height)
        t[x][y] = in[(by + x) * width + bx + y];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (bx + x < width && by + y < height)
        atomic_xchg(out + (bx + x) * height + by + y, t[y][x]);
}
