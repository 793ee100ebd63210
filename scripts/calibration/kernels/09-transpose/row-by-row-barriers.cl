// Loads one row at a time with a barrier after each.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][TILE + 1];
    for (uint y = 0; y < TILE; y++) {
        if (ly == y)
            if (bx + lx < width && by + ly < height)
                t[ly][lx] = in[(by + ly) * width + bx + lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (bx + ly < width && by + lx < height)
        out[(bx + ly) * height + by + lx] = t[lx][ly];
}
