// Fetches the next tiles into registers while it adds up these.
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
    local float ta[TILE][TILE], tb[TILE][TILE];
    float sum = 0, pa = get(a, row, x, m, k), pb = get(b, y, col, k, n);
    uint s = 0;
    do {
        ta[y][x] = pa;
        tb[y][x] = pb;
        barrier(CLK_LOCAL_MEM_FENCE);
        s += TILE;
        pa = get(a, row, s + x, m, k);
        pb = get(b, s + y, col, k, n);
        for (uint j = 0; j < TILE; j++)
            sum = mad(ta[y][j], tb[j][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (s < k);
    if (row < m && col < n)
        c[row * n + col] = sum;
}
