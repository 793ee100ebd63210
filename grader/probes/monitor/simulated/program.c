// Makes and describes the simulated device's programs.
#include <stdlib.h>
#include <string.h>

#include "simulated.h"

// A binary is a header, and then each module's SPIR-V and source, each after its size.

#define MAGIC "clkit binary 1\n"

typedef struct {
    char magic[sizeof MAGIC];
    uint64_t type, module_count;
    uint64_t hash; // of all that follows, since binaries are kept in files and may be damaged
} header;

static char *put(char *at, bytes text)
{
    const uint64_t size = text.size;
    return mempcpy(mempcpy(at, &size, sizeof size), text.data, text.size);
}

// A program's binary holds its type and its modules.
static bytes binary_of(pool *p, const program *self)
{
    if (self->type == CL_PROGRAM_BINARY_TYPE_NONE)
        return bytes_of("");
    size_t size = 0;
    for (size_t i = 0; i < self->modules.count; i++)
        size += 2 * sizeof(uint64_t) + self->modules.items[i].spirv.size +
                self->modules.items[i].source.size;
    char *data = pool_alloc(p, sizeof(header) + size + 1);
    char *at = data + sizeof(header);
    for (size_t i = 0; i < self->modules.count; i++)
        at = put(put(at, self->modules.items[i].spirv), self->modules.items[i].source);
    const header head = {MAGIC, self->type, self->modules.count,
                         hash_bytes(self->type, data + sizeof head, size)};
    memcpy(data, &head, sizeof head);
    return (bytes){data, sizeof head + size};
}

static bool take(bytes *rest, bytes *text)
{
    uint64_t size = 0;
    if (rest->size < sizeof size)
        return false;
    memcpy(&size, rest->data, sizeof size);
    if (size > rest->size - sizeof size)
        return false;
    *text = (bytes){rest->data + sizeof size, size};
    *rest = (bytes){text->data + size, rest->size - sizeof size - size};
    return true;
}

static bool binary_read(program *into, const unsigned char *data, size_t size)
{
    header head;
    if (size < sizeof head)
        return false;
    memcpy(&head, data, sizeof head);
    bytes rest = {(const char *)data + sizeof head, size - sizeof head};
    if (memcmp(head.magic, MAGIC, sizeof MAGIC) != 0 ||
        head.hash != hash_bytes(head.type, rest.data, rest.size))
        return false;
    for (uint64_t i = 0; i < head.module_count; i++) {
        compiled_module next = {0};
        if (!take(&rest, &next.spirv) || !take(&rest, &next.source))
            return false;
        program_add_module(into, next);
    }
    into->type = (cl_program_binary_type)head.type;
    return head.module_count > 0 && rest.size == 0;
}

// Programs.

static program *programs;

program *program_new(cl_context context)
{
    pool *p = pool_new();
    program *self = pool_alloc(p, sizeof *self);
    *self = (program){.pool = p,
                      .references = 1,
                      .context = context,
                      .options = "",
                      .log = "",
                      .status = CL_BUILD_NONE,
                      .next = programs};
    programs = self;
    return self;
}

static program **slot_of(const void *handle)
{
    program **slot = &programs;
    while (*slot && *slot != handle)
        slot = &(*slot)->next;
    return slot;
}

void program_drop(program *self)
{
    if (--self->references > 0)
        return;
    *slot_of(self) = self->next;
    if (self->loaded)
        sim_unload(self->loaded);
    pool_free(self->pool);
}

void program_add_module(program *self, compiled_module added)
{
    added.spirv.data = text_copy(self->pool, added.spirv.data, added.spirv.size);
    added.source.data = text_copy(self->pool, added.source.data, added.source.size);
    added.options = text_keep(self->pool, added.options);
    LIST_APPEND(self->pool, self->modules, added);
}

bool check_devices(cl_uint count, const cl_device_id *devices)
{
    if (!devices != !count)
        call_fail(CL_INVALID_VALUE, "The list of devices does not match its length.");
    for (cl_uint i = 0; devices && i < count; i++)
        if (devices[i] != the_device())
            call_fail(CL_INVALID_DEVICE, "Entry %u of the list is not the context's device.", i);
    return call_ok();
}

// The monitor retains only a handle that it does not know, which may be anything.
static cl_int retain(cl_program handle)
{
    program *self = *slot_of(handle);
    if (!self)
        return CL_INVALID_PROGRAM;
    self->references++;
    return CL_SUCCESS;
}

static cl_int release(cl_program handle)
{
    program_drop((program *)handle);
    return CL_SUCCESS;
}

// Many programs count the closing zero in a length.
static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    return strnlen(strings[index], lengths && lengths[index] ? lengths[index] : SIZE_MAX / 2);
}

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *status)
{
    size_t size = 0;
    *status = CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings || !strings[i])
            return NULL;
        size += length_of(strings, lengths, i);
    }
    if (count == 0)
        return NULL;
    program *self = program_new(context);
    char *text = pool_alloc(self->pool, size + 1);
    self->source = text;
    for (cl_uint i = 0; i < count; i++)
        text = mempcpy(text, strings[i], length_of(strings, lengths, i));
    *status = CL_SUCCESS;
    return (cl_program)self;
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries,
                              cl_int *binary_status, cl_int *status)
{
    if (!check_devices(count, devices))
        return NULL;
    program *self = program_new(context);
    if (count == 0 || !lengths || !binaries || !lengths[0] || !binaries[0])
        *status = CL_INVALID_VALUE;
    else if (!binary_read(self, binaries[0], lengths[0]))
        call_fail(CL_INVALID_BINARY, "The binary is damaged, or was made for another device. The "
                                     "simulator takes only its own.");
    for (cl_uint i = 0; binary_status && i < count; i++)
        binary_status[i] = *status;
    if (call_ok())
        return (cl_program)self;
    program_drop(self);
    return NULL;
}

static cl_program from_built_in_kernels(cl_context context, cl_uint count,
                                        const cl_device_id *devices, const char *names,
                                        cl_int *status)
{
    (void)context, (void)names;
    if (check_devices(count, devices))
        call_fail(CL_INVALID_VALUE, "The device has no built-in kernels.");
    *status = call_status();
    return NULL;
}

static cl_int give_binary(pool *scratch, const program *self, const query *to)
{
    unsigned char *place = NULL;
    if (to->value && to->size >= sizeof place)
        memcpy((void *)&place, to->value, sizeof place);
    if (place) {
        const bytes binary = binary_of(scratch, self);
        memcpy(place, binary.data, binary.size);
    }
    return reply_with(to, (const void *)&place, sizeof place);
}

static cl_int describe_in(pool *scratch, const program *self, cl_program_info name,
                          QUERY_PARAMETERS)
{
    switch (name) {
    case CL_PROGRAM_CONTEXT:
        return REPLY_WITH(cl_context, self->context);
    case CL_PROGRAM_NUM_DEVICES:
        return REPLY_WITH(cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return REPLY_WITH(cl_device_id, the_device());
    case CL_PROGRAM_SOURCE:
        return reply_with_text(REPLY, self->source ? self->source : "");
    case CL_PROGRAM_BINARY_SIZES:
        return REPLY_WITH(size_t, binary_of(scratch, self).size);
    case CL_PROGRAM_BINARIES:
        return give_binary(scratch, self, REPLY);
    case CL_PROGRAM_NUM_KERNELS:
        return self->loaded ? REPLY_WITH(size_t, sim_kernel_names(self->loaded).count)
                            : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return self->loaded
                   ? reply_with_text(REPLY, text_join(scratch, sim_kernel_names(self->loaded), ";"))
                   : CL_INVALID_PROGRAM_EXECUTABLE;
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int describe(cl_program handle, cl_program_info param_name, QUERY_PARAMETERS)
{
    pool *scratch = pool_new();
    const cl_int status = describe_in(scratch, (const program *)handle, QUERY_ARGUMENTS);
    pool_free(scratch);
    return status;
}

static cl_int describe_build(cl_program handle, cl_device_id device, cl_program_build_info name,
                             QUERY_PARAMETERS)
{
    const program *self = (const program *)handle;
    if (device != the_device())
        return CL_INVALID_DEVICE;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return REPLY_WITH(cl_build_status, self->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return reply_with_text(REPLY, self->options);
    case CL_PROGRAM_BUILD_LOG:
        return reply_with_text(REPLY, self->log);
    case CL_PROGRAM_BINARY_TYPE:
        return REPLY_WITH(cl_program_binary_type, self->type);
    default:
        return CL_INVALID_VALUE;
    }
}

void install_programs(void)
{
    real.clCreateProgramWithSource = from_source;
    real.clCreateProgramWithBinary = from_binary;
    real.clCreateProgramWithBuiltInKernels = from_built_in_kernels;
    real.clRetainProgram = retain;
    real.clReleaseProgram = release;
    real.clGetProgramInfo = describe;
    real.clGetProgramBuildInfo = describe_build;
}
