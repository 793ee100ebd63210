// For clients.bats: a product by CLBlast, compared with one by plain loops.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

#if __has_include(<clblast_c.h>) // so that the linter can do without it
#include <clblast_c.h>

enum { SIDE = 70, CELLS = SIDE * SIDE };

static float left[CELLS], product[CELLS];

static int count_wrong_cells(void)
{
    int wrong = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        float sum = 0;
        for (int k = 0; k < SIDE; k++)
            sum += left[cell / SIDE * SIDE + k] * left[k * SIDE + cell % SIDE];
        wrong += sum != product[cell];
    }
    return wrong;
}

int main(void)
{
    for (int cell = 0; cell < CELLS; cell++)
        left[cell] = (float)(cell % 11);
    cl_device_id device = NULL;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem from = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof left, left, NULL);
    cl_mem to = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof product, product, NULL);
    const CLBlastStatusCode status =
        CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
                     SIDE, 1, from, 0, SIDE, from, 0, SIDE, 0, to, 0, SIDE, &queue, NULL);
    clEnqueueReadBuffer(queue, to, CL_TRUE, 0, sizeof product, product, 0, NULL, NULL);
    puts(status == CLBlastSuccess && count_wrong_cells() == 0 ? "right" : "wrong");
    CLBlastClearCache();
    clReleaseMemObject(from);
    clReleaseMemObject(to);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
#endif
