// Local bins, each raised by a compare-and-swap loop.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        local uint *count = &counts[data[i]];
        uint seen = atomic_add(count, 0);
        uint expected;
        do {
            expected = seen;
            seen = atomic_cmpxchg(count, expected, expected + 1);
        } while (seen != expected);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
