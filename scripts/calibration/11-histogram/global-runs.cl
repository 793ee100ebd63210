// No local bins. Each work-item takes neighbouring bytes, and adds a run of equal ones at once.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    const uint chunk = (n - 1) / get_global_size(0) + 1;
    const uint first = get_global_id(0) * chunk;
    uint value = 0;
    uint run = 0;
    for (uint i = first; i < first + chunk && i < n; i++) {
        const uint next = data[i];
        if (run > 0 && next != value) {
            atomic_add(&bins[value], run);
            run = 0;
        }
        value = next;
        run++;
    }
    if (run > 0)
        atomic_add(&bins[value], run);
}
