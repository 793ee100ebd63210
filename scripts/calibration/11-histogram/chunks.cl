// Local bins, and each work-item takes neighbouring bytes.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint chunk = (n - 1) / get_global_size(0) + 1;
    const uint first = get_global_id(0) * chunk;
    for (uint i = first; i < first + chunk && i < n; i++)
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
