// Local bins, cleared and merged after every byte.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[256];
    for (uint first = 0; first < n; first += get_global_size(0)) {
        for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
            counts[bin] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first + get_global_id(0) < n)
            atomic_inc(&counts[data[first + get_global_id(0)]]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
            if (counts[bin] != 0)
                atomic_add(&bins[bin], counts[bin]);
    }
}
