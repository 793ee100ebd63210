// Every byte is an atomic operation on the global bins.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[data[i]]);
}
