// Finds each bin by a binary search in a table of float edges.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local float edge[BINS];
    for (uint b = l; b < BINS; b += size)
        edge[b] = b - 0.5f;
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n; i += all) {
        uint lo = 0, hi = BINS;
        while (hi - lo > 1) {
            uint mid = (lo + hi) / 2;
            if (data[i] < edge[mid])
                hi = mid;
            else
                lo = mid;
        }
        atomic_inc(h + lo);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
