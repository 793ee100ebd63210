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

// SOLUTION BEGIN
// matrix[row][column], or 0 outside the matrix. A zero adds nothing to a sum, so a ragged tile can
// be used like a whole one.
float value_or_zero(global const float *matrix, uint rows, uint columns, size_t row, size_t column)
{
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// SOLUTION END
// Each work-item computes one element of c. The grid is (n, m), each rounded up to a multiple of
// TILE.
kernel void matmul(global const float *a, global const float *b, global float *c, uint m, uint n,
                   uint k)
{
    // SOLUTION BEGIN
    //> // TODO: walk along k, with one tile of a and one of b in local memory at a time.
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    const size_t x = get_local_id(0);
    const size_t y = get_local_id(1);
    const size_t column = get_global_id(0);
    const size_t row = get_global_id(1);

    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        // Work-items outside c load too: their neighbours need the values.
        a_tile[y][x] = value_or_zero(a, m, k, row, start + x);
        b_tile[y][x] = value_or_zero(b, k, n, start + y, column);
        barrier(CLK_LOCAL_MEM_FENCE); // nobody reads the tiles until they are full

        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        barrier(CLK_LOCAL_MEM_FENCE); // nobody refills them until all have read them
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
    // SOLUTION END
}

// SOLUTION BEGIN
// Adds one step's terms to this work-item's sums. For each i it reads 2 * WORK values into private
// memory, and gets WORK * WORK products from them.
void add_products(float sums[WORK][WORK], local float a_tile[][TILE],
                  local float b_tile[][TILE * WORK], size_t x, size_t y)
{
    for (int i = 0; i < TILE; i++) {
        float from_b[WORK];
        for (int across = 0; across < WORK; across++)
            from_b[across] = b_tile[i][x + across * TILE];
        for (int down = 0; down < WORK; down++) {
            const float from_a = a_tile[y + down * TILE][i];
            for (int across = 0; across < WORK; across++)
                sums[down][across] += from_a * from_b[across];
        }
    }
}

// SOLUTION END
// Each work-item computes WORK x WORK elements of c, so a group computes a square block whose side
// is TILE * WORK. Which work-item takes which elements is up to you.
// The grid has one group for each block: its size is (n, m), each rounded up to a multiple of
// TILE * WORK and then divided by WORK.
kernel void matmul_blocked(global const float *a, global const float *b, global float *c, uint m,
                           uint n, uint k)
{
    // SOLUTION BEGIN
    //> // TODO: as matmul, with larger tiles and with WORK x WORK sums in private memory.
    local float a_tile[TILE * WORK][TILE];
    local float b_tile[TILE][TILE * WORK];
    const size_t x = get_local_id(0);
    const size_t y = get_local_id(1);

    // A work-item's elements lie TILE apart, so that neighbours always touch neighbouring cells.
    const size_t left = get_group_id(0) * TILE * WORK + x;
    const size_t top = get_group_id(1) * TILE * WORK + y;

    float sums[WORK][WORK] = {{0}};
    for (size_t start = 0; start < k; start += TILE) {
        for (int offset = 0; offset < TILE * WORK; offset += TILE) {
            a_tile[y + offset][x] = value_or_zero(a, m, k, top + offset, start + x);
            b_tile[y][x + offset] = value_or_zero(b, k, n, start + y, left + offset);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        add_products(sums, a_tile, b_tile, x, y);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int down = 0; down < WORK; down++) {
        for (int across = 0; across < WORK; across++) {
            const size_t row = top + down * TILE;
            const size_t column = left + across * TILE;
            if (row < m && column < n)
                c[row * n + column] = sums[down][across];
        }
    }
    // SOLUTION END
}
