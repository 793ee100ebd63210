// Lab 11: two kernels that count how often each value of a byte occurs in data[0 .. n - 1].
//
// Both must work for any global size and any local size:
//   - The grid may have more work-items than there are bytes, or far fewer. n is at least 1.
//   - A group may have more work-items than there are bins, or just one. Its size need not be a
//     power of two.

#define BINS 256
#define PAIRS (BINS / 2)

// bins[v] becomes the number of bytes that equal v. All BINS of them start at zero.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    // SOLUTION BEGIN
    //> // TODO: count with atomics. Once that is right, give each group its own copy of the bins.
    local uint group_bins[BINS];
    const size_t lid = get_local_id(0);
    const size_t size = get_local_size(0);

    // Local memory starts unset. The loop shares out the bins among a group of any size.
    for (size_t bin = lid; bin < BINS; bin += size)
        group_bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // A step of the whole grid keeps neighbouring work-items on neighbouring bytes.
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&group_bins[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Other groups add to the same bins, so this is atomic too, but it happens only once a bin.
    for (size_t bin = lid; bin < BINS; bin += size)
        atomic_add(&bins[bin], group_bins[bin]);
    // SOLUTION END
}

// The same with 16-bit counters: pairs[k] holds bin 2k in its low half and bin 2k + 1 in its high
// half. All PAIRS of them start at zero. n is at most 65,535, so no half can overflow.
kernel void histogram_packed(global const uchar *data, global uint *pairs, uint n)
{
    // SOLUTION BEGIN
    //> // TODO
    local uint group_pairs[PAIRS];
    const size_t lid = get_local_id(0);
    const size_t size = get_local_size(0);

    for (size_t pair = lid; pair < PAIRS; pair += size)
        group_pairs[pair] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // To the whole word, 1 in the high half is 1 << 16.
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        const uint value = data[i];
        atomic_add(&group_pairs[value / 2], 1u << (value % 2 * 16));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The low half never carries, so one addition merges two bins.
    for (size_t pair = lid; pair < PAIRS; pair += size)
        atomic_add(&pairs[pair], group_pairs[pair]);
    // SOLUTION END
}
