// Holds back runs of equal bytes and adds each run once.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint last = 0, run = 0;
    for (size_t i = id; i < n; i += all) {
        uint v = data[i];
        if (v != last && run) {
            atomic_add(h + last, run);
            run = 0;
        }
        last = v;
        run++;
    }
    if (run)
        atomic_add(h + last, run);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
