// Local bins, which the first work-item clears and merges alone.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[256];
    for (uint bin = 0; get_local_id(0) == 0 && bin < 256; bin++)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = 0; get_local_id(0) == 0 && bin < 256; bin++)
        atomic_add(&bins[bin], counts[bin]);
}
