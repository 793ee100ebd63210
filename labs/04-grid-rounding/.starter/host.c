// Lab 04, grid rounding: the host's side. host.h says what each public function must do.
#include "host.h"

// The kernel with its arguments set, and the objects that it needs.
typedef struct {
    cl_program program;
    cl_kernel kernel;
    cl_mem x;
    cl_mem y;
} saxpy_job;

static cl_mem copy_to_device(const ocl_session *session, cl_mem_flags access, const cl_float *data,
                             cl_uint n)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(session->context, access | CL_MEM_COPY_HOST_PTR,
                                   n * sizeof *data, (void *)data, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// Does everything that comes before the launch.
static saxpy_job start_job(const ocl_session *session, const saxpy_problem *problem)
{
    saxpy_job job;
    cl_int error;

    job.program = ocl_build_file(session, "kernel.cl", NULL);
    job.kernel = clCreateKernel(job.program, "saxpy", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    job.x = copy_to_device(session, CL_MEM_READ_ONLY, problem->x, problem->n);
    job.y = copy_to_device(session, CL_MEM_READ_WRITE, problem->y, problem->n);

    OCL_CHECK(clSetKernelArg(job.kernel, 0, sizeof problem->alpha, &problem->alpha));
    OCL_CHECK(clSetKernelArg(job.kernel, 1, sizeof(cl_mem), &job.x));
    OCL_CHECK(clSetKernelArg(job.kernel, 2, sizeof(cl_mem), &job.y));
    OCL_CHECK(clSetKernelArg(job.kernel, 3, sizeof problem->n, &problem->n));
    return job;
}

// Does everything that comes after the launch: reads y back and releases the job's objects.
static void finish_job(const ocl_session *session, const saxpy_problem *problem, saxpy_job job)
{
    const size_t bytes = problem->n * sizeof *problem->y;

    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, job.y, CL_TRUE, 0, bytes, problem->y, 0, NULL, NULL));
    OCL_CHECK(clReleaseMemObject(job.x));
    OCL_CHECK(clReleaseMemObject(job.y));
    OCL_CHECK(clReleaseKernel(job.kernel));
    OCL_CHECK(clReleaseProgram(job.program));
}

cl_uint count_groups(cl_uint n, cl_uint local)
{
    // TODO (task 1): return the fewest groups that hold n work-items.
    return 0;
}

// Enqueues the kernel on a grid of whole groups that covers n. `event` receives the launch's
// event, unless it is NULL.
static void launch_rounded(const ocl_session *session, cl_kernel kernel, cl_uint n, cl_event *event)
{
    // TODO (task 3): ask for the kernel's limit, choose the two sizes, and launch.
}

void run_saxpy(const ocl_session *session, const saxpy_problem *problem)
{
    const saxpy_job job = start_job(session, problem);
    launch_rounded(session, job.kernel, problem->n, NULL);
    finish_job(session, problem, job);
}

double time_saxpy(const ocl_session *session, const saxpy_problem *problem, grid_style style)
{
    const saxpy_job job = start_job(session, problem);

    // TODO (task 4): launch in the given style, and take the time from the launch's event.
    const double ms = 0;

    finish_job(session, problem, job);
    return ms;
}
