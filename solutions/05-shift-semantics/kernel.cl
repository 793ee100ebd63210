// Lab 05, shift semantics: the kernels.
//
// Every array holds exactly n elements. Every launch has one dimension, any local size, and any
// global size from n up.

// out[i] is value[i] shifted left by count[i] bits, and 0 for every count from 32 up.
kernel void shift_left(global const uint *value, global const uint *count, global uint *out, uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 1)
    const size_t i = get_global_id(0);

    // The shift sees only the count's low five bits, so the comparison must see all of them.
    if (i < n)
        out[i] = count[i] < 32 ? value[i] << count[i] : 0;
    // SOLUTION END
}

// Each lane of out[i] is that lane of value[i] shifted left by that lane of count[i], and 0 for
// every count from 8 up.
kernel void shift_left4(global const uchar4 *value, global const uchar4 *count, global uchar4 *out,
                        uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 2)
    const size_t i = get_global_id(0);

    // Lanes are not promoted, so they wrap at 8. A true lane has all bits set: a ready-made mask.
    if (i < n)
        out[i] = (value[i] << count[i]) & as_uchar4(count[i] < (uchar4)8);
    // SOLUTION END
}

// Each lane of out[i] is that lane of value[i] shifted right by that lane of count[i], filled with
// its sign. Every count from 8 up gives -1 for a negative value and 0 for any other.
kernel void shift_right4(global const char4 *value, global const uchar4 *count, global char4 *out,
                         uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 2)
    const size_t i = get_global_id(0);

    // After 7 shifts only copies of the sign are left, so more shifts would change nothing.
    if (i < n)
        out[i] = value[i] >> as_char4(min(count[i], (uchar4)7));
    // SOLUTION END
}

// ---- The sieve ----
//
// The three sieve kernels give the same answer. Bit b of mask[w] is 1 if one of PRIMES divides
// first + 32 * w + b, and otherwise 0. All of those numbers fit in a uint.

#define PRIME_COUNT 7
constant uint PRIMES[PRIME_COUNT] = {37, 41, 43, 47, 53, 59, 61};

// How far it is from the start of word w to the next multiple of the prime: 0 to prime - 1.
uint offset_in_word(uint first, uint w, uint prime)
{
    const uint start = first + 32 * w;
    return (prime - start % prime) % prime;
}

// The first way: shift the result of a comparison.
kernel void sieve_compare(uint first, global uint *mask, uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 3)
    const uint w = get_global_id(0);
    if (w >= n)
        return;

    // A large offset still wraps, but what it shifts is 0.
    uint word = 0;
    for (int k = 0; k < PRIME_COUNT; k++) {
        const uint offset = offset_in_word(first, w, PRIMES[k]);
        word |= (uint)(offset < 32) << offset;
    }
    mask[w] = word;
    // SOLUTION END
}

// The second way: collect the bits in 64, and keep the low 32.
kernel void sieve_wide(uint first, global uint *mask, uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 3)
    const uint w = get_global_id(0);
    if (w >= n)
        return;

    // No offset reaches 64, so nothing wraps. The UL is what makes the shift 64 bits wide.
    ulong wide = 0;
    for (int k = 0; k < PRIME_COUNT; k++)
        wide |= 1UL << offset_in_word(first, w, PRIMES[k]);
    mask[w] = (uint)wide;
    // SOLUTION END
}

// SOLUTION BEGIN
//> // TODO (task 3): declare the table for sieve_table here.
// One entry for each offset up to 60. Those from 32 up have no initialiser, so they are 0.
constant uint BIT_AT[61] = {
    0x00000001, 0x00000002, 0x00000004, 0x00000008, 0x00000010, 0x00000020, 0x00000040, 0x00000080,
    0x00000100, 0x00000200, 0x00000400, 0x00000800, 0x00001000, 0x00002000, 0x00004000, 0x00008000,
    0x00010000, 0x00020000, 0x00040000, 0x00080000, 0x00100000, 0x00200000, 0x00400000, 0x00800000,
    0x01000000, 0x02000000, 0x04000000, 0x08000000, 0x10000000, 0x20000000, 0x40000000, 0x80000000,
};
// SOLUTION END

// The third way: look each offset's bit up in constant memory.
kernel void sieve_table(uint first, global uint *mask, uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 3)
    const uint w = get_global_id(0);
    if (w >= n)
        return;

    uint word = 0;
    for (int k = 0; k < PRIME_COUNT; k++)
        word |= BIT_AT[offset_in_word(first, w, PRIMES[k])];
    mask[w] = word;
    // SOLUTION END
}
