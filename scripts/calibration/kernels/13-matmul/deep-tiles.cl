// Takes three tiles of k in each step.
#ifndef TILE
#define TILE 16
#endif

float get(global const float *p, uint r, uint c, uint rows, uint cols)
{
    return r < rows && c < cols ? p[r * cols + c] : 0.0f;
}

kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    local float ta[TILE][3 * TILE], tb[3 * TILE][TILE];
    float sum = 0;
    for (uint s = 0; s < k; s += 3 * TILE) {
        for (uint q = 0; q < 3 * TILE; q += TILE) {
            ta[y][q + x] = get(a, row, s + q + x, m, k);
            tb[q + y][x] = get(b, s + q + y, col, k, n);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < 3 * TILE; j++)
            sum = fma(ta[y][j], tb[j][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
