// Merges and clears the local copy after every four bytes of a work-item.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t at = id - l; at < n; at += 4 * all) {
        for (uint q = 0; q < 4; q++)
            if (at + q * all + l < n)
                atomic_inc(h + data[at + q * all + l]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint b = l; b < BINS; b += size)
            atomic_add(bins + b, atomic_xchg(h + b, 0u));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
