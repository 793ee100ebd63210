// Increments by compare and exchange.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    local uint h[256];
    for (uint b = l; b < 256; b += L)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n; i += G) {
        uint b = data[i], old = 0, seen;
        while ((seen = atomic_cmpxchg(&h[b], old, old + 1)) != old)
            old = seen;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < 256; b += L)
        if (h[b])
            atomic_add(&bins[b], h[b]);
}
