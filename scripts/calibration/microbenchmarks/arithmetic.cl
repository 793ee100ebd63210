// Arithmetic. Each step feeds a later one, so none can be dropped or moved out of the loop.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Work-items keep `count` chains, and a turn of the loop takes `rounds` steps on each. A step makes
// a new x from x, the next chain's y, and the run-time values u and v.
#define CHAINS(name, type, count, rounds, first, step)                                             \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        const type u = (first) + (type)(LANE % 2), v = (type)b + (type)(LANE % 2);                 \
        type chains[count], sum = 0;                                                               \
        UNROLLED for (uint k = 0; k < count; k++) chains[k] = (type)((LANE + k * b) % 5);          \
        ROLLED for (uint s = 0; s < steps; s += count * rounds)                                    \
        {                                                                                          \
            UNROLLED for (uint k = 0; k < count * rounds; k++)                                     \
            {                                                                                      \
                const type x = chains[k % count], y = chains[(k + 1) % count];                     \
                chains[k % count] = step;                                                          \
            }                                                                                      \
        }                                                                                          \
        UNROLLED for (uint k = 0; k < count; k++) sum += chains[k];                                \
        KEEP(sum + (sum / 65536 / 65536));                                                         \
    }

#define QUICK(name, type, step) CHAINS(name, type, 8, 32, (type)a, step)
#define WHOLE(name, type, step) CHAINS(name, type, 4, 4, (type)1 << a, step)
#define REAL(name, type, step) CHAINS(name, type, 4, 4, (type)a, step)

QUICK(float_add, float, x + y)
QUICK(float_multiply, float, (x * y))
QUICK(float_fma, float, fma(x, u, v))
QUICK(int_add, uint, x + y)
QUICK(int_multiply, uint, (x * y + u))
QUICK(int_shift, uint, x >> v)
QUICK(long_add, ulong, x + y)
QUICK(long_multiply, ulong, (x * y + u))
QUICK(long_shift, ulong, x >> v)
QUICK(double_add, double, x + y)
QUICK(double_fma, double, fma(x, u, v))

// The addition in each of these keeps the values in range, and the steps from merging.
WHOLE(int_divide, int, u / (x + v))
WHOLE(int_remainder, int, u % (x + v))
WHOLE(uint_divide, uint, u / (x + v))
WHOLE(int_divide_invariant, int, (x + u) / v)
WHOLE(int_remainder_invariant, int, (x + u) % v)
WHOLE(int_divide_constant, int, (x + u) / 7)
WHOLE(int_remainder_constant, int, (x + u) % 7)
WHOLE(long_divide, ulong, u / (x + v))
WHOLE(long_remainder, ulong, u % (x + v))
WHOLE(long_divide_constant, ulong, (x + u) / 7)

REAL(float_divide, float, u / (x + v))
REAL(float_divide_constant, float, (x + u) / 7.0f)
REAL(float_sqrt, float, sqrt(x + u))
REAL(float_exp, float, exp(u - x))
REAL(float_log, float, log(x + v))
REAL(float_sin, float, sin(x + u))
REAL(float_pow, float, pow(x + v, 0.25f * u))
REAL(float_pow_two, float, pow(0.25f * x, 2.0f) + u)
REAL(float_fmod, float, fmod(x + 100.5f * u, v))
REAL(quick_divide, float, native_divide(u, x + v))
REAL(quick_sqrt, float, native_sqrt(x + u))
REAL(quick_exp, float, native_exp(u - x))
REAL(quick_log, float, native_log(x + v))
REAL(quick_sin, float, native_sin(x + u))
REAL(double_divide, double, u / (x + v))
REAL(double_sqrt, double, sqrt(x + u))
REAL(double_exp, double, exp(u - x))
REAL(double_pow, double, pow(x + v, 0.25 * u))
REAL(int_round_trip, float, (float)((int)x ^ (int)b))
REAL(double_round_trip, float, (float)((double)x + 0.1))

CHAINS(fma_chain, float, 1, 256, (float)a, fma(x, u, v))
CHAINS(fma_loop, float, 1, 1, (float)a, fma(x, u, v))
CHAINS(int_divide_chain, int, 1, 16, 1 << a, u / (x + v))
CHAINS(float_divide_chain, float, 1, 16, (float)a, u / (x + v))
CHAINS(pow_chain, float, 1, 4, (float)a, pow(x + v, 0.25f * u))
