// No tiles; accumulates in c.
#ifndef TILE
#define TILE 16
#endif
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    float s = 0;
    if (by + y < m && bx + x < n) {
        c[(by + y) * n + bx + x] = 0;
        for (uint j = 0; j < k; j++)
            c[(by + y) * n + bx + x] += a[(by + y) * k + j] * b[j * n + bx + x];
    }
}
