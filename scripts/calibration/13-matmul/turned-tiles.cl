// Both tiles are stored by columns, so a warp meets in few banks.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    local float as[TILE][TILE];
    local float bs[TILE][TILE];
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    float sum = 0;
    for (uint first = 0; first < k; first += TILE) {
        as[x][y] = row < m && first + x < k ? a[row * k + first + x] : 0;
        bs[x][y] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE; i++)
            sum += as[i][y] * bs[x][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
