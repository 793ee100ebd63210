// Swapped local ids: strided loads and bank conflicts.
#ifndef TILE
#define TILE 16
#endif
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    float s = 0;
    local float A[TILE][TILE], B[TILE][TILE];
    for (uint t = 0; t < k; t += TILE) {
        A[x][y] = by + x < m && t + y < k ? a[(by + x) * k + t + y] : 0;
        B[x][y] = t + x < k && bx + y < n ? b[(t + x) * n + bx + y] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < TILE; j++)
            s += A[x][j] * B[j][y];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (by + x < m && bx + y < n)
        c[(by + x) * n + bx + y] = s;
}
