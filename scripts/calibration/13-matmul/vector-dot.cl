// No tiles, and four terms at a time with vload4 and dot.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    if (row >= m || column >= n)
        return;
    float sum = 0;
    uint i = 0;
    for (; i + 4 <= k; i += 4) {
        global const float *from = &b[i * n + column];
        sum +=
            dot(vload4(0, &a[row * k + i]), (float4)(from[0], from[n], from[2 * n], from[3 * n]));
    }
    for (; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}
