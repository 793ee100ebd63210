// Error codes. Every OpenCL call returns one, and nothing else tells you that a call failed.
#ifndef OCL_ERROR_H
#define OCL_ERROR_H

#include "ocl_api.h"

// For a call that returns its code:  OCL_CHECK(clFinish(queue));
#define OCL_CHECK(call) ocl_check_at((call), #call, __FILE__, __LINE__)

// For a call that stores its code through a pointer:  OCL_CHECK_CODE(error, "clCreateBuffer");
#define OCL_CHECK_CODE(code, call_name) ocl_check_at((code), (call_name), __FILE__, __LINE__)

// Returns on CL_SUCCESS. Otherwise prints the place, the call, the code's name and its usual
// cause, and ends the program with status 1.
void ocl_check_at(cl_int code, const char *call, const char *file, int line);

// "CL_INVALID_VALUE" for -30. Never NULL.
const char *ocl_error_name(cl_int code);

// What usually lies behind the code, as one sentence. Never NULL.
const char *ocl_error_cause(cl_int code);

#endif
