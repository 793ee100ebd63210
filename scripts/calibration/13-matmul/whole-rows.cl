// One work-item makes a whole row of c, and the others do nothing.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    const uint row = get_global_id(1);
    if (row >= m || get_global_id(0) != 0)
        return;
    for (uint column = 0; column < n; column++) {
        float sum = 0;
        for (uint i = 0; i < k; i++)
            sum += a[row * k + i] * b[i * n + column];
        c[row * n + column] = sum;
    }
}
