// Loads from clamped places and turns the tile on the way in; two cells of padding.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float t[TILE][TILE + 2];
    t[x][y] = in[min(by + y, height - 1) * width + min(bx + x, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (bx + y < width && by + x < height)
        out[(bx + y) * height + by + x] = t[y][x];
}
