// Clears and merges for each round of bytes.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    local uint h[256];
    for (size_t base = id - l; base < n; base += G) {
        for (uint b = l; b < 256; b += L)
            h[b] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        size_t i = base + l;
        if (i < n)
            atomic_inc(&h[data[i]]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint b = l; b < 256; b += L)
            if (h[b])
                atomic_add(&bins[b], h[b]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
