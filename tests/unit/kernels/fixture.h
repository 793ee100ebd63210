// What the tests of kernels/ share. A test program runs on PoCL, and tests/kernels/kernels.bats runs it
// again in the simulator, where test_simulated() tells it to keep to tiny sizes.
#ifndef KERNELS_FIXTURE_H
#define KERNELS_FIXTURE_H

#include <stdbool.h>

#include "prim.h"
#include "suite.h"

// Both are open during each test, and the library keeps its programs from test to test.
extern ocl_session session;
extern prim_library *library;

// Adds a case whose tests all run in this process, since PoCL's first build in each is slow.
// Each test starts with the same seed and with the device's own parameters.
TCase *test_add_case(Suite *suite, const char *name);

bool test_simulated(void);

#define ASSERT_OK(call) ck_assert_msg((call) == CL_SUCCESS, "%s: %s", #call, prim_error(library))

cl_uint test_random(void);
void *test_random_bytes(size_t bytes); // the caller frees them

// A buffer that holds a copy of `data`, or is unset if that is NULL. For 0 bytes it is NULL.
// On PoCL a guard follows it, and the simulator checks the bounds by itself.
cl_mem test_buffer(const void *data, size_t bytes);

// Reads the buffer, checks its guard and releases it. The caller frees the result.
void *test_take(cl_mem buffer, size_t bytes);
void test_release(cl_mem buffer);

// Takes the buffer, and fails at the first of its words that differs.
void test_expect_words(cl_mem buffer, const cl_uint *expected, size_t count);

#endif
