// One interleaved tile holds both matrices, and each work-item starts at a skewed place.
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
    local float t[TILE][2 * TILE];
    float sum = 0;
    for (uint s = 0; s < k; s += TILE) {
        t[y][2 * x] = get(a, row, s + x, m, k);
        t[y][2 * x + 1] = get(b, s + y, col, k, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < TILE; j++) {
            uint q = (j + x + y) % TILE;
            sum += t[y][2 * q] * t[q][2 * x + 1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
