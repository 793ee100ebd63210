// Each work-item counts in 256 private bins, and merges them itself.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    uint counts[256];
    for (uint bin = 0; bin < 256; bin++)
        counts[bin] = 0;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        counts[data[i]]++;
    for (uint bin = 0; bin < 256; bin++)
        if (counts[bin] != 0)
            atomic_add(&bins[bin], counts[bin]);
}
