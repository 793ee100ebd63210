// Two local bins share a word. A group must count fewer than 65,536 bytes.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint pairs[128];
    for (uint pair = get_local_id(0); pair < 128; pair += get_local_size(0))
        pairs[pair] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        const uint value = data[i];
        atomic_add(&pairs[value / 2], 1U << (value % 2 * 16));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], pairs[bin / 2] >> (bin % 2 * 16) & 0xffff);
}
