// The host helper that every lab shares. Include this one header.
//
// The helper hands out real OpenCL handles, which you release with the usual clRelease calls.
// A helper function that cannot do its job prints why and ends the program with status 1, unless
// its comment says that it returns an error.
#ifndef OCL_H
#define OCL_H

#include "ocl_array.h"
#include "ocl_device.h"
#include "ocl_error.h"
#include "ocl_program.h"
#include "ocl_timing.h"

#endif
