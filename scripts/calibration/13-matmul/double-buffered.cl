// Two pairs of tiles take turns, so each step needs one barrier.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    local float as[2][TILE][TILE];
    local float bs[2][TILE][TILE];
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    float sum = 0;
    for (uint first = 0, turn = 0; first < k; first += TILE, turn ^= 1) {
        as[turn][y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        bs[turn][y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < TILE; i++)
            sum += as[turn][y][i] * bs[turn][i][x];
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
