// Runs a random kernel on both sides, and compares. What goes wrong is printed.
#ifndef RUNS_H
#define RUNS_H

#include "generator.h"
#include "ocl_device.h"

// Both return the results, or NULL. A finding is a failure too.
const unsigned char *run_on_device(pool *p, const ocl_session *session, const random_kernel *k);
const unsigned char *run_in_simulator(pool *p, const random_kernel *k, bool backwards);

// Returns how many statements differ.
unsigned compare_results(pool *p, const random_kernel *k, const unsigned char *simulated,
                         const unsigned char *expected);

#endif
