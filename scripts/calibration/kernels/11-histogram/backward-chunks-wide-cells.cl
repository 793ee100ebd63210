// Each work-item walks its own chunk backwards; bins are padded to 64 bytes.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[16 * BINS];
    for (uint b = l; b < 16 * BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong from = (ulong)n * id / all, to = (ulong)n * (id + 1) / all;
    while (to-- > from)
        atomic_inc(h + 16 * data[to]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        atomic_add(bins + b, h[16 * b]);
}
