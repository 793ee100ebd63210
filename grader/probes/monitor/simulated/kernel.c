// Makes and describes the simulated device's kernels, and checks their arguments. The monitor's
// record of a kernel keeps the values.
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "probes/monitor/settings.h"
#include "stand_in.h"

enum { ATTRIBUTE_BYTES = 96 };

static const struct {
    const char *name;
    cl_mem_object_type type;
} image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
};

static const sim_kernel *find_code(const program *owner, const char *name)
{
    fault why = {0};
    const sim_kernel *code = stand_in_replaces(name) ? stand_in_new(owner, name, &why)
                                                     : sim_find_kernel(owner->loaded, name, &why);
    if (code)
        return code;
    report_finding(ID_SIMULATOR_FAILURE, call_site(), "The simulator cannot run kernel %.100s: %s.",
                   name, why.message);
    call_fail(CL_OUT_OF_RESOURCES, "The simulator cannot run it.");
    return NULL;
}

static cl_kernel kernel_new(program *owner, const sim_kernel *code)
{
    owner->references++;
    return duplicate(&(kernel){owner, code}, sizeof(kernel));
}

static bool has_kernel(const program *owner, const char *name)
{
    return text_list_has(sim_kernel_names(owner->loaded), name) || stand_in_replaces(name);
}

static cl_kernel create(cl_program handle, const char *name, cl_int *status)
{
    program *owner = (program *)handle;
    *status = !owner->loaded            ? CL_INVALID_PROGRAM_EXECUTABLE
              : !name                   ? CL_INVALID_VALUE
              : has_kernel(owner, name) ? CL_SUCCESS
                                        : CL_INVALID_KERNEL_NAME;
    const sim_kernel *code = *status ? NULL : find_code(owner, name);
    return code ? kernel_new(owner, code) : NULL;
}

static cl_int create_all(cl_program handle, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    program *owner = (program *)handle;
    if (!owner->loaded)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const text_list names = sim_kernel_names(owner->loaded);
    if (kernels && room < names.count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; kernels && i < names.count; i++)
        if (!find_code(owner, names.items[i]))
            return call_status();
    for (size_t i = 0; kernels && i < names.count; i++)
        kernels[i] = kernel_new(owner, find_code(owner, names.items[i]));
    *count = (cl_uint)names.count;
    return CL_SUCCESS;
}

// The monitor retains only a handle that it does not know, and it knows every kernel.
static cl_int retain(cl_kernel handle)
{
    (void)handle;
    return CL_INVALID_KERNEL;
}

static cl_int release(cl_kernel handle)
{
    program_drop(((kernel *)handle)->program);
    free(handle);
    return CL_SUCCESS;
}

static bool is_image(const sim_parameter *taken)
{
    return taken->kind == PARAMETER_READ_IMAGE || taken->kind == PARAMETER_WRITE_IMAGE;
}

static bool is_local(const sim_parameter *taken)
{
    return taken->kind == PARAMETER_POINTER && taken->space == SPACE_LOCAL;
}

static void check_memory(const sim_parameter *taken, const memory *given)
{
    if (!given || is_image(taken) != (given->type != CL_MEM_OBJECT_BUFFER)) {
        call_fail(CL_INVALID_MEM_OBJECT, "Parameter %s takes the address of %s cl_mem.",
                  taken->name, is_image(taken) ? "an image's" : "a buffer's");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(image_types); i++)
        if (text_equal(image_types[i].name, taken->type) && image_types[i].type != given->type)
            call_fail(CL_INVALID_MEM_OBJECT, "Parameter %s is an %s, and the image is not.",
                      taken->name, taken->type);
}

static void check_handle(const kernel *self, const sim_parameter *taken, void *handle)
{
    const bool is_sampler = taken->kind == PARAMETER_SAMPLER;
    const api_object *given = object_find(is_sampler ? KIND_SAMPLER : KIND_MEMORY, handle);
    if (is_sampler && !given)
        call_fail(CL_INVALID_SAMPLER, "Parameter %s takes the address of a cl_sampler.",
                  taken->name);
    else if (!is_sampler && (handle || is_image(taken)))
        check_memory(taken, (const memory *)given);
    while (given && given->parent)
        given = given->parent;
    if (given && given->kind == KIND_CONTEXT && given->handle != self->program->context)
        call_fail(is_sampler ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT,
                  "The object belongs to another context than the kernel.");
}

static cl_int check_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    const kernel *self = (const kernel *)handle;
    const sim_parameter *taken = &self->code->parameters.items[index];
    if (is_local(taken))
        return value ? CL_INVALID_ARG_VALUE : size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    if (!value && taken->kind != PARAMETER_POINTER)
        return CL_INVALID_ARG_VALUE;
    const size_t wanted = taken->kind == PARAMETER_VALUE ? taken->size : sizeof(cl_mem);
    if (size != wanted) {
        const bool are_compound = size > sizeof(cl_ulong) && wanted > sizeof(cl_ulong);
        call_fail_as(are_compound ? ID_ELEMENT_SIZE_DIFFERS : ID_ARGUMENT_WRONG_TYPE,
                     CL_INVALID_ARG_SIZE,
                     "The parameter `%.100s %.100s` takes %s%zu byte%s, and the size given is %zu.",
                     taken->type, taken->name, taken->kind == PARAMETER_VALUE ? "" : "a handle of ",
                     wanted, text_plural(wanted), size);
        return call_status();
    }
    if (value && taken->kind != PARAMETER_VALUE) {
        void *given = NULL;
        memcpy((void *)&given, value, sizeof given);
        check_handle(self, taken, given);
    }
    return call_status();
}

static cl_int describe(cl_kernel handle, cl_kernel_info name, QUERY_PARAMETERS)
{
    const kernel *self = (const kernel *)handle;
    const size_t *group = self->code->required_group;
    char attributes[ATTRIBUTE_BYTES] = "";
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return reply_with_text(REPLY, self->code->name);
    case CL_KERNEL_NUM_ARGS:
        return REPLY_WITH(cl_uint, (cl_uint)self->code->parameters.count);
    case CL_KERNEL_CONTEXT:
        return REPLY_WITH(cl_context, self->program->context);
    case CL_KERNEL_PROGRAM:
        return REPLY_WITH(cl_program, (cl_program)self->program);
    case CL_KERNEL_ATTRIBUTES:
        if (group[0])
            snprintf(attributes, sizeof attributes, "reqd_work_group_size(%zu,%zu,%zu)", group[0],
                     group[1], group[2]);
        return reply_with_text(REPLY, attributes);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_kernel_arg_type_qualifier qualifiers_of(const sim_parameter *taken)
{
    cl_kernel_arg_type_qualifier bits = CL_KERNEL_ARG_TYPE_NONE;
    if (strstr(taken->qualifiers, "const"))
        bits |= CL_KERNEL_ARG_TYPE_CONST;
    if (strstr(taken->qualifiers, "restrict"))
        bits |= CL_KERNEL_ARG_TYPE_RESTRICT;
    if (strstr(taken->qualifiers, "volatile"))
        bits |= CL_KERNEL_ARG_TYPE_VOLATILE;
    return bits;
}

static cl_int describe_parameter(cl_kernel handle, cl_uint index, cl_kernel_arg_info name,
                                 QUERY_PARAMETERS)
{
    static const cl_uint spaces[] = {[SPACE_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
                                     [SPACE_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     [SPACE_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
                                     [SPACE_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL};
    const sim_kernel *code = ((const kernel *)handle)->code;
    if (index >= code->parameters.count)
        return CL_INVALID_ARG_INDEX;
    const sim_parameter *taken = &code->parameters.items[index];
    const bool points = taken->kind == PARAMETER_POINTER || is_image(taken);
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return REPLY_WITH(cl_uint, spaces[points ? taken->space : SPACE_PRIVATE]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return REPLY_WITH(cl_uint, !is_image(taken) ? CL_KERNEL_ARG_ACCESS_NONE
                                   : taken->kind == PARAMETER_READ_IMAGE
                                       ? CL_KERNEL_ARG_ACCESS_READ_ONLY
                                       : CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    case CL_KERNEL_ARG_TYPE_NAME:
        return reply_with_text(REPLY, taken->type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return REPLY_WITH(cl_kernel_arg_type_qualifier, qualifiers_of(taken));
    case CL_KERNEL_ARG_NAME:
        return reply_with_text(REPLY, taken->name);
    default:
        return CL_INVALID_VALUE;
    }
}

static size_t local_bytes_of(const kernel *self)
{
    const kernel_record *record = object_find(KIND_KERNEL, self);
    size_t total = self->code->local_bytes;
    for (cl_uint i = 0; i < record->argument_count; i++)
        if (is_local(&self->code->parameters.items[i]) &&
            __builtin_add_overflow(total, record->arguments[i].size, &total))
            return SIZE_MAX;
    return total;
}

static cl_int describe_group(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                             QUERY_PARAMETERS)
{
    const kernel *self = (const kernel *)handle;
    if (device && device != the_device())
        return CL_INVALID_DEVICE;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return REPLY_WITH(size_t, SIM_LARGEST_GROUP);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return reply_with(REPLY, self->code->required_group, sizeof self->code->required_group);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return REPLY_WITH(cl_ulong, local_bytes_of(self));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return REPLY_WITH(size_t, settings.profile.warp_width);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return REPLY_WITH(cl_ulong, self->code->private_bytes);
    default:
        return CL_INVALID_VALUE;
    }
}

// An entry point's name follows its opcode, its model and its id.
static bool defines(bytes spirv, const char *name)
{
    enum { WORD = sizeof(uint32_t), HEADER_BYTES = 5 * WORD, NAME_AT = 3 * WORD };
    uint32_t word = 0;
    for (size_t at = HEADER_BYTES; at + NAME_AT < spirv.size;
         at += (size_t)WORD * (word >> SpvWordCountShift)) {
        memcpy(&word, spirv.data + at, WORD);
        if (word >> SpvWordCountShift == 0)
            break;
        if ((word & SpvOpCodeMask) == SpvOpEntryPoint &&
            strcmp(spirv.data + at + NAME_AT, name) == 0)
            return true;
    }
    return false;
}

const char *simulated_source_of(cl_kernel handle)
{
    const kernel *self = (const kernel *)handle;
    const module_list modules = self->program->modules;
    for (size_t i = 0; i < modules.count; i++)
        if (modules.count == 1 || defines(modules.items[i].spirv, self->code->name))
            return modules.items[i].source.data;
    return "";
}

void install_kernels(void)
{
    real.clCreateKernel = create;
    real.clCreateKernelsInProgram = create_all;
    real.clRetainKernel = retain;
    real.clReleaseKernel = release;
    real.clSetKernelArg = check_argument;
    real.clGetKernelInfo = describe;
    real.clGetKernelArgInfo = describe_parameter;
    real.clGetKernelWorkGroupInfo = describe_group;
}
