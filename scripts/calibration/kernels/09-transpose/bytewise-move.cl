// Moves each float with a home-made volatile memcpy.
#ifndef TILE
#define TILE 16
#endif

void move(volatile global uchar *to, volatile global const uchar *from, uint bytes)
{
    while (bytes--)
        *to++ = *from++;
}

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (bx + x < width && by + y < height)
        move((global uchar *)(out + (bx + x) * height + by + y),
             (global const uchar *)(in + (by + y) * width + bx + x), sizeof(float));
}
