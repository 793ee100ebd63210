// One work-item clears and merges.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    local uint h[256];
    if (l == 0)
        for (uint b = 0; b < 256; b++)
            h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n; i += G)
        atomic_inc(&h[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        for (uint b = 0; b < 256; b++)
            atomic_add(&bins[b], h[b]);
}
