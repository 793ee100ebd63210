// A global atomic for every byte.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0);
    size_t id = get_global_id(0), G = get_global_size(0);
    for (size_t i = id; i < n; i += G)
        atomic_inc(&bins[data[i]]);
}
