// Keeps its sums in a volatile local tile that is indexed by columns.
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
    volatile local float ta[TILE][TILE], tb[TILE][TILE], tc[TILE][TILE];
    tc[x][y] = 0;
    float sum = 0;
    for (uint s = 0; s < k; s += TILE) {
        ta[x][y] = get(a, row, s + x, m, k);
        tb[x][y] = get(b, s + y, col, k, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = TILE; j--;)
            tc[x][y] += ta[j][y] * tb[x][j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sum = tc[x][y];
    if (row < m && col < n)
        c[row * n + col] = sum;
}
