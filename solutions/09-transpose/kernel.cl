// Lab 09: a transpose that reads rows and writes rows, and turns each tile in local memory.

// The host chooses TILE when it builds this file.
#ifndef TILE
#define TILE 16
#endif

// `in` has `height` rows of `width` floats, and `out` has `width` rows of `height`, both row-major.
// Row x, column y of `out` gets row y, column x of `in`.
//   - Groups are TILE x TILE, and TILE is 8, 16 or 32.
//   - The global size is (width, height), each rounded up to a multiple of TILE.
//   - width and height are at least 1.
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    // SOLUTION BEGIN
    //> // TODO: get the answer right, then coalesce loads and stores, then clear the bank conflicts.
    // The spare cell starts each row one bank further on, so a column is spread over the banks.
    local float tile[TILE][TILE + 1];
    const size_t lx = get_local_id(0);
    const size_t ly = get_local_id(1);

    // Neighbours in a warp differ in lx, so they read along a row of `in`.
    const size_t in_column = get_global_id(0);
    const size_t in_row = get_global_id(1);
    if (in_column < width && in_row < height)
        tile[ly][lx] = in[in_row * width + in_column];
    barrier(CLK_LOCAL_MEM_FENCE);

    // The group's ids change places but the local ids do not, so lx runs along a row of `out` too.
    // A work-item stores a cell that another one loaded, and so needs a different guard.
    const size_t out_column = get_group_id(1) * TILE + lx;
    const size_t out_row = get_group_id(0) * TILE + ly;
    if (out_column < height && out_row < width)
        out[out_row * height + out_column] = tile[lx][ly];
    // SOLUTION END
}
