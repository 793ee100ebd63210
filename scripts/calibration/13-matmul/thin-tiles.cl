// The group shares one column of a and one row of b at a time.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    local float as[TILE];
    local float bs[TILE];
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    float sum = 0;
    for (uint i = 0; i < k; i++) {
        if (x == 0)
            as[y] = row < m ? a[row * k + i] : 0;
        if (y == 0)
            bs[x] = column < n ? b[i * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += as[y] * bs[x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
