// Lab 06, events: the functions that you write in host.c, and one that is given.
//
// `kernel` is always scramble, with its argument `rounds` already set. n is at least 1. The kernel,
// buffers and queues that you are handed belong to main.c. Release all else that you come to own.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

enum { SLOTS = 2 };

// A place on the device for one launch's data: the kernel reads `in` and writes `out`.
typedef struct {
    cl_mem in;
    cl_mem out;
} slot;

typedef struct {
    size_t global;
    size_t local;
} grid;

typedef struct {
    double waiting_ms; // from being enqueued to starting
    double running_ms; // from starting to ending
} launch_times;

// Three in-order queues on one device.
typedef struct {
    cl_command_queue upload;
    cl_command_queue work;
    cl_command_queue download;
} stage_queues;

// Given, in main.c. Points the kernel at the first n values of the slot, and returns a grid that
// covers them. It enqueues nothing. A launch keeps the arguments that it was enqueued with.
grid prepare_scramble(const ocl_session *session, cl_kernel kernel, slot buffers, size_t n);

// Launches the kernel in the session's queue, on n values that are already in the slot. Returns
// that launch's times by the device's clock.
launch_times time_launch(const ocl_session *session, cl_kernel kernel, slot buffers, size_t n);

// Enqueues three commands, each in its own queue: a write of in[0 .. n - 1] to the slot, a launch,
// and a read of the results into out[0 .. n - 1]. Nothing else uses the slot. It never waits.
// Returns an event that completes once `out` is filled, which the caller releases. It may add
// markers and barriers.
cl_event enqueue_job(const ocl_session *session, cl_kernel kernel, stage_queues queues,
                     slot buffers, const cl_uint *in, cl_uint *out, size_t n);

// Scrambles in[0 .. n - 1] into `out`, in chunks of at most `capacity` values.
// Each buffer of the slots holds `capacity` values, and you may create no other. Writes and reads
// must be free to overlap with launches. Returns once `out` is filled.
void run_pipeline(const ocl_session *session, cl_kernel kernel, const slot slots[SLOTS],
                  size_t capacity, const cl_uint *in, cl_uint *out, size_t n);

#endif
