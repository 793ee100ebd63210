// Lab 13: c (m x n) = a (m x k) * b (k x n), all row-major. Every size is at least 1.
//
// The build defines TILE as 4, 8 or 16, and WORK as 1, 2, 4 or 8. In both kernels a group is
// TILE x TILE, dimension 0 runs along the columns of c, and c starts unset.
#ifndef TILE
#define TILE 16
#endif
#ifndef WORK
#define WORK 1
#endif

// Each work-item computes one element of c. The grid is (n, m), each rounded up to a multiple of
// TILE.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    // TODO: walk along k, with one tile of a and one of b in local memory at a time.
}

// Each work-item computes WORK x WORK elements of c, so a group computes a square block whose side
// is TILE * WORK. Which work-item takes which elements is up to you.
// The grid has one group for each block: its size is (n, m), each rounded up to a multiple of
// TILE * WORK and then divided by WORK.
kernel void matmul_blocked(global const float *a, global const float *b, global float *c, uint m,
                           uint n, uint k)
{
    // TODO: as matmul, with larger tiles and with WORK x WORK sums in private memory.
}
