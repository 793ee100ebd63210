// No tile; stores are strided.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (bx + lx < width && by + ly < height)
        out[(bx + lx) * height + by + ly] = in[(by + ly) * width + bx + lx];
}
