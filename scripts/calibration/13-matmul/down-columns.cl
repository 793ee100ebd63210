// No tiles, and neighbouring work-items take neighbouring rows.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    const uint column = get_group_id(0) * TILE + get_local_id(1);
    const uint row = get_group_id(1) * TILE + get_local_id(0);
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (uint i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}
