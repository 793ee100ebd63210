// No tiles, and the sum is kept in the output.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    if (row >= m || column >= n)
        return;
    c[row * n + column] = 0;
    for (uint i = 0; i < k; i++)
        c[row * n + column] += a[row * k + i] * b[i * n + column];
}
