// Lab 07, vector types: the function that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// Enqueues a launch over n elements in the session's queue, for a kernel whose work-items take
// four elements each. n is at least 1, and the kernel's arguments are already set. The launch has a
// local size within the kernel's limit, and the fewest groups that do the work. It need not wait.
void launch_by_fours(const ocl_session *session, cl_kernel kernel, size_t n);

#endif
