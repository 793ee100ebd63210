// The work-items of a row split k and reduce each element of c with a tree.
#ifndef TILE
#define TILE 16
#endif

float get(global const float *p, uint r, uint c, uint rows, uint cols)
{
    return r < rows && c < cols ? p[r * cols + c] : 0.0f;
}

kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    uint x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    local float part[TILE][TILE];
    float sum = 0;
    for (uint e = 0; e < TILE; e++) {
        float p = 0;
        for (uint s = x; s < k; s += TILE)
            p += get(a, row, s, m, k) * get(b, s, col - x + e, k, n);
        part[y][x] = p;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint d = TILE / 2; d; d /= 2) {
            if (x < d)
                part[y][x] += part[y][x + d];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (x == e)
            sum = part[y][0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
