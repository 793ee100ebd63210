// Each work-item has its own 256 counters.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    local uint h[256];
    for (uint b = l; b < 256; b += L)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint mine[256];
    for (uint b = 0; b < 256; b++)
        mine[b] = 0;
    for (size_t i = id; i < n; i += G)
        mine[data[i]]++;
    for (uint b = 0; b < 256; b++)
        if (mine[b])
            atomic_add(&h[b], mine[b]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < 256; b += L)
        if (h[b])
            atomic_add(&bins[b], h[b]);
}
