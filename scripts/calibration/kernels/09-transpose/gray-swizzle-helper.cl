// A flat tile whose columns are swizzled by the Gray code of the row.
#ifndef TILE
#define TILE 16
#endif

uint cell(uint r, uint c)
{
    return r * TILE + (c ^ r ^ (r >> 1));
}

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE * TILE];
    if (bx + x < width && by + y < height)
        t[cell(y, x)] = in[(by + y) * width + bx + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (bx + y < width && by + x < height)
        out[(bx + y) * height + by + x] = t[cell(x, y)];
}
