// One work-item moves the whole square.
#ifndef TILE
#define TILE 16
#endif
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint lx = get_local_id(0), ly = get_local_id(1);
    size_t bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (lx == 0 && ly == 0)
        for (uint y = 0; y < TILE; y++)
            for (uint x = 0; x < TILE; x++)
                if (bx + x < width && by + y < height)
                    out[(bx + x) * height + by + y] = in[(by + y) * width + bx + x];
}
