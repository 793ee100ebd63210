// Only the diagonal work-items work; each moves a row through a private array.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    if (x != y || by + y >= height)
        return;
    float row[TILE];
    uint w = min((uint)TILE, width - bx);
    for (uint c = 0; c < w; c++)
        row[c] = in[(by + y) * width + bx + c];
    while (w--)
        out[(bx + w) * height + by + y] = row[w];
}
