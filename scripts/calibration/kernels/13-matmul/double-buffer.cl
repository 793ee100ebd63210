// Two sets of tiles, one barrier a step.
#ifndef TILE
#define TILE 16
#endif
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    float s = 0;
    local float A[2][TILE][TILE], B[2][TILE][TILE];
    uint p = 0;
    for (uint t = 0; t < k; t += TILE) {
        A[p][y][x] = by + y < m && t + x < k ? a[(by + y) * k + t + x] : 0;
        B[p][y][x] = t + y < k && bx + x < n ? b[(t + y) * n + bx + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < TILE; j++)
            s += A[p][y][j] * B[p][j][x];
        p ^= 1;
    }
    if (by + y < m && bx + x < n)
        c[(by + y) * n + bx + x] = s;
}
