// One right scene that calls all of OpenCL 1.2, and checks what each call did.
#include <stdatomic.h>

#include "scene.h"

#define ASK(function, type, ...) OK(function(__VA_ARGS__, sizeof(type), &(type){0}, NULL))

enum { SIDE = 4, PIXEL = 4 * sizeof(int), PITCH = 8 * sizeof(int) };

static const size_t corner[3];
static const cl_image_format four_ints = {CL_RGBA, CL_SIGNED_INT32};
static atomic_int callbacks;

static void CL_CALLBACK on_build(cl_program program, void *unused)
{
    callbacks += program && !unused;
}

static void CL_CALLBACK on_death(cl_mem memory, void *unused)
{
    callbacks += memory && !unused;
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *unused)
{
    callbacks += event && status == CL_COMPLETE && !unused;
}

static void CL_CALLBACK double_all(void *block)
{
    for (int i = 0; i < N; i++)
        (*(int **)block)[i] *= 2;
}

// The simulator has neither sub-devices nor built-in kernels, and a program has to allow for that.
static void use_devices(void)
{
    char name[256];
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    EXPECT(!clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunction"));
    EXPECT(!clGetExtensionFunctionAddress("clNoSuchFunction"));
    ASK(clGetDeviceInfo, cl_uint, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    EXPECT(!clCreateProgramWithBuiltInKernels(context, 1, &device, "no_such_kernel", NULL));

    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id part = device;
    if (clCreateSubDevices(device, one_unit, 1, &part, NULL) != CL_SUCCESS)
        OK(clRetainDevice(part));
    OK(clRetainDevice(part));
    ASK(clGetDeviceInfo, cl_uint, part, CL_DEVICE_MAX_COMPUTE_UNITS);
    OK(clReleaseDevice(part));
    OK(clReleaseDevice(part));

    const cl_context_properties on[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context second = clCreateContextFromType(on, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    OK(clRetainContext(second));
    ASK(clGetContextInfo, cl_uint, second, CL_CONTEXT_NUM_DEVICES);
    OK(clReleaseContext(second));
    OK(clReleaseContext(second));
    OK(clRetainCommandQueue(queue));
    ASK(clGetCommandQueueInfo, cl_context, queue, CL_QUEUE_CONTEXT);
    OK(clReleaseCommandQueue(queue));
}

static void use_buffers(void)
{
    const size_t left_half[] = {PITCH / 2, 8, 1}, right[] = {PITCH / 2, 0, 0};
    OK(clEnqueueFillBuffer(queue, out, &(int){-1}, sizeof(int), 0, BYTES, NO_EVENTS));
    OK(clEnqueueWriteBufferRect(queue, out, CL_FALSE, corner, corner, left_half, PITCH, 0, PITCH, 0,
                                numbers, NO_EVENTS));
    OK(clEnqueueCopyBufferRect(queue, in, out, right, right, left_half, PITCH, 0, PITCH, 0,
                               NO_EVENTS));
    OK(clEnqueueReadBufferRect(queue, out, CL_TRUE, corner, corner, (size_t[]){PITCH, 8, 1}, 0, 0,
                               0, 0, results, NO_EVENTS));
    EXPECT(holds_multiples(results, 1));

    const cl_buffer_region upper = {BYTES / 2, BYTES / 2};
    cl_mem half = clCreateSubBuffer(out, 0, CL_BUFFER_CREATE_TYPE_REGION, &upper, NULL);
    OK(clSetMemObjectDestructorCallback(half, on_death, NULL));
    OK(clRetainMemObject(half));
    ASK(clGetMemObjectInfo, size_t, half, CL_MEM_OFFSET);
    OK(clEnqueueCopyBuffer(queue, in, half, 0, 0, BYTES / 2, NO_EVENTS));
    OK(clEnqueueMigrateMemObjects(queue, 1, &out, 0, NO_EVENTS));
    int *mapped = map(out, CL_MAP_READ);
    EXPECT(mapped[N / 2 + 3] == 3);
    unmap(out, mapped);
    OK(clReleaseMemObject(half));
    OK(clReleaseMemObject(half));

    cl_mem block = out;
    OK(clEnqueueWriteBuffer(queue, out, CL_FALSE, 0, BYTES, numbers, NO_EVENTS));
    OK(clEnqueueNativeKernel(queue, double_all, (void *)&block, sizeof(cl_mem), 1, &out,
                             &(const void *){(const void *)&block}, NO_EVENTS));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 2));
}

static void expect_image(cl_mem image, const size_t *extent)
{
    memset(results, 0, BYTES);
    OK(clEnqueueReadImage(queue, image, CL_TRUE, corner, extent, 0, 0, results, NO_EVENTS));
    EXPECT(holds_multiples(results, 1));
}

static void copy_and_fill(cl_mem first, cl_mem second, const size_t *extent)
{
    OK(clEnqueueCopyImage(queue, first, second, corner, corner, extent, NO_EVENTS));
    expect_image(second, extent);
    OK(clEnqueueFillImage(queue, first, (int[]){7, 7, 7, 7}, corner, extent, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, first, out, corner, extent, 0, NO_EVENTS));
    fetch(queue, out);
    EXPECT(results[0] == 7 && results[N - 1] == 7);
}

// Both images hold as many bytes as `in`, and are released.
static void use_image_pair(cl_mem first, cl_mem second, const size_t *extent)
{
    const size_t last[] = {extent[0] - 1, extent[1] - 1, extent[2] - 1}, one[] = {1, 1, 1};
    size_t row_pitch, slice_pitch;
    ASK(clGetImageInfo, size_t, first, CL_IMAGE_WIDTH);
    OK(clEnqueueWriteImage(queue, first, CL_FALSE, corner, extent, 0, 0, numbers, NO_EVENTS));
    cl_mem_object_type type = 0;
    OK(clGetMemObjectInfo(first, CL_MEM_TYPE, sizeof type, &type, NULL));
    // PoCL 3.1 refuses to copy an image of a buffer, and crashes on filling one.
    if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        copy_and_fill(first, second, extent);
    OK(clEnqueueCopyBufferToImage(queue, in, first, 0, corner, extent, NO_EVENTS));
    int *pixel = clEnqueueMapImage(queue, first, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, last, one,
                                   &row_pitch, &slice_pitch, NO_EVENTS, NULL);
    EXPECT(pixel && pixel[3] == N - 1);
    unmap(first, pixel);
    expect_image(first, extent);
    OK(clReleaseMemObject(first));
    OK(clReleaseMemObject(second));
}

static cl_mem new_image(cl_mem_object_type type, const size_t *extent)
{
    cl_image_desc shape = {.image_type = type, .image_width = extent[0]};
    *(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? &shape.image_array_size : &shape.image_height) =
        extent[1];
    *(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? &shape.image_array_size : &shape.image_depth) =
        extent[2];
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = new_buffer(CL_MEM_READ_WRITE, NULL);
    return clCreateImage(context, CL_MEM_READ_WRITE, &four_ints, &shape, NULL, NULL);
}

static void use_images(void)
{
    static const size_t row[] = {16, 1, 1}, square[] = {SIDE, SIDE, 1}, box[] = {SIDE, 2, 2};
    static const struct {
        cl_mem_object_type type;
        const size_t *extent;
    } kinds[] = {{CL_MEM_OBJECT_IMAGE1D, row},          {CL_MEM_OBJECT_IMAGE1D_BUFFER, row},
                 {CL_MEM_OBJECT_IMAGE1D_ARRAY, square}, {CL_MEM_OBJECT_IMAGE2D, square},
                 {CL_MEM_OBJECT_IMAGE2D_ARRAY, box},    {CL_MEM_OBJECT_IMAGE3D, box}};
    cl_uint formats = 0;
    OK(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, 0, NULL,
                                  &formats));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        use_image_pair(new_image(kinds[i].type, kinds[i].extent),
                       new_image(kinds[i].type, kinds[i].extent), kinds[i].extent);
    use_image_pair(clCreateImage2D(context, 0, &four_ints, SIDE, SIDE, 0, NULL, NULL),
                   new_image(CL_MEM_OBJECT_IMAGE2D, square), square);
    use_image_pair(clCreateImage3D(context, 0, &four_ints, SIDE, 2, 2, 0, 0, NULL, NULL),
                   new_image(CL_MEM_OBJECT_IMAGE3D, box), box);
}

static cl_program from_text(const char *text)
{
    return clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static cl_program linked_program(void)
{
    cl_program header = from_text("int doubled(int x);\n");
    cl_program parts[] = {
        from_text("int doubled(int x) { return 2 * x; }\n"),
        from_text("#include \"doubled.h\"\n"
                  "kernel void sample(read_only image2d_t from, sampler_t how, global int4 *to)\n"
                  "{ for (int i = 0; i < 16; i++) {\n"
                  "    int4 v = read_imagei(from, how, (int2)(i % 4, i / 4));\n"
                  "    to[i] = (int4)(doubled(v.x), v.yzw * 2); } }\n")};
    OK(clCompileProgram(parts[0], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    OK(clCompileProgram(parts[1], 1, &device, "-cl-kernel-arg-info", 1, &header,
                        &(const char *){"doubled.h"}, NULL, NULL));
    cl_program linked = clLinkProgram(context, 1, &device, NULL, 2, parts, NULL, NULL, NULL);
    OK(clReleaseProgram(header));
    OK(clReleaseProgram(parts[0]));
    OK(clReleaseProgram(parts[1]));
    return linked;
}

static void use_a_linked_kernel(void)
{
    cl_program program = linked_program();
    cl_kernel kernel = NULL;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    OK(clRetainKernel(kernel));
    ASK(clGetKernelInfo, cl_uint, kernel, CL_KERNEL_NUM_ARGS);
    ASK(clGetKernelWorkGroupInfo, size_t, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    cl_uint space;
    cl_int status =
        clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    EXPECT(status == CL_SUCCESS || status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    cl_mem image = clCreateImage2D(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, &four_ints,
                                   SIDE, SIDE, (size_t)SIDE * PIXEL, numbers, NULL);
    cl_sampler how = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    OK(clRetainSampler(how));
    ASK(clGetSamplerInfo, cl_filter_mode, how, CL_SAMPLER_FILTER_MODE);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&image));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_sampler), (void *)&how));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), (void *)&out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 2));
    for (int i = 0; i < 2; i++) {
        OK(clReleaseSampler(how));
        OK(clReleaseKernel(kernel));
    }
    OK(clReleaseMemObject(image));
    OK(clReleaseProgram(program));
}

static cl_kernel kernel_from_a_binary(void)
{
    size_t size = 0;
    OK(clGetProgramInfo(built_program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(built_program(), CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary,
                        NULL));
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   &(const unsigned char *){binary}, NULL, NULL);
    free(binary);
    OK(clRetainProgram(program));
    OK(clBuildProgram(program, 1, &device, NULL, on_build, NULL));
    ASK(clGetProgramBuildInfo, cl_build_status, program, device, CL_PROGRAM_BUILD_STATUS);
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&in));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&out));
    OK(clReleaseProgram(program));
    OK(clReleaseProgram(program));
    return kernel;
}

static void use_events(void)
{
    cl_kernel kernel = kernel_from_a_binary();
    cl_event *gate = new_event(), *ran = new_event(), *marker = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueFillBuffer(queue, out, &(int){0}, sizeof(int), 0, BYTES, NO_EVENTS));
    OK(clEnqueueBarrierWithWaitList(queue, 1, gate, NULL));
    launch_after(queue, kernel, NULL, ran);
    OK(clSetEventCallback(*ran, CL_COMPLETE, on_event, NULL));
    OK(clEnqueueMarkerWithWaitList(queue, 1, ran, NULL));
    OK(clEnqueueWaitForEvents(queue, 1, ran));
    OK(clEnqueueBarrier(queue));
    OK(clEnqueueMarker(queue, marker));
    OK(clFlush(queue));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    OK(clWaitForEvents(1, marker));
    OK(clRetainEvent(*ran));
    ASK(clGetEventInfo, cl_command_type, *ran, CL_EVENT_COMMAND_TYPE);
    ASK(clGetEventProfilingInfo, cl_ulong, *ran, CL_PROFILING_COMMAND_END);
    OK(clReleaseEvent(*ran));
    OK(clReleaseKernel(kernel));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 2));
}

SCENE(api_from_end_to_end, RIGHT)
{
    use_devices();
    use_buffers();
    use_images();
    use_a_linked_kernel();
    use_events();
    OK(clUnloadPlatformCompiler(platform));
    OK(clUnloadCompiler());
    OK(clFinish(queue));
    // Callbacks may come on another thread.
    while (callbacks < 3)
        continue;
}
