// Reads the data eight times, for 32 bins at a time.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[32];
    for (uint pass = 0; pass < 8; pass++) {
        for (uint b = l; b < 32; b += size)
            h[b] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t i = id; i < n; i += all)
            if (data[i] / 32 == pass)
                atomic_inc(h + data[i] % 32);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint b = l; b < 32; b += size)
            atomic_add(bins + pass * 32 + b, h[b]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
