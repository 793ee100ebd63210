// Stages bytes in local memory, where the owner of each bin compares them in vectors.
#define BINS 256

kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0);
    size_t id = get_global_id(0), all = get_global_size(0);
    local uchar stage[1024];
    local uint h[BINS];
    for (uint b = l; b < BINS; b += size)
        h[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t at = get_group_id(0) * 1024; at < n; at += get_num_groups(0) * 1024) {
        uint count = min((size_t)1024, n - at);
        for (uint j = l; j < count; j += size)
            stage[j] = data[at + j];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint b = l; b < BINS; b += size) {
            int4 hits = 0;
            for (uint j = 0; j < count / 4; j++)
                hits -= convert_int4(vload4(j, stage)) == (int4)((int)b);
            for (uint j = count & ~3u; j < count; j++)
                hits.x += stage[j] == b;
            h[b] += hits.x + hits.y + hits.z + hits.w;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = l; b < BINS; b += size)
        if (h[b])
            atomic_add(bins + b, h[b]);
}
