// Compares the simulator with PoCL on random kernels; see docs/testing.md.
#include <inttypes.h>
#include <stdio.h>

#include "runs.h"

enum { STATEMENTS = 60 };

static const char usage[] = "usage: random-kernels run SEED KERNELS\n"
                            "       random-kernels try SEED STATEMENT\n"
                            "       random-kernels print SEED [STATEMENT]\n";

static bool agrees(const ocl_session *session, uint64_t seed, unsigned first, unsigned end)
{
    printf("seed %" PRIu64 "\n", seed); // first, in case either side crashes
    pool *p = pool_new();
    random_kernel k = kernel_generate(p, seed, first, end);
    const unsigned char *simulated = run_in_simulator(p, &k, seed % 2 == 1);
    const unsigned char *expected = simulated ? run_on_device(p, session, &k) : NULL;
    bool is_same = expected && compare_results(p, &k, simulated, expected) == 0;
    pool_free(p);
    if (!is_same)
        printf("seed %" PRIu64 " FAILED\n", seed);
    return is_same;
}

static int run(uint64_t seed, uint64_t kernels, unsigned first, unsigned end)
{
    ocl_session session = ocl_open(ocl_choose_device("portable"));
    uint64_t passed = 0;
    for (uint64_t i = 0; i < kernels; i++)
        passed += agrees(&session, seed + i, first, end);
    ocl_close(&session);
    printf("%" PRIu64 " of %" PRIu64 " kernels agree, with %u statement%s each.\n", passed, kernels,
           end - first, text_plural(end - first));
    return passed == kernels ? 0 : 1;
}

static int print(uint64_t seed, unsigned first, unsigned end)
{
    pool *p = pool_new();
    fputs(kernel_generate(p, seed, first, end).source, stdout);
    pool_free(p);
    return 0;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    uint64_t seed = 0, number = 0;
    bool has_seed = (argc == 3 || argc == 4) && text_to_number(argv[2], &seed);
    bool has_number = has_seed && argc == 4 && text_to_number(argv[3], &number);
    bool has_statement = has_number && number < STATEMENTS;
    if (has_number && number > 0 && text_equal(argv[1], "run"))
        return run(seed, number, 0, STATEMENTS);
    if (has_statement && text_equal(argv[1], "try"))
        return run(seed, 1, (unsigned)number, (unsigned)number + 1);
    if (has_statement && text_equal(argv[1], "print"))
        return print(seed, (unsigned)number, (unsigned)number + 1);
    if (has_seed && argc == 3 && text_equal(argv[1], "print"))
        return print(seed, 0, STATEMENTS);
    fputs(usage, stderr);
    return 2;
}
