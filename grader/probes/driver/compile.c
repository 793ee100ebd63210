// Builds kernel.cl as the host helper does, but leaves a failure to the caller. PoCL's cache is
// keyed by the source and the options, so both must be the same as in ocl_build_file.
#include <stdio.h>
#include <stdlib.h>

#include "probes/driver/driver.h"

cl_program compile_kernels(const ocl_session *session, const char *options, bool *built)
{
    char *source = ocl_read_source("kernel.cl");
    // An implementation may refuse an empty string, but an empty file is just one without kernels.
    const char *text = *source != '\0' ? source : "\n";
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session->context, 1, &text, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    free(source);

    char *all_options = NULL;
    if (asprintf(&all_options, "-cl-std=CL1.2%s%s", *options != '\0' ? " " : "", options) < 0)
        stop_with_error("out of memory");
    error = clBuildProgram(program, 1, &session->device, all_options, NULL, NULL);
    free(all_options);
    if (error != CL_BUILD_PROGRAM_FAILURE)
        OCL_CHECK_CODE(error, "clBuildProgram");
    *built = error == CL_SUCCESS;
    return program;
}
