// Eight copies of the local bins, which neighbouring work-items take in turn.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[8][256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        for (uint copy = 0; copy < 8; copy++)
            counts[copy][bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[get_local_id(0) % 8][data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) {
        uint sum = 0;
        for (uint copy = 0; copy < 8; copy++)
            sum += counts[copy][bin];
        atomic_add(&bins[bin], sum);
    }
}
