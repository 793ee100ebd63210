// Lab 08: a moving sum whose work-groups share their inputs in local memory.

// out[i] = in[i - radius] + ... + in[i + radius] for each i < n, with zeros outside the array.
//   - Work-item i computes out[i]. n is at least 1.
//   - The local size is any number from 1 up, and the global size is n rounded up to a multiple.
//   - radius is at most the local size. It may be 0, or larger than n.
//   - `tile` has local size + 2 * radius cells, and starts unset.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    // TODO: load this group's inputs into the tile, and then the halo on each side.
    // TODO: wait until the whole tile is there.
    // TODO: add up this work-item's window from the tile.
}
