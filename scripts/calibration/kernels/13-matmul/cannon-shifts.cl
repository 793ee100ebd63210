// Cannon's algorithm: the tiles are shifted round after each term.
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
    local float ta[TILE][TILE], tb[TILE][TILE];
    float sum = 0;
    for (uint s = 0; s < k; s += TILE) {
        ta[y][x] = get(a, row, s + x, m, k);
        tb[y][x] = get(b, s + y, col, k, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        float p = ta[y][(x + y) % TILE], q = tb[(x + y) % TILE][x];
        for (uint j = 0; j < TILE; j++) {
            sum += p * q;
            barrier(CLK_LOCAL_MEM_FENCE);
            ta[y][x] = p;
            tb[y][x] = q;
            barrier(CLK_LOCAL_MEM_FENCE);
            p = ta[y][(x + 1) % TILE];
            q = tb[(y + 1) % TILE][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
