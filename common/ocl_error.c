// Stopping at the first OpenCL call that fails. The codes are in ocl_error_codes.c.
#include "ocl_error.h"

#include <stdio.h>
#include <stdlib.h>

void ocl_check_at(cl_int code, const char *call, const char *file, int line)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: %s failed with %s (%d)\n", file, line, call, ocl_error_name(code),
            code);
    fprintf(stderr, "  Usual cause: %s\n", ocl_error_cause(code));
    exit(1);
}
