// Fetches eight bytes at once and counts them in a helper.
#define BINS 256

void count4(local uint *h, uchar4 v)
{
    atomic_inc(h + v.x);
    atomic_inc(h + v.y);
    atomic_inc(h + v.z);
    atomic_inc(h + v.w);
}

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = id; i < n / 8; i += all) {
        uchar8 v = vload8(i, data);
        count4(h, v.even);
        count4(h, v.odd);
    }
    for (size_t i = (n & ~7u) + id; i < n; i += all)
        atomic_inc(h + data[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
