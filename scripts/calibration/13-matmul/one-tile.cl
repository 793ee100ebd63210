// Only a has a tile, and b is read from global memory.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    local float as[TILE][TILE];
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    float sum = 0;
    for (uint first = 0; first < k; first += TILE) {
        as[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE && first + i < k && column < n; i++)
            sum += as[y][i] * b[(first + i) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
