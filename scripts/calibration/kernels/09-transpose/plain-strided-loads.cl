// No tile; loads are strided.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (bx + ly < width && by + lx < height)
        out[(bx + ly) * height + by + lx] = in[(by + lx) * width + bx + ly];
}
