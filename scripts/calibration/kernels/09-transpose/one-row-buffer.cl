// Passes the tile through a buffer of a single row.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float row[TILE];
    float v = 0;
    for (uint r = 0; r < TILE; r++) {
        if (y == r)
            if (bx + x < width && by + y < height)
                row[x] = in[(by + y) * width + bx + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (x == r && bx + y < width && by + r < height)
            v = row[y];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (bx + y < width && by + x < height)
        out[(bx + y) * height + by + x] = v;
}
