// Scenes for the simulated device: its programs, its kernels and what it refuses.
#include <fenv.h>

#include "scene.h"

static const size_t corner[3];

static cl_program from_text(const char *text)
{
    return clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_program compiled(const char *text)
{
    cl_program program = from_text(text);
    OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

static bool log_has(cl_program program, const char *part)
{
    char log[1024];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return strstr(log, part) != NULL;
}

// Runs the kernel k(global int *) once, releases the program, and returns what it stored.
static int result_of(cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    OK(set_memory(kernel, 0, out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    fetch(queue, out);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    return results[0];
}

SCENE(simulated_device_is_its_own, RIGHT)
{
    char text[512];
    cl_ulong bytes = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, NULL));
    EXPECT(strncmp(text, "OpenCL 1.2 ", strlen("OpenCL 1.2 ")) == 0);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof bytes, &bytes, NULL));
    EXPECT(bytes == 65536);
    EXPECT(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof bytes, &bytes, NULL) ==
           CL_INVALID_VALUE);
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof bytes, &bytes, NULL));
    const bool has_doubles = !getenv("CLKIT_NO_DOUBLES");
    EXPECT(!!strstr(text, "cl_khr_fp64") == has_doubles && !!bytes == has_doubles);
}

SCENE(simulated_builds_fail_and_are_made_good, RIGHT)
{
    cl_program program = from_text("kernel void k(global int *to)\n{ *to = VALUE; }");
    EXPECT(build(program, "--no-such-option") == CL_INVALID_BUILD_OPTIONS);
    EXPECT(build(program, NULL) == CL_BUILD_PROGRAM_FAILURE && log_has(program, "kernel.cl:2:"));
    OK(build(program, "-DVALUE=1"));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    EXPECT(build(program, "-DVALUE=2") == CL_INVALID_OPERATION);
    OK(clReleaseKernel(kernel));
    OK(build(program, "-D VALUE=3"));
    EXPECT(!log_has(program, "error") && result_of(program) == 3);
}

SCENE(simulated_libraries_and_binaries, RIGHT)
{
    cl_int status;
    cl_program parts[] = {compiled("int f(void);\nkernel void k(global int *to) { *to = f(); }"),
                          compiled("int f(void) { return 42; }")};
    cl_program made = clLinkProgram(context, 0, NULL, NULL, 1, parts, NULL, NULL, &status);
    EXPECT(status == CL_LINK_PROGRAM_FAILURE && log_has(made, "error"));
    OK(clReleaseProgram(made));

    made = clLinkProgram(context, 0, NULL, "-create-library", 1, &parts[1], NULL, NULL, NULL);
    OK(clReleaseProgram(parts[1]));
    size_t size = 0;
    OK(clGetProgramInfo(made, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    const unsigned char *given = binary;
    OK(clGetProgramInfo(made, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    OK(clReleaseProgram(made));
    for (size_t place = 0; place < size; place += size / 16) {
        const size_t cut = place + 1;
        EXPECT(cut == size ||
               !clCreateProgramWithBinary(context, 1, &device, &cut, &given, NULL, NULL));
        binary[place] ^= 1;
        EXPECT(!clCreateProgramWithBinary(context, 1, &device, &size, &given, &status, NULL));
        EXPECT(status == CL_INVALID_BINARY);
        binary[place] ^= 1;
    }
    parts[1] = clCreateProgramWithBinary(context, 1, &device, &size, &given, NULL, NULL);
    free(binary);
    EXPECT(result_of(clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL)) == 42);
    OK(clReleaseProgram(parts[0]));
    OK(clReleaseProgram(parts[1]));
}

static void expect_description(cl_kernel kernel)
{
    char text[64];
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_ulong local_bytes = 0;
    OK(clGetKernelArgInfo(kernel, 3, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    EXPECT(strcmp(text, "short3") == 0);
    OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                          NULL));
    EXPECT(strcmp(text, "maybe") == 0 && qualifiers == CL_KERNEL_ARG_TYPE_CONST);
    OK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                &local_bytes, NULL));
    EXPECT(local_bytes == 100);
}

SCENE(simulated_arguments_and_grids_are_checked, RIGHT)
{
    cl_kernel kernel =
        kernel_from("kernel __attribute__((reqd_work_group_size(8, 1, 1)))\n"
                    "void k(global int *to, global const int *maybe, local int *tile, short3 v)\n"
                    "{ to[get_global_id(0) - 8] = (maybe ? 0 : v.z) * (get_global_id(0) - 8); }");
    const cl_short3 value = {{0, 0, 5}};
    const size_t offset = 8, global = N, local = 8;
    EXPECT(clSetKernelArg(kernel, 0, 4, (void *)&out) == CL_INVALID_ARG_SIZE);
    EXPECT(set_memory(kernel, 0, (cl_mem)numbers) == CL_INVALID_MEM_OBJECT);
    EXPECT(set_memory(kernel, 2, out) == CL_INVALID_ARG_VALUE);
    EXPECT(clSetKernelArg(kernel, 2, 0, NULL) == CL_INVALID_ARG_SIZE);
    EXPECT(clSetKernelArg(kernel, 3, 6, &value) == CL_INVALID_ARG_SIZE);
    EXPECT(clSetKernelArg(kernel, 3, sizeof value, NULL) == CL_INVALID_ARG_VALUE);
    OK(set_memory(kernel, 0, out));
    OK(clSetKernelArg(kernel, 2, 100, NULL));
    OK(clSetKernelArg(kernel, 3, sizeof value, &value));
    EXPECT(launch(queue, kernel, N, 8) == CL_INVALID_KERNEL_ARGS);
    OK(set_memory(kernel, 1, NULL));
    EXPECT(launch(queue, kernel, N, 16) == CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(launch(queue, kernel, (size_t)-8, 8) == CL_INVALID_GLOBAL_WORK_SIZE);
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, &local, NO_EVENTS));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 5));
    expect_description(kernel);
}

SCENE(simulated_objects_reach_no_later_call, RIGHT)
{
    cl_int status;
    size_t size;
    cl_kernel kernel = twice(in, out);
    EXPECT(!clCreateProgramWithIL(context, "il", 2, &status) && status == CL_INVALID_OPERATION);
    EXPECT(clSetKernelArgSVMPointer(kernel, 0, NULL) == CL_INVALID_OPERATION);
    EXPECT(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL) ==
           CL_INVALID_OPERATION);
    EXPECT(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL,
                                   sizeof size, &size, NULL) == CL_INVALID_OPERATION);
    EXPECT(clSetProgramSpecializationConstant(built_program(), 0, sizeof size, &size) ==
           CL_INVALID_OPERATION);
    EXPECT(clRetainKernel((cl_kernel)numbers) == CL_INVALID_KERNEL);
    EXPECT(clRetainProgram((cl_program)numbers) == CL_INVALID_PROGRAM);
}

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    cl_ulong time = 0;
    OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

SCENE(simulated_time_follows_the_work, RIGHT)
{
    cl_ulong took[3], end = 0;
    for (size_t i = 0; i < 3; i++) {
        cl_event *ran = new_event();
        const size_t global = i ? N : 1;
        OK(clEnqueueNDRangeKernel(queue, twice(in, out), 1, NULL, &global, &(size_t){1}, 0, NULL,
                                  ran));
        OK(clFinish(queue));
        EXPECT(time_of(*ran, CL_PROFILING_COMMAND_START) > end);
        end = time_of(*ran, CL_PROFILING_COMMAND_END);
        took[i] = end - time_of(*ran, CL_PROFILING_COMMAND_START);
    }
    EXPECT(0 < took[0] && took[0] < took[1] && took[1] == took[2]);
}

SCENE(simulated_rounding_is_not_the_hosts, RIGHT)
{
    cl_kernel kernel = kernel_from("kernel void k(global int *from, global int *to)\n"
                                   "{ *to = as_int(from[1] / (float)from[3]); }");
    OK(set_memory(kernel, 0, in));
    OK(set_memory(kernel, 1, out));
    fesetround(FE_DOWNWARD);
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    fetch(queue, out);
    EXPECT(results[0] == 0x3eaaaaab && fegetround() == FE_DOWNWARD);
}

SCENE(simulated_images_have_every_format, RIGHT)
{
    const cl_image_format format = {CL_RG, CL_UNORM_INT16};
    const size_t whole[] = {N, 1, 1};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = N};
    cl_mem plain = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    shape.buffer = in;
    cl_mem view = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    EXPECT(!clCreateImage(context, 0, &(cl_image_format){CL_BGRA, CL_FLOAT}, &shape, NULL, NULL));
    OK(clEnqueueFillImage(queue, view, (float[]){1, 0.2F, 0, 0}, corner, whole, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, view, plain, corner, corner, whole, NO_EVENTS));
    cl_kernel kernel = kernel_from("kernel void k(read_only image1d_t from, global int *to)\n"
                                   "{ *to = round(100 * read_imagef(from, 63).y); }");
    EXPECT(set_memory(kernel, 0, view) == CL_INVALID_MEM_OBJECT);
    OK(set_memory(kernel, 0, plain));
    OK(set_memory(kernel, 1, out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    fetch(queue, out);
    EXPECT(results[0] == 20);
    fetch(queue, in);
    EXPECT(results[N - 1] == 0x3333ffff);
    OK(clReleaseMemObject(plain));
    OK(clReleaseMemObject(view));
}

SCENE(simulated_source_may_start_with_a_byte_order_mark, RIGHT)
{
    cl_program program = from_text("\xef\xbb\xbfkernel void k(global int *out) { *out = 7; }\r\n");
    OK(build(program, NULL));
    EXPECT(result_of(program) == 7);
}

SCENE(simulated_images_take_the_hosts_pitches, RIGHT)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const size_t row = 4 * sizeof(int), slice = 4 * row, box[] = {2, 2, 2}, at[] = {1, 0, 1};
    cl_int status;
    EXPECT(!clCreateImage3D(context, 0, &format, 3, 2, 3, row, slice, NULL, &status));
    EXPECT(status == CL_INVALID_IMAGE_DESCRIPTOR);
    EXPECT(!clCreateImage2D(context, 0, &format, 0, 2, 0, NULL, &status));
    EXPECT(status == CL_INVALID_IMAGE_SIZE);
    cl_mem image =
        clCreateImage3D(context, CL_MEM_COPY_HOST_PTR, &format, 3, 2, 3, row, slice, numbers, NULL);
    OK(clEnqueueReadImage(queue, image, CL_TRUE, at, box, 0, 0, results, NO_EVENTS));
    EXPECT(memcmp(results, (int[]){17, 18, 21, 22, 33, 34, 37, 38}, 8 * sizeof(int)) == 0);
    EXPECT(clEnqueueCopyImage(queue, image, image, corner, at, box, NO_EVENTS) ==
           CL_MEM_COPY_OVERLAP);
    OK(clReleaseMemObject(image));
}

// It is played on PoCL too, which has no such format.
SCENE(lacking_format, RIGHT)
{
    cl_mem image = clCreateImage2D(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, 4, 4,
                                   0, NULL, NULL);
    EXPECT(!image == !getenv("CLKIT_SIMULATE"));
    EXPECT(!clCreateImage2D(context, 0, &(cl_image_format){CL_RGB, CL_FLOAT}, 4, 4, 0, NULL, NULL));
    if (image)
        OK(clReleaseMemObject(image));
}
