// Lab 06: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n values (for a relay, in each job) and `rounds`; for the kernel, groups of `local`;
// for a pipeline, chunks of `capacity`.
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "reference.h"

enum { JOBS = 4, UNWRITTEN_BYTE = 0xcd };

// Under a simulated clock, a command starts this long after it was enqueued.
static const double WAITING_MS = 0.03;

static uint32_t stir(uint32_t x)
{
    x = x * 1664525U + 1013904223U;
    return x ^ (x >> 16);
}

static const uint32_t *make_values(ref_case *c, size_t n)
{
    const uint32_t rounds = (uint32_t)ref_param_or(c, "rounds", 2);
    uint32_t *in = ref_input(c, "in", OCL_UINT, n);
    uint32_t *out = ref_expect(c, "out", OCL_UINT, n);
    ref_uint(c, "rounds", rounds);
    for (size_t i = 0; i < n; i++) {
        out[i] = in[i] = ref_random(c);
        for (uint32_t round = 0; round < rounds; round++)
            out[i] = stir(out[i]);
    }
    return out;
}

static void suspect_extra_round(ref_case *c, size_t n)
{
    uint32_t *out =
        ref_suspect(c, "out", "rounds-miscounted", "Every value was stirred once too often.");
    for (size_t i = 0; i < n; i++)
        out[i] = stir(out[i]);
}

static void make_scramble(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    make_values(c, n);
    suspect_extra_round(c, n);
    ref_uint(c, "n", (uint32_t)n);
    ref_launch(c, "in out n rounds",
               (ref_grid){.global = {ref_round_up(n, local)}, .local = {local}});
}

// ---- Times ----

static void expect_time(ref_case *c, const char *name, double ms, double tolerance)
{
    *(double *)ref_expect(c, name, OCL_DOUBLE, 1) = ms;
    *ref_tolerance(c, name) = tolerance;
}

static void suspect_time(ref_case *c, const char *name, double ms, const char *diagnosis,
                         const char *message)
{
    *(double *)ref_suspect(c, name, diagnosis, message) = ms;
}

static void suspect_units(ref_case *c, const char *name, double ms)
{
    suspect_time(c, name, ms * 1e6, "time-in-wrong-unit", "The time is in nanoseconds.");
    suspect_time(c, name, ms * 1e3, "time-in-wrong-unit", "The time is in microseconds.");
    suspect_time(c, name, ms / 1e3, "time-in-wrong-unit", "The time is in seconds.");
}

// No clock of the host's can come near a kernel that takes days by the device's.
static void expect_days(ref_case *c, double ms)
{
    const double half_a_minute = 30000;
    expect_time(c, "running_ms", ms, half_a_minute);
    expect_time(c, "waiting_ms", WAITING_MS, INFINITY);
    suspect_time(c, "running_ms", 0, "not-the-device-clock",
                 "The grader made the kernel run for days by the device's clock, and running_ms "
                 "is under half a minute.");
}

static void expect_exact_times(ref_case *c, double ms)
{
    const double float_error = 1e-5; // room for a time that passed through a float
    expect_time(c, "running_ms", ms, float_error);
    expect_time(c, "waiting_ms", WAITING_MS, float_error);
    suspect_time(c, "running_ms", ms + WAITING_MS, "wrong-timestamps",
                 "running_ms includes the time that the launch spent in the queue.");
    suspect_time(c, "running_ms", floor(ms), "time-in-wrong-unit",
                 "running_ms has lost its fraction, as it does in a division of integers.");
    suspect_time(c, "waiting_ms", 0.01, "wrong-timestamps",
                 "waiting_ms ends when the launch was submitted, not when it started.");
    suspect_time(c, "waiting_ms", 0.02, "wrong-timestamps",
                 "waiting_ms begins when the launch was submitted, not when it was enqueued.");
    suspect_units(c, "waiting_ms", WAITING_MS);
}

// Real times differ from run to run, so the grader sets the device's clock to a time drawn here.
static void make_time(ref_case *c)
{
    const bool takes_days = ref_param_or(c, "days", 0) != 0;
    const double ns = ref_random_int(c, 2000000, 9000000) * (takes_days ? 1e8 : 1);
    make_values(c, ref_param(c, "n"));
    ref_simulate(c, "duration scramble %.0f %.0f", ns, ns);
    if (takes_days)
        expect_days(c, ns / 1e6);
    else
        expect_exact_times(c, ns / 1e6);
    suspect_units(c, "running_ms", ns / 1e6);
}

// ---- Several queues ----

static void make_relay(ref_case *c)
{
    make_values(c, JOBS * ref_param(c, "n"));
}

static void make_pipeline(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t capacity = ref_param(c, "capacity");
    const uint32_t *out = make_values(c, n);
    ref_uint(c, "capacity", (uint32_t)capacity);
    if (capacity == 0 || n <= capacity)
        return;

    uint32_t *repeated = ref_suspect(c, "out", "chunk-misplaced",
                                     "Every chunk of out holds the results of the first chunk.");
    for (size_t i = 0; i < n; i++)
        repeated[i] = out[i % capacity];
    const size_t rest = n % capacity;
    if (rest > 0) {
        uint32_t *cut = ref_suspect(c, "out", "short-chunk-dropped",
                                    "The whole chunks are right, but the short one at the end "
                                    "never arrived.");
        memset(cut + (n - rest), UNWRITTEN_BYTE, rest * sizeof *cut);
    }
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"scramble", make_scramble},     {"time", make_time},
        {"relay", make_relay},           {"pipeline", make_pipeline},
        {"eight-chunks", make_pipeline},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_scramble(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const size_t rounds = ref_size_arg(g, "rounds");
    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++) {
        uint32_t value = (uint32_t)ref_read(g, "in", i);
        for (size_t round = 0; round < rounds; round++)
            value = stir(value);
        ref_write(g, "out", i, value);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"scramble", "global const uint *in, global uint *out, uint n, uint rounds", 1,
     stand_in_scramble},
    {0},
};
