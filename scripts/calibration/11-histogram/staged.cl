// The bytes pass through a local tile on their way to the local bins. Groups are at most 256.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uchar tile[256];
    local uint counts[256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint lid = get_local_id(0);
    for (uint first = get_global_id(0) - lid; first < n; first += get_global_size(0)) {
        if (first + lid < n)
            tile[lid] = data[first + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first + lid < n)
            atomic_inc(&counts[tile[lid]]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
