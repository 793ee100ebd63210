// Uses the permutation i * height mod (size - 1), in 64 bits.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (bx + x >= width || by + y >= height)
        return;
    ulong last = (ulong)width * height - 1, i = (ulong)(by + y) * width + bx + x;
    out[i == last ? last : i * height % last] = in[i];
}
