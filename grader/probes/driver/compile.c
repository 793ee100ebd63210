// Builds kernel.cl as the host helper does, but leaves a failure to the caller. A saved binary is
// keyed by the source and the options, so both must be the same as in ocl_build_file.
#include "probes/driver/driver.h"

const char *compile_options(pool *p, const char *options)
{
    return text_format(p, "-cl-std=CL1.2%s%s", *options != '\0' ? " " : "", options);
}

cl_program compile_source(const ocl_session *session, const char *source, const char *options,
                          bool *built)
{
    // An implementation may refuse an empty string, but an empty file is just one without kernels.
    const char *text = *source != '\0' ? source : "\n";
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session->context, 1, &text, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    error = clBuildProgram(program, 1, &session->device, options, NULL, NULL);
    if (error != CL_BUILD_PROGRAM_FAILURE)
        OCL_CHECK_CODE(error, "clBuildProgram");
    *built = error == CL_SUCCESS;
    return program;
}

cl_program compile_binary(const ocl_session *session, bytes binary)
{
    if (binary.data == NULL)
        return NULL;
    const unsigned char *data = (const unsigned char *)binary.data;
    cl_program program = clCreateProgramWithBinary(session->context, 1, &session->device,
                                                   &binary.size, &data, NULL, NULL);
    // PoCL tells a kernel's parameters only after a build with this option.
    if (program == NULL ||
        clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL) == CL_SUCCESS)
        return program;
    OCL_CHECK(clReleaseProgram(program));
    return NULL;
}

// PoCL makes native code at a kernel's first launch, or when it is asked for the binary.
size_t compile_native_code(cl_program program)
{
    size_t size = 0;
    OCL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    return size;
}

static bytes take_binary(pool *p, cl_program program)
{
    const size_t size = compile_native_code(program);
    char *data = pool_alloc(p, size + 1);
    const bool taken = size > 0 && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data,
                                                    (void *)&data, NULL) == CL_SUCCESS;
    return (bytes){data, taken ? size : 0};
}

static bool build_once(const ocl_session *session, const char *lab_options, bool prints_log)
{
    pool *p = pool_new();
    const char *source = pool_adopt(p, ocl_read_source("kernel.cl"));
    const char *options = compile_options(p, lab_options);
    bool built = false;
    cl_program program = compile_source(session, source, options, &built);
    if (prints_log)
        fputs(pool_adopt(p, ocl_build_log(program, session->device)), stdout);
    fflush(stdout);
    if (built)
        binaries_save(p, source, options, take_binary(p, program));
    OCL_CHECK(clReleaseProgram(program));
    pool_free(p);
    return built;
}

// The first set of options gives the verdict. The others only fill the cache.
int compile_for_grader(const ocl_session *session, int option_sets, char **options)
{
    const bool built = build_once(session, option_sets > 0 ? options[0] : "", true);
    for (int i = 1; built && i < option_sets; i++)
        build_once(session, options[i], false);
    return built ? 0 : KERNEL_REFUSED;
}
