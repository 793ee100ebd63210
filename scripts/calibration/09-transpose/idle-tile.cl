// Each work-item takes back the cell that it stored, so the writes stay strided.
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    local float tile[TILE][TILE];
    const uint lx = get_local_id(0);
    const uint ly = get_local_id(1);
    const uint left = get_group_id(0) * TILE;
    const uint top = get_group_id(1) * TILE;
    const bool inside = left + lx < width && top + ly < height;
    if (inside)
        tile[ly][lx] = in[(top + ly) * width + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (inside)
        out[(left + lx) * height + top + ly] = tile[ly][lx];
}
