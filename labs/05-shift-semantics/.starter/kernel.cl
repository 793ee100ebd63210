// Lab 05, shift semantics: the kernels.
//
// Every array holds exactly n elements. Every launch has one dimension, any local size, and any
// global size from n up.

// out[i] is value[i] shifted left by count[i] bits, and 0 for every count from 32 up.
kernel void shift_left(global const uint *value, global const uint *count, global uint *out, uint n)
{
    // TODO (task 1)
}

// Each lane of out[i] is that lane of value[i] shifted left by that lane of count[i], and 0 for
// every count from 8 up.
kernel void shift_left4(global const uchar4 *value, global const uchar4 *count, global uchar4 *out,
                        uint n)
{
    // TODO (task 2)
}

// Each lane of out[i] is that lane of value[i] shifted right by that lane of count[i], filled with
// its sign. Every count from 8 up gives -1 for a negative value and 0 for any other.
kernel void shift_right4(global const char4 *value, global const uchar4 *count, global char4 *out,
                         uint n)
{
    // TODO (task 2)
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
    // TODO (task 3)
}

// The second way: collect the bits in 64, and keep the low 32.
kernel void sieve_wide(uint first, global uint *mask, uint n)
{
    // TODO (task 3)
}

// TODO (task 3): declare the table for sieve_table here.

// The third way: look each offset's bit up in constant memory.
kernel void sieve_table(uint first, global uint *mask, uint n)
{
    // TODO (task 3)
}
