// Building kernels from a file.
#ifndef OCL_PROGRAM_H
#define OCL_PROGRAM_H

#include "ocl_device.h"

// The whole of a text file, without a byte-order mark. The caller frees it.
char *ocl_read_source(const char *path);

// What the kernel compiler printed. The caller frees it.
char *ocl_build_log(cl_program program, cl_device_id device);

// Builds the file as OpenCL C 1.2, and prints the compiler's log if that fails. `options` holds
// further compiler options, or is NULL. The caller releases the program.
cl_program ocl_build_file(const ocl_session *session, const char *path, const char *options);

#endif
