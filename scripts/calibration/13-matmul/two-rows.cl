// Tiles, and each work-item makes two elements of a column. Half of the groups do nothing.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    local float as[2 * TILE][TILE];
    local float bs[TILE][TILE];
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    const uint column = get_global_id(0);
    const uint row = get_group_id(1) * 2 * TILE + y;
    const uint lower = row + TILE;
    if (row - y >= m)
        return;
    float2 sums = 0;
    for (uint first = 0; first < k; first += TILE) {
        as[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        as[y + TILE][x] = lower < m && first + x < k ? a[lower * k + first + x] : 0;
        bs[y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE; i++)
            sums += (float2)(as[y][i], as[y + TILE][i]) * bs[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sums.x;
    if (lower < m && column < n)
        c[lower * n + column] = sums.y;
}
