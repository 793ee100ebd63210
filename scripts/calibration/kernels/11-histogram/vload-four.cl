// Fetches four bytes at once.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    local uint h[256];
    for (uint b = l; b < 256; b += L)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n / 4; i += G) {
        uchar4 v = vload4(i, data);
        atomic_inc(&h[v.x]);
        atomic_inc(&h[v.y]);
        atomic_inc(&h[v.z]);
        atomic_inc(&h[v.w]);
    }
    for (size_t i = n / 4 * 4 + id; i < n; i += G)
        atomic_inc(&h[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < 256; b += L)
        if (h[b])
            atomic_add(&bins[b], h[b]);
}
