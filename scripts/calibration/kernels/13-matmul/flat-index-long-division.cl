// Walks b by a flat 64-bit index and divides to find the place in a.
#ifndef TILE
#define TILE 16
#endif

kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    if (row >= m || col >= n)
        return;
    float sum = 0;
    for (ulong p = col; p < (ulong)k * n; p += n)
        sum += a[(ulong)row * k + p / n] * b[p];
    c[row * n + col] = sum;
}
