// No tiles; neighbours walk down a column.
#ifndef TILE
#define TILE 16
#endif
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    float s = 0;
    if (by + x < m && bx + y < n) {
        for (uint j = 0; j < k; j++)
            s += a[(by + x) * k + j] * b[j * n + bx + y];
        c[(by + x) * n + bx + y] = s;
    }
}
