// A tile of 32, whose columns each lie in one bank.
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
    if (left + ly < width && top + lx < height)
        out[(left + ly) * height + top + lx] = tile[lx][ly];
}
