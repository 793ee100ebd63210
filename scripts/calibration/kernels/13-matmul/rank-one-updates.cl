// Shares one column of a and one row of b at a time.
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
    local float ca[TILE], rb[TILE];
    float sum = 0;
    for (uint s = 0; s < k; s++) {
        if (x == 0)
            ca[y] = get(a, row, s, m, k);
        if (y == 0)
            rb[x] = get(b, s, col, k, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += ca[y] * rb[x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
