// Lab 05, shift semantics: the host's side. host.h says what each public function must do.
#include "host.h"

// TODO (task 4): both functions need a rounded launch. Bring yours from lab 04.

void run_shift(const ocl_session *session, cl_kernel kernel, const void *value, const void *count,
               void *out, cl_uint n)
{
    // TODO (task 4): make the buffers, set the arguments, launch, read and release.
}

double time_sieve(const ocl_session *session, cl_kernel kernel, cl_uint first, cl_uint *mask,
                  cl_uint n)
{
    // TODO (task 4): run the kernel, and take the time from the launch's event.
    return 0;
}
