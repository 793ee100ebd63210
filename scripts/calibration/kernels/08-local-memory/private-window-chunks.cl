// Copies the window to a volatile private buffer before adding it.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    for (uint t = l; t < cells; t += size)
        tile[t] = fetch(in, (long)base + t - radius, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    volatile int buffer[64];
    int sum = 0;
    for (uint j = 0; j <= 2 * radius; j += 64) {
        uint count = min(64u, 2 * radius + 1 - j);
        for (uint q = 0; q < count; q++)
            buffer[q] = tile[l + j + q];
        while (count--)
            sum += buffer[count];
    }
    if (i < n)
        out[i] = sum;
}
