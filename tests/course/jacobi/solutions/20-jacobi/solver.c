// Lab 20: the buffers and the launches. solver.h says what each function must do.
#include "solver.h"

static cl_mem make_buffer(const ocl_session *session, size_t bytes, const void *contents)
{
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_int error;
    cl_mem buffer = clCreateBuffer(session->context, flags, bytes, (void *)contents, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

static cl_kernel make_kernel(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    return kernel;
}

// Enqueues the kernel on groups of one row that cover width x height work-items.
static void launch(const solver *s, cl_kernel kernel, cl_uint dimensions, size_t width,
                   size_t height)
{
    size_t limit;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, s->session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof limit, &limit, NULL));
    const size_t local[] = {limit < 8 ? limit : 8, 1};
    const size_t global[] = {whole_groups(width, local[0]), height};
    OCL_CHECK(clEnqueueNDRangeKernel(s->session->queue, kernel, dimensions, NULL, global, local, 0,
                                     NULL, NULL));
}

solver solver_open(const ocl_session *session, const cl_float *start, cl_uint rows, cl_uint columns)
{
    const size_t bytes = sizeof *start * rows * columns;
    solver s = {.session = session, .rows = rows, .columns = columns};
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    s.sweep = make_kernel(program, "sweep");
    s.residual = make_kernel(program, "residual");
    OCL_CHECK(clReleaseProgram(program));
    s.grid = make_buffer(session, bytes, start);
    s.next = make_buffer(session, bytes, NULL);
    s.largest = make_buffer(session, sizeof(cl_uint), NULL);
    return s;
}

cl_float solver_step(solver *s)
{
    cl_command_queue queue = s->session->queue;
    const cl_uint cells = s->rows * s->columns;
    cl_float change = 0;
    OCL_CHECK(
        clEnqueueWriteBuffer(queue, s->largest, CL_TRUE, 0, sizeof change, &change, 0, NULL, NULL));

    OCL_CHECK(clSetKernelArg(s->sweep, 0, sizeof(cl_mem), &s->grid));
    OCL_CHECK(clSetKernelArg(s->sweep, 1, sizeof(cl_mem), &s->next));
    OCL_CHECK(clSetKernelArg(s->sweep, 2, sizeof s->rows, &s->rows));
    OCL_CHECK(clSetKernelArg(s->sweep, 3, sizeof s->columns, &s->columns));
    launch(s, s->sweep, 2, s->columns, s->rows);

    OCL_CHECK(clSetKernelArg(s->residual, 0, sizeof(cl_mem), &s->grid));
    OCL_CHECK(clSetKernelArg(s->residual, 1, sizeof(cl_mem), &s->next));
    OCL_CHECK(clSetKernelArg(s->residual, 2, sizeof(cl_mem), &s->largest));
    OCL_CHECK(clSetKernelArg(s->residual, 3, sizeof cells, &cells));
    launch(s, s->residual, 1, cells, 1);

    // SOLUTION BEGIN
    //> // TODO (task 4): read the residual into `change`, and swap the two grids.
    OCL_CHECK(
        clEnqueueReadBuffer(queue, s->largest, CL_TRUE, 0, sizeof change, &change, 0, NULL, NULL));
    cl_mem newest = s->next;
    s->next = s->grid;
    s->grid = newest;
    // SOLUTION END
    return change;
}

void solver_close(solver *s)
{
    OCL_CHECK(clReleaseKernel(s->sweep));
    OCL_CHECK(clReleaseKernel(s->residual));
    // SOLUTION BEGIN
    //> // TODO (task 4): release the buffers.
    OCL_CHECK(clReleaseMemObject(s->grid));
    OCL_CHECK(clReleaseMemObject(s->next));
    OCL_CHECK(clReleaseMemObject(s->largest));
    // SOLUTION END
}
