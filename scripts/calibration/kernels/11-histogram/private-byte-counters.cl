// Counts in private bytes and spills them to the local copy.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar mine[BINS] = {0};
    for (size_t i = id; i < n; i += all) {
        uchar v = data[i];
        if (++mine[v] == 255) {
            atomic_add(h + v, 255u);
            mine[v] = 0;
        }
    }
    for (uint b = 0; b < BINS; b++)
        if (mine[b])
            atomic_add(h + b, (uint)mine[b]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
