// Keeps only the values below 128 locally; the rest go to the global bins.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[128];
    for (uint b = l; b < 128; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n; i += all) {
        uchar v = data[i];
        if (v < 128)
            atomic_inc(h + v);
        else
            atomic_inc(bins + v);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < 128; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
