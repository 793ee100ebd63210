// The usual two tiles.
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
        A[y][x] = by + y < m && t + x < k ? a[(by + y) * k + t + x] : 0;
        B[y][x] = t + y < k && bx + x < n ? b[(t + y) * n + bx + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < TILE; j++)
            s += A[y][j] * B[j][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (by + y < m && bx + x < n)
        c[(by + y) * n + bx + x] = s;
}
