// One work-item in each row moves the row.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (lx == 0)
        for (uint x = 0; x < TILE; x++)
            if (bx + x < width && by + ly < height)
                out[(bx + x) * height + by + ly] = in[(by + ly) * width + bx + x];
}
