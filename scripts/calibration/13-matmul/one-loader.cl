// The first work-item loads both tiles.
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
        for (uint cell = 0; x == 0 && y == 0 && cell < TILE * TILE; cell++) {
            const uint i = cell / TILE;
            const uint j = cell % TILE;
            as[i][j] = row + i < m && first + j < k ? a[(row + i) * k + first + j] : 0;
            bs[i][j] = first + i < k && column + j < n ? b[(first + i) * n + column + j] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE; i++)
            sum += as[y][i] * bs[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
