// Spreads banks with an XOR.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][TILE];
    if (bx + lx < width && by + ly < height)
        t[ly][lx ^ ly] = in[(by + ly) * width + bx + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (bx + ly < width && by + lx < height)
        out[(bx + ly) * height + by + lx] = t[lx][lx ^ ly];
}
