// The first work-item writes the whole tile out.
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    local float tile[TILE][TILE];
    const uint lx = get_local_id(0);
    const uint ly = get_local_id(1);
    const uint left = get_group_id(0) * TILE;
    const uint top = get_group_id(1) * TILE;
    if (left + lx < width && top + ly < height)
        tile[ly][lx] = in[(top + ly) * width + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lx != 0 || ly != 0)
        return;
    for (uint x = 0; x < TILE && left + x < width; x++)
        for (uint y = 0; y < TILE && top + y < height; y++)
            out[(left + x) * height + top + y] = tile[y][x];
}
