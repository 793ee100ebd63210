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
    // TODO: get the answer right, then coalesce loads and stores, then clear the bank conflicts.
}
