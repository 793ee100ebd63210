// A quarter of the group moves blocks of 2 x 2 with no tile.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    uint id = y * TILE + x;
    if (id >= TILE * TILE / 4)
        return;
    uint c = bx + id / (TILE / 2) * 2, r = by + id % (TILE / 2) * 2;
    if (c + 1 < width && r + 1 < height) {
        float2 p = vload2(0, in + r * width + c), q = vload2(0, in + (r + 1) * width + c);
        vstore2((float2)(p.x, q.x), 0, out + c * height + r);
        vstore2((float2)(p.y, q.y), 0, out + (c + 1) * height + r);
    } else {
        for (uint u = c; u < min(c + 2, width); u++)
            for (uint v = r; v < min(r + 2, height); v++)
                out[u * height + v] = in[v * width + u];
    }
}
