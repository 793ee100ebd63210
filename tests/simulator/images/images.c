// Reads and writes images of every type, in the kernels of ./images.cl.
//
//     images values SEED     prints what comes of random pixels, samplers and coordinates
//     images strays TYPE     reads and writes past the last axis of one type of image, from 0 to 5
//
// Each line of values is a name, how far two right devices may be apart, and some numbers.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { LINE, LINE_BUFFER, LINES, PLANE, PLANES, VOLUME, TYPES };
enum { WITHOUT_SAMPLER, AT_INTEGERS, AT_FLOATS };
enum { MOST_PIXELS = 5 * 4 * 3, LARGEST_PIXEL = 16, READS = 16 };

typedef struct {
    const char *name;
    cl_mem_object_type type;
    unsigned dimensions, axes;
    size_t extent[3];
} shape;

static const shape shapes[TYPES] = {
    {"1d", CL_MEM_OBJECT_IMAGE1D, 1, 1, {7, 1, 1}},
    {"1d-buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, 1, {6, 1, 1}},
    {"1d-array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 2, {5, 3, 1}},
    {"2d", CL_MEM_OBJECT_IMAGE2D, 2, 2, {5, 4, 1}},
    {"2d-array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 3, {3, 5, 2}},
    {"3d", CL_MEM_OBJECT_IMAGE3D, 3, 3, {5, 4, 3}},
};

typedef struct {
    const char *name;
    cl_channel_order order;
    size_t channels;
} order;

// Those that PoCL may have. tests/unit/simulator/test_pixels.c has the others.
static const order orders[] = {
    {"rgba", CL_RGBA, 4}, {"bgra", CL_BGRA, 4}, {"argb", CL_ARGB, 4},
    {"a", CL_A, 1},       {"r", CL_R, 1},       {"rg", CL_RG, 2},
};

typedef struct {
    const char *name;
    cl_channel_type type;
    int suffix;
    size_t bytes;
} channel;

static const channel channels[] = {
    {"float", CL_FLOAT, 'f', 4},           {"half", CL_HALF_FLOAT, 'f', 2},
    {"unorm8", CL_UNORM_INT8, 'f', 1},     {"unorm16", CL_UNORM_INT16, 'f', 2},
    {"snorm8", CL_SNORM_INT8, 'f', 1},     {"snorm16", CL_SNORM_INT16, 'f', 2},
    {"int8", CL_SIGNED_INT8, 'i', 1},      {"int16", CL_SIGNED_INT16, 'i', 2},
    {"int32", CL_SIGNED_INT32, 'i', 4},    {"uint8", CL_UNSIGNED_INT8, 'u', 1},
    {"uint16", CL_UNSIGNED_INT16, 'u', 2}, {"uint32", CL_UNSIGNED_INT32, 'u', 4},
};

typedef struct {
    const char *name;
    int way;
    cl_bool is_normalised;
    cl_addressing_mode mode;
    cl_filter_mode filter;
} sampling;

static const sampling samplings[] = {
    {"no-sampler", WITHOUT_SAMPLER, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
    {"int-none", AT_INTEGERS, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
    {"int-edge", AT_INTEGERS, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
    {"int-clamp", AT_INTEGERS, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
    {"none", AT_FLOATS, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
    {"edge", AT_FLOATS, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
    {"clamp", AT_FLOATS, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
    {"normal-edge", AT_FLOATS, CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
    {"normal-clamp", AT_FLOATS, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
    {"repeat", AT_FLOATS, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST},
    {"mirror", AT_FLOATS, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST},
    {"linear-edge", AT_FLOATS, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR},
    {"linear-clamp", AT_FLOATS, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR},
    {"linear-normal-edge", AT_FLOATS, CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR},
    {"linear-normal-clamp", AT_FLOATS, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR},
    {"linear-repeat", AT_FLOATS, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR},
    {"linear-mirror", AT_FLOATS, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR},
};

// An image of each type, all in one format.
typedef struct {
    const order *order;
    const channel *channel;
    cl_mem images[TYPES];
    cl_mem buffer; // of the 1D buffer image
} album;

typedef union {
    float f[4];
    cl_int i[4];
    cl_uint u[4];
} quad;

static cl_context context;
static cl_command_queue queue;
static cl_kernel reader, writer;
static cl_ulong random_state;
static cl_int status;

static void must(cl_int outcome, const char *what)
{
    if (outcome == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with %d\n", what, outcome);
    exit(1);
}

static cl_uint random_bits(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (cl_uint)(random_state >> 32);
}

// An odd multiple of 1/128, which is exact in any product here and never on a pixel's edge.
static float random_between(int least, int most)
{
    return (float)least + (float)(random_bits() % (64U * (unsigned)(most - least)) * 2 + 1) / 128;
}

static void open_device(void)
{
    static char source[8192];
    const char *text = source;
    FILE *file = fopen("images.cl", "r");
    must(!file || !fread(source, 1, sizeof source - 1, file) || fclose(file), "reading images.cl");

    cl_platform_id platform;
    cl_device_id device;
    must(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    must(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    must(status, "clCreateCommandQueue");
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    must(status, "clCreateProgramWithSource");
    must(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "clBuildProgram");
    reader = clCreateKernel(program, "read_pixels", &status);
    must(status, "clCreateKernel");
    writer = clCreateKernel(program, "write_pixels", &status);
    must(status, "clCreateKernel");
    clReleaseProgram(program);
}

static cl_mem new_buffer(void *data, size_t size)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, &status);
    must(status, "clCreateBuffer");
    return buffer;
}

static void draw_pixels(const channel *c, unsigned char *pixels, size_t size)
{
    for (size_t at = 0; at < size; at += c->bytes) {
        quad value = {.u = {random_bits()}};
        if (c->type == CL_FLOAT)
            value.f[0] = random_between(-2, 2);
        if (c->type == CL_HALF_FLOAT)
            value.u[0] &= ~0x4000U; // below 2
        memcpy(pixels + at, &value, c->bytes);
    }
}

// False if the device lacks the format.
static bool open_album(album *a)
{
    const cl_image_format format = {a->order->order, a->channel->type};
    cl_image_format known[256];
    cl_uint count;
    must(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                    LENGTH(known), known, &count),
         "clGetSupportedImageFormats");
    while (count > 0 && memcmp(&known[count - 1], &format, sizeof format) != 0)
        count--;
    if (count == 0)
        return false;

    unsigned char pixels[MOST_PIXELS * LARGEST_PIXEL];
    draw_pixels(a->channel, pixels, sizeof pixels);
    a->buffer = new_buffer(pixels, sizeof pixels);
    for (int type = 0; type < TYPES; type++) {
        const shape *s = &shapes[type];
        const bool has_buffer = type == LINE_BUFFER;
        const cl_image_desc description = {
            .image_type = s->type,
            .image_width = s->extent[0],
            .image_height = s->dimensions > 1 ? s->extent[1] : 0,
            .image_depth = s->dimensions > 2 ? s->extent[2] : 0,
            .image_array_size = s->axes > s->dimensions ? s->extent[s->dimensions] : 0,
            .buffer = has_buffer ? a->buffer : NULL,
        };
        a->images[type] = clCreateImage(context, has_buffer ? 0 : CL_MEM_COPY_HOST_PTR, &format,
                                        &description, has_buffer ? NULL : pixels, &status);
        must(status, "clCreateImage");
    }
    return true;
}

static void close_album(const album *a)
{
    for (int type = 0; type < TYPES; type++)
        clReleaseMemObject(a->images[type]);
    clReleaseMemObject(a->buffer);
}

static void launch(cl_kernel kernel, const album *a, int type, quad *places, quad *colours,
                   size_t count)
{
    cl_mem buffers[] = {new_buffer(places, count * sizeof *places),
                        new_buffer(colours, count * sizeof *colours)};
    cl_uint next = 0;
    for (int i = 0; i < TYPES; i++)
        must(clSetKernelArg(kernel, next++, sizeof(cl_mem), &a->images[i]), "an image");
    must(clSetKernelArg(kernel, next++, sizeof type, &type), "the type");
    must(clSetKernelArg(kernel, next++, sizeof(int), &a->channel->suffix), "the suffix");
    for (size_t i = 0; i < 2; i++)
        must(clSetKernelArg(kernel, next++, sizeof(cl_mem), &buffers[i]), "a buffer");
    // Groups of one size, since PoCL compiles again for each.
    const size_t local = count % READS == 0 ? READS : 1;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &local, 0, NULL, NULL), "a launch");
    must(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, count * sizeof *colours, colours, 0,
                             NULL, NULL),
         "clEnqueueReadBuffer");
    for (size_t i = 0; i < 2; i++)
        clReleaseMemObject(buffers[i]);
}

static void read_at(const album *a, int type, const sampling *how, quad *places, quad *colours)
{
    cl_sampler sampler =
        clCreateSampler(context, how->is_normalised, how->mode, how->filter, &status);
    must(status, "clCreateSampler");
    must(clSetKernelArg(reader, TYPES + 4, sizeof how->way, &how->way), "the way");
    must(clSetKernelArg(reader, TYPES + 5, sizeof(cl_sampler), &sampler), "the sampler");
    launch(reader, a, type, places, colours, READS);
    clReleaseSampler(sampler);
}

static void start_line(const album *a, int type, const char *what, double tolerance)
{
    printf("%s/%s/%s/%s %g", a->order->name, a->channel->name, shapes[type].name, what, tolerance);
}

static void print_reads(const album *a, int type, const sampling *how)
{
    const shape *s = &shapes[type];
    const int suffix = a->channel->suffix;
    const int margin = how->mode == CL_ADDRESS_NONE ? 0 : 2;
    quad places[READS] = {0}, colours[READS] = {0};
    for (size_t i = 0; i < READS; i++)
        for (unsigned axis = 0; axis < s->axes; axis++)
            places[i].f[axis] = how->is_normalised && axis < s->dimensions
                                    ? random_between(i % 2 ? -2 : 0, i % 2 ? 3 : 1)
                                    : random_between(-margin, (int)s->extent[axis] + margin);
    read_at(a, type, how, places, colours);
    start_line(a, type, how->name, suffix == 'f' ? 1e-5 : 0);
    for (size_t i = 0; i < READS; i++)
        for (size_t part = 0; part < 4; part++)
            printf(" %.10g", suffix == 'f'   ? (double)colours[i].f[part]
                             : suffix == 'i' ? (double)colours[i].i[part]
                                             : (double)colours[i].u[part]);
    putchar('\n');
}

static void print_writes(const album *a, int type)
{
    const size_t *extent = shapes[type].extent;
    const size_t count = extent[0] * extent[1] * extent[2];
    quad places[MOST_PIXELS], colours[MOST_PIXELS];
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / extent[0], layer = row / extent[1];
        places[i] = (quad){.f = {(float)(i % extent[0]), (float)(row % extent[1]), (float)layer}};
        for (size_t part = 0; part < 4; part++) {
            const cl_uint shift = random_bits() % 32;
            if (a->channel->suffix == 'f')
                colours[i].f[part] = random_between(-2, 2);
            else
                colours[i].i[part] = (cl_int)random_bits() >> shift;
        }
    }
    launch(writer, a, type, places, colours, count);
    start_line(a, type, "queries", 0);
    printf(" %u %u %u %u\n", colours[0].u[0], colours[0].u[1], colours[0].u[2], colours[0].u[3]);

    unsigned char pixels[MOST_PIXELS * LARGEST_PIXEL];
    must(clEnqueueReadImage(queue, a->images[type], CL_TRUE, (size_t[3]){0}, extent, 0, 0, pixels,
                            0, NULL, NULL),
         "clEnqueueReadImage");
    start_line(a, type, "writes", 0);
    for (size_t i = 0; i < count * a->order->channels; i++) {
        cl_uint bits = 0;
        memcpy(&bits, pixels + i * a->channel->bytes, a->channel->bytes);
        printf(" %u", bits);
    }
    putchar('\n');
}

static bool is_defined(const album *a, int type, const sampling *how)
{
    return (how->filter == CL_FILTER_NEAREST || a->channel->suffix == 'f') &&
           (how->way == WITHOUT_SAMPLER || type != LINE_BUFFER);
}

static void print_values(cl_ulong seed)
{
    for (size_t format = 0; format < LENGTH(orders) * LENGTH(channels); format++) {
        album a = {.order = &orders[format / LENGTH(channels)],
                   .channel = &channels[format % LENGTH(channels)]};
        random_state = seed << 16 | format; // whatever other formats the device has
        if (!open_album(&a))
            continue;
        for (int type = 0; type < TYPES; type++) {
            for (size_t i = 0; i < LENGTH(samplings); i++)
                if (is_defined(&a, type, &samplings[i]))
                    print_reads(&a, type, &samplings[i]);
            print_writes(&a, type);
        }
        close_album(&a);
    }
}

// A read takes the nearest layer, so only a write can pass the end of an array of images.
static void stray(int type)
{
    const shape *s = &shapes[type];
    album a = {.order = orders, .channel = channels};
    must(!open_album(&a), "finding RGBA floats");
    quad places[READS] = {0}, colours[READS] = {0};
    places[0].f[s->axes - 1] = (float)s->extent[s->axes - 1];
    launch(writer, &a, type, places, colours, 1);
    places[1].f[s->dimensions - 1] = -1;
    places[0].f[s->axes - 1] -= s->axes == s->dimensions;
    read_at(&a, type, samplings, places, colours);
    close_album(&a);
}

int main(int argc, char **argv)
{
    must(argc != 3, "reading the arguments");
    const cl_ulong number = strtoull(argv[2], NULL, 10);
    open_device();
    if (strcmp(argv[1], "strays") == 0)
        stray((int)(number % TYPES));
    else
        print_values(number);
    clReleaseKernel(reader);
    clReleaseKernel(writer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
