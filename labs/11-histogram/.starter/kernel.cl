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
    // TODO: count with atomics. Once that is right, give each group its own copy of the bins.
}

// The same with 16-bit counters: pairs[k] holds bin 2k in its low half and bin 2k + 1 in its high
// half. All PAIRS of them start at zero. n is at most 65,535, so no half can overflow.
kernel void histogram_packed(global const uchar *data, global uint *pairs, uint n)
{
    // TODO
}
