// The tiles are loaded down their columns.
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
        const uint a_row = row - y + x;
        const uint b_column = column - x + y;
        as[x][y] = a_row < m && first + y < k ? a[a_row * k + first + y] : 0;
        bs[x][y] = first + x < k && b_column < n ? b[(first + x) * n + b_column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE; i++)
            sum += as[y][i] * bs[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
