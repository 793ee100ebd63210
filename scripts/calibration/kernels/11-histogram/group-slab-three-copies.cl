// Each group counts a slab of its own into three interleaved copies.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uint h[3 * BINS];
    for (uint b = l; b < 3 * BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t slab = (n + get_num_groups(0) - 1) / get_num_groups(0), from = slab * get_group_id(0);
    size_t to = min(from + slab, (size_t)n);
    for (size_t i = from + l; i < to; i += size)
        atomic_inc(h + 3 * data[i] + l % 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        atomic_add(bins + b, h[3 * b] + h[3 * b + 1] + h[3 * b + 2]);
}
