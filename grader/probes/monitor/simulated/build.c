// Compiles, links and builds the simulated device's programs.
#include <stdlib.h>

#include "simulated.h"

#define MAKE_LIBRARY "-create-library"

static void add_to_log(program *self, const char *text)
{
    self->log = text_format(self->pool, "%s%s", self->log, text);
}

static void give_up(const char *why)
{
    report_finding(ID_SIMULATOR_FAILURE, call_site(), "The simulator cannot build the program: %s.",
                   why);
    call_fail(CL_OUT_OF_RESOURCES, "The simulator cannot build the program.");
}

// Kernels that the program has released still count in `references`, but hold nothing.
static bool has_kernels(const program *self)
{
    const api_object *record = object_find(KIND_PROGRAM, self);
    return record && record->holders > 0 && self->references > 1;
}

static bool begin(program *self, cl_uint count, const cl_device_id *devices, const char *options)
{
    if (check_devices(count, devices) && has_kernels(self))
        call_fail(CL_INVALID_OPERATION, "The program still has kernels.");
    if (!call_ok())
        return false;
    if (self->loaded)
        sim_unload(self->loaded);
    self->loaded = NULL;
    self->options = text_format(self->pool, "%s", options ? options : "");
    self->log = "";
    return true;
}

static cl_int end(program *self, cl_program_binary_type made)
{
    self->status = call_ok() ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (call_ok())
        self->type = made;
    return call_status();
}

static void compile(program *self, spirv_request request, cl_int bad_options, cl_int bad_source)
{
    pool *scratch = pool_new();
    request.source = self->source;
    request.options = self->options;
    const spirv_result made = spirv_compile(scratch, &request);
    const char *said = text_after(made.log, "error: ");
    const char *why = text_trim(scratch, said ? said : made.log);
    self->type = CL_PROGRAM_BINARY_TYPE_NONE;
    self->modules = (module_list){0};
    add_to_log(self, made.log);
    if (made.verdict == SPIRV_BUILT)
        program_add_module(self,
                           (compiled_module){made.module, bytes_of(self->source), self->options});
    else if (made.verdict == SPIRV_BAD_OPTIONS)
        call_fail(bad_options, "The compiler says: %s.", why);
    else if (made.verdict != SPIRV_BAD_SOURCE)
        give_up(why);
    else if (made.needs_doubles)
        call_fail_as(ID_DOUBLE_UNSUPPORTED, bad_source,
                     "The source uses double, which this device lacks.");
    else
        call_take(bad_source);
    pool_free(scratch);
}

static void load(program *self, cl_int bad_source)
{
    fault why = {0};
    bytes *modules = allocate(self->modules.count * sizeof *modules);
    for (size_t i = 0; i < self->modules.count; i++)
        modules[i] = self->modules.items[i].spirv;
    self->loaded = sim_load(modules, self->modules.count, &why);
    free(modules);
    if (self->loaded)
        return;
    add_to_log(self, spirv_fault_as_log(self->pool, &why));
    if (why.kind == FAULT_INPUT)
        call_fail(bad_source, "The linker says: %s.", why.message);
    else
        give_up(why.message);
}

static cl_int build(cl_program handle, cl_uint count, const cl_device_id *devices,
                    const char *options, program_notify notify, void *user_data)
{
    (void)notify, (void)user_data;
    program *self = (program *)handle;
    if (!self->source && self->type == CL_PROGRAM_BINARY_TYPE_NONE)
        call_fail(CL_INVALID_OPERATION, "The program has neither a source nor a binary.");
    if (!begin(self, count, devices, options))
        return call_status();
    if (self->source)
        compile(self, (spirv_request){0}, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
    if (call_ok())
        load(self, CL_BUILD_PROGRAM_FAILURE);
    return end(self, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

static cl_int compile_only(cl_program handle, cl_uint count, const cl_device_id *devices,
                           const char *options, cl_uint header_count, const cl_program *programs,
                           const char **names, program_notify notify, void *user_data)
{
    (void)notify, (void)user_data;
    program *self = (program *)handle;
    if (!programs != !header_count || !names != !header_count) {
        call_fail(CL_INVALID_VALUE, "The lists of headers do not match their length.");
        return call_status();
    }
    spirv_header *headers = pool_alloc(self->pool, header_count * sizeof *headers);
    for (cl_uint i = 0; i < header_count; i++) {
        headers[i] = (spirv_header){names[i], ((const program *)programs[i])->source};
        if (!headers[i].name || !headers[i].text)
            call_fail(CL_INVALID_VALUE, "Header %u has no name, or no source.", i);
    }
    if (!self->source)
        call_fail(CL_INVALID_OPERATION, "The program has no source.");
    if (!begin(self, count, devices, options))
        return call_status();
    compile(self, (spirv_request){.headers = headers, .header_count = header_count},
            CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
    return end(self, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

// Returns whether they ask for a library. The rest permit what the simulator never does.
static bool read_link_options(pool *p, const char *options)
{
    const text_list known = text_split(
        p,
        MAKE_LIBRARY " -enable-link-options -cl-denorms-are-zero -cl-no-signed-zeros "
                     "-cl-no-signed-zeroes -cl-unsafe-math-optimizations -cl-finite-math-only "
                     "-cl-fast-relaxed-math -cl-kernel-arg-info",
        " ");
    const text_list words = text_split(p, options, " \t\r\n");
    for (size_t i = 0; i < words.count; i++)
        if (!text_list_has(known, words.items[i]))
            call_fail(CL_INVALID_LINKER_OPTIONS, "\"%.100s\" is not one of OpenCL's link options.",
                      words.items[i]);
    return text_list_has(words, MAKE_LIBRARY);
}

static void gather(program *self, cl_uint count, const cl_program *inputs)
{
    if (!inputs || count == 0)
        call_fail(CL_INVALID_VALUE, "The list of programs is empty.");
    for (cl_uint i = 0; inputs && i < count; i++) {
        const program *input = (const program *)inputs[i];
        if (input->type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT &&
            input->type != CL_PROGRAM_BINARY_TYPE_LIBRARY)
            call_fail(CL_INVALID_OPERATION,
                      "Program %u of the list is neither a compiled object nor a library.", i);
        for (size_t m = 0; m < input->modules.count; m++)
            program_add_module(self, input->modules.items[m]);
    }
}

static cl_program link_all(cl_context context, cl_uint count, const cl_device_id *devices,
                           const char *options, cl_uint input_count, const cl_program *inputs,
                           program_notify notify, void *user_data, cl_int *status)
{
    (void)notify, (void)user_data;
    program *self = program_new(context);
    const bool is_library =
        begin(self, count, devices, options) && read_link_options(self->pool, self->options);
    gather(self, input_count, inputs);
    if (call_ok() && !is_library)
        load(self, CL_LINK_PROGRAM_FAILURE);
    *status =
        end(self, is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    if (call_ok() || *status == CL_LINK_PROGRAM_FAILURE)
        return (cl_program)self;
    program_drop(self);
    return NULL;
}

void install_builds(void)
{
    real.clBuildProgram = build;
    real.clCompileProgram = compile_only;
    real.clLinkProgram = link_all;
}
