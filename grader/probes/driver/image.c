// Arguments that are images or samplers: their words in launch.txt, and their OpenCL objects.
#include <string.h>

#include "probes/driver/driver.h"

static bool is_normalised(const char *word)
{
    if (strcmp(word, "normalised") != 0 && strcmp(word, "plain") != 0)
        stop_with_error("launch.txt has \"%s\" where normalised or plain belongs", word);
    return strcmp(word, "normalised") == 0;
}

static cl_channel_type channel_type(const launch_argument *argument, bool normalised)
{
    static const cl_channel_type types[OCL_DOUBLE + 1][2] = {
        [OCL_CHAR] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [OCL_UCHAR] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [OCL_SHORT] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [OCL_USHORT] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [OCL_INT] = {CL_SIGNED_INT32},
        [OCL_UINT] = {CL_UNSIGNED_INT32},
        [OCL_FLOAT] = {CL_FLOAT},
    };
    const cl_channel_type type = types[argument->array.type][normalised];
    if (type == 0)
        stop_with_error("%s cannot be an image, since no channel holds a %s%s", argument->name,
                        normalised ? "normalised " : "", ocl_type_name(argument->array.type));
    return type;
}

void image_describe(launch_argument *argument, const char *scale)
{
    const ocl_array *array = &argument->array;
    if (array->count == 0 || (array->rank != 2 && (array->rank != 3 || array->shape[2] != 4)))
        stop_with_error("the image %s must be rows x columns, or rows x columns x 4",
                        argument->name);
    argument->is_image = true;
    argument->format.image_channel_order = array->rank == 2 ? CL_R : CL_RGBA;
    argument->format.image_channel_data_type = channel_type(argument, is_normalised(scale));
}

static cl_addressing_mode address_named(const char *name)
{
    static const struct {
        const char *name;
        cl_addressing_mode mode;
    } modes[] = {{"none", CL_ADDRESS_NONE},
                 {"clamp-to-edge", CL_ADDRESS_CLAMP_TO_EDGE},
                 {"clamp", CL_ADDRESS_CLAMP},
                 {"repeat", CL_ADDRESS_REPEAT},
                 {"mirrored-repeat", CL_ADDRESS_MIRRORED_REPEAT}};
    for (size_t i = 0; i < sizeof modes / sizeof modes[0]; i++)
        if (strcmp(modes[i].name, name) == 0)
            return modes[i].mode;
    stop_with_error("launch.txt has the unknown address mode \"%s\"", name);
}

sampler_settings sampler_describe(const char *scale, const char *address, const char *filter)
{
    if (strcmp(filter, "linear") != 0 && strcmp(filter, "nearest") != 0)
        stop_with_error("launch.txt has \"%s\" where nearest or linear belongs", filter);
    return (sampler_settings){is_normalised(scale), address_named(address),
                              strcmp(filter, "linear") == 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST};
}

cl_mem image_make(const ocl_session *session, const launch_argument *argument)
{
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = argument->array.shape[1],
                                 .image_height = argument->array.shape[0]};
    const bool filled = argument->role == ROLE_INPUT;
    cl_int error = CL_SUCCESS;
    cl_mem image = clCreateImage(
        session->context, filled ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY,
        &argument->format, &shape, filled ? argument->array.data : NULL, &error);
    // Some builds of PoCL have only images of four channels.
    if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED || error == CL_INVALID_OPERATION)
        events_write(
            &(probe_event){.kind = EVENT_DEVICE_LACKS, .what = "images of this case's format"});
    OCL_CHECK_CODE(error, "clCreateImage");
    return image;
}

void image_fetch(const ocl_session *session, cl_mem image, const ocl_array *array)
{
    const size_t origin[3] = {0};
    const size_t region[3] = {array->shape[1], array->shape[0], 1};
    OCL_CHECK(clEnqueueReadImage(session->queue, image, CL_TRUE, origin, region, 0, 0, array->data,
                                 0, NULL, NULL));
}

cl_sampler sampler_make(const ocl_session *session, sampler_settings settings)
{
    cl_int error = CL_SUCCESS;
    cl_sampler sampler = clCreateSampler(session->context, settings.normalised, settings.address,
                                         settings.filter, &error);
    OCL_CHECK_CODE(error, "clCreateSampler");
    return sampler;
}

sim_image image_simulate(const launch_argument *argument)
{
    const ocl_array *array = &argument->array;
    return (sim_image){.type = CL_MEM_OBJECT_IMAGE2D,
                       .channel_order = argument->format.image_channel_order,
                       .channel_type = argument->format.image_channel_data_type,
                       .pixel_bytes = ocl_array_bytes(array) / (array->shape[0] * array->shape[1]),
                       .extent = {array->shape[1], array->shape[0], 1}};
}

uint32_t sampler_simulate(sampler_settings settings)
{
    // In the order of the host's constants.
    static const uint32_t addresses[] = {0, SAMPLER_CLAMP_TO_EDGE, SAMPLER_CLAMP, SAMPLER_REPEAT,
                                         SAMPLER_MIRRORED_REPEAT};
    return (settings.normalised ? SAMPLER_NORMALISED : 0U) +
           addresses[settings.address - CL_ADDRESS_NONE] +
           (settings.filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}
