// compiler DEVICE: a warm `driver build` (docs/probes.md).
//
// PoCL's first build in a process spends most of its time loading its library of built-in functions.
// This program pays for that once, on a kernel of its own. Each student's kernel is then compiled by
// a fork, in the sandbox.
#include "probes/driver/driver.h"
#include "sandbox/server.h"

enum { WRONG_CALL = 2, FIRST_OPTIONS = 3 };

static ocl_session session;

static void warm_up(void)
{
    const char *source = "kernel void warm(global float *x)\n"
                         "{ barrier(CLK_GLOBAL_MEM_FENCE); x[get_global_id(0)] = 0; }\n";
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(session.context, 1, &source, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    OCL_CHECK(clBuildProgram(program, 1, &session.device, "-cl-std=CL1.2", NULL, NULL));
    compile_native_code(program);
}

// The arguments are those of `driver build DEVICE OPTIONS...`.
static int build(int argc, char **argv)
{
    return argc < FIRST_OPTIONS
               ? WRONG_CALL
               : compile_for_grader(&session, argc - FIRST_OPTIONS, argv + FIRST_OPTIONS);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: compiler DEVICE, started by clkit\n", stderr);
        return WRONG_CALL;
    }
    session = ocl_open(ocl_choose_device(argv[1]));
    warm_up();
    sandbox_serve(build);
    return 0;
}
