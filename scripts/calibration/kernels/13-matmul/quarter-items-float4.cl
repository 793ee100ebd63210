// Every fourth work-item computes four columns from global memory, and adds into c.
#ifndef TILE
#define TILE 16
#endif

kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    if (x % 4 || row >= m || col >= n)
        return;
    global float *p = c + row * n + col;
    if (col + 4 <= n) {
        vstore4((float4)(0), 0, p);
        for (uint s = 0; s < k; s++)
            vstore4(vload4(0, p) + a[row * k + s] * vload4(0, b + s * n + col), 0, p);
    } else {
        for (; col < n; col++, p++) {
            *p = 0;
            for (uint s = 0; s < k; s++)
                *p += a[row * k + s] * b[s * n + col];
        }
    }
}
