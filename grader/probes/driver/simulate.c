// Builds kernel.cl for the simulator and runs one case there, with no OpenCL. The process ends with
// the case.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "probes/driver/driver.h"

// The least that OpenCL promises, and a usual choice of a GPU's driver.
enum { LOCAL_LIMIT = 32 << 10, CONSTANT_LIMIT = 64 << 10, CHOSEN_GROUP = 256 };

// ---- From kernel.cl to a kernel in the simulator ----

static _Noreturn void blame_source(pool *p, const char *kernel, const char *log, bool needs_doubles)
{
    sim_finding finding = {.id = ID_KERNEL_COMPILE_ERROR,
                           .kernel = kernel,
                           .message = log,
                           .line = spirv_error_line(p, log)};
    if (needs_doubles) {
        finding.id = ID_DOUBLE_UNSUPPORTED;
        finding.message = "kernel.cl uses `double`, but this device has no double precision.";
    }
    stop_with(&finding);
}

static _Noreturn void explain_fault(pool *p, const char *kernel, const fault *f)
{
    if (f->kind == FAULT_INPUT)
        blame_source(p, kernel, spirv_fault_as_log(p, f), false);
    stop_with_finding(ID_SIMULATOR_FAILURE, kernel, "The simulator cannot load %s: %s", kernel,
                      f->message);
}

static bytes build(pool *p, const case_launch *launch)
{
    const spirv_request request = {.source = pool_adopt(p, ocl_read_source("kernel.cl")),
                                   .options = launch->options,
                                   .saves = true};
    const spirv_result built = spirv_compile(p, &request);
    if (built.verdict == SPIRV_BAD_SOURCE)
        blame_source(p, launch->kernel, built.log, built.needs_doubles);
    if (built.verdict == SPIRV_UNSUPPORTED)
        stop_with_finding(ID_SIMULATOR_FAILURE, launch->kernel, "The simulator cannot build %s: %s",
                          launch->kernel, text_trim(p, built.log));
    if (built.verdict != SPIRV_BUILT)
        stop_with_error("%s", text_trim(p, built.log));
    return built.module;
}

// Ends with a finding if there is no such kernel to simulate.
static const sim_kernel *load_kernel(pool *p, const case_launch *launch)
{
    const bytes module = build(p, launch);
    fault f = {0};
    sim_program *program = sim_load(&module, 1, &f);
    if (program == NULL)
        explain_fault(p, launch->kernel, &f);
    signature_check_name(p, launch, sim_kernel_names(program));
    const sim_kernel *kernel = sim_find_kernel(program, launch->kernel, &f);
    if (kernel == NULL)
        explain_fault(p, launch->kernel, &f);
    return kernel;
}

// ---- `driver prepare`: what the compiler says of kernel.cl, and modules for its cases ----

// A kernel that only the simulator cannot take costs no more than its own cases.
static spirv_verdict check_kernels(pool *p, bytes module, const char **log)
{
    fault f = {0};
    sim_program *program = sim_load(&module, 1, &f);
    if (program != NULL) {
        sim_unload(program);
        return SPIRV_BUILT;
    }
    *log = spirv_fault_as_log(p, &f);
    return f.kind == FAULT_INPUT ? SPIRV_BAD_SOURCE : SPIRV_UNSUPPORTED;
}

// The first set of options gives the verdict. The others only fill the cache.
int simulate_prepare(int option_sets, char **options)
{
    pool *p = pool_new();
    const char *source = pool_adopt(p, ocl_read_source("kernel.cl"));
    spirv_request request = {.source = source, .options = options[0], .warns = true, .saves = true};
    spirv_result first = spirv_compile(p, &request);
    const char *more = "";
    if (first.verdict == SPIRV_BUILT)
        first.verdict = check_kernels(p, first.module, &more);
    printf("%s%s", first.log, more);
    request.warns = false;
    for (int i = 1; first.verdict == SPIRV_BUILT && i < option_sets; i++) {
        request.options = options[i];
        spirv_compile(p, &request);
    }
    pool_free(p);
    return first.verdict == SPIRV_BUILT        ? 0
           : first.verdict == SPIRV_BAD_SOURCE ? KERNEL_REFUSED
                                               : DRIVER_FAULT;
}

// ---- `driver kernels`: each kernel's signature, for course/own_launch.c ----

static const char *kind_of(const sim_parameter *parameter)
{
    static const char *const kinds[] = {[PARAMETER_VALUE] = "value",
                                        [PARAMETER_READ_IMAGE] = "read-image",
                                        [PARAMETER_WRITE_IMAGE] = "write-image",
                                        [PARAMETER_SAMPLER] = "sampler"};
    if (parameter->kind != PARAMETER_POINTER)
        return kinds[parameter->kind];
    if (parameter->space == SPACE_LOCAL)
        return "local";
    const bool is_const = parameter->qualifiers && strstr(parameter->qualifiers, "const");
    return parameter->space == SPACE_CONSTANT || is_const ? "input" : "buffer";
}

int simulate_list_kernels(const char *options)
{
    LOCAL_POOL(p);
    const bytes module = build(p, &(case_launch){.kernel = "", .options = options});
    fault f = {0};
    sim_program *program = sim_load(&module, 1, &f);
    if (program == NULL)
        stop_with_error("%s", f.message);
    const text_list names = sim_kernel_names(program);
    for (size_t i = 0; i < names.count; i++) {
        const sim_kernel *k = sim_find_kernel(program, names.items[i], &f);
        if (k == NULL) {
            printf("unfit %s %s\n", names.items[i], text_replace(p, f.message, "\n", " "));
            continue;
        }
        printf("kernel %s %zu %zu %zu %zu\n", k->name, k->required_group[0], k->required_group[1],
               k->required_group[2], k->local_bytes);
        LIST_EACH(const sim_parameter, a, k->parameters)
            printf("%s %s %zu %s %s\n", kind_of(a), a->name[0] ? a->name : "unnamed", a->size,
                   a->number ? a->number : "struct", a->type && a->type[0] ? a->type : "?");
    }
    sim_unload(program);
    return 0;
}

// ---- A launch ----

static sim_image make_image(const launch_argument *argument)
{
    const ocl_array *array = &argument->array;
    const cl_image_format format = case_image_format(argument);
    return (sim_image){.type = CL_MEM_OBJECT_IMAGE2D,
                       .channel_order = format.image_channel_order,
                       .channel_type = format.image_channel_data_type,
                       .pixel_bytes = ocl_array_bytes(array) / (array->shape[0] * array->shape[1]),
                       .extent = {array->shape[1], array->shape[0], 1}};
}

static sim_memory *make_memory(pool *p, const launch_argument *argument)
{
    const size_t size = ocl_array_bytes(&argument->array);
    sim_memory *memory = pool_alloc(p, sizeof *memory);
    *memory = sim_memory_new(size, argument->role != ARGUMENT_OUTPUT);
    memory->data = argument->array.data;
    if (argument->role == ARGUMENT_OUTPUT && size > 0)
        memset(memory->data, DEVICE_POISON, size);
    if (case_is_result(argument) && argument->array.count <= MOST_STORES) {
        memory->stores = pool_alloc(p, argument->array.count * sizeof(cell_store));
        memory->cell_bytes = ocl_type_size(argument->array.type);
    }
    return memory;
}

static sim_argument make_argument(pool *p, const launch_argument *argument)
{
    if (argument->role == ARGUMENT_SCALAR)
        return (sim_argument){.value = argument->array.data};
    if (argument->role == ARGUMENT_SCRATCH)
        return (sim_argument){.size = argument->scratch_bytes > 0 ? argument->scratch_bytes : 1};
    if (argument->role == ARGUMENT_SAMPLER)
        return (sim_argument){
            .sampler = sampler_bits(argument->normalised, argument->address, argument->linear)};
    return (sim_argument){.memory = make_memory(p, argument),
                          .size = ocl_array_bytes(&argument->array),
                          .is_read_only = argument->role == ARGUMENT_INPUT,
                          .is_write_only = argument->is_image && argument->role == ARGUMENT_OUTPUT,
                          .image = argument->is_image ? make_image(argument) : (sim_image){0}};
}

static size_t largest_divisor(size_t number, size_t most)
{
    while (number % most != 0)
        most--;
    return most;
}

// Without a local size, a group is what the kernel requires, or else as large as divides the grid.
static void lay_out_grid(const case_launch *launch, sim_launch *run)
{
    const size_t *required = run->kernel->required_group;
    size_t room = CHOSEN_GROUP;
    run->dimensions = launch->dimensions;
    for (cl_uint i = 0; i < 3; i++) {
        run->global[i] = i < launch->dimensions ? launch->global[i] : 1;
        if (launch->has_local) {
            run->local[i] = i < launch->dimensions ? launch->local[i] : 1;
        } else if (required[0] != 0) {
            run->local[i] = required[i];
        } else {
            run->local[i] = largest_divisor(run->global[i], room);
            room /= run->local[i];
        }
    }
}

static bool groups_fit(const sim_launch *run)
{
    const size_t *required = run->kernel->required_group;
    size_t room = SIM_LARGEST_GROUP;
    for (size_t i = 0; i < 3; i++) {
        if (run->local[i] == 0 || run->local[i] > room || run->global[i] % run->local[i] != 0 ||
            (required[0] != 0 && run->local[i] != required[i]))
            return false;
        room /= run->local[i];
    }
    return true;
}

static void check_launch(const case_launch *launch, const sim_launch *run)
{
    launch_refusal why = {.error = groups_fit(run) ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE,
                          .local_bytes = run->kernel->local_bytes,
                          .local_limit =
                              launch->own_local_bytes > 0 ? launch->own_local_bytes : LOCAL_LIMIT};
    memcpy(why.required_group, run->kernel->required_group, sizeof why.required_group);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].role == ARGUMENT_SCRATCH)
            why.local_bytes += launch->arguments[i].scratch_bytes;
    if (why.error != CL_SUCCESS || why.local_bytes > why.local_limit)
        refusal_explain(launch, &why);
}

// ---- What depends on a wrapped shift, or on a select that is given 1 ----

// A launch is made again only if it took no more steps than this.
enum { MOST_STEPS_TO_REPEAT = 4000000 };

typedef struct {
    sim_finding first[MOST_STORE_REMARKS]; // without their texts
    size_t count;
    bool has_finding;
    bool lacks_answer; // that could bear a likely mistake out, so it counts as proven
} remarks;

static void keep_and_write(void *context, const sim_finding *finding)
{
    remarks *seen = context;
    sim_finding told = *finding;
    if (seen->lacks_answer && told.certainty == SIM_LIKELY)
        told.certainty = SIM_PROVEN;
    events_write_finding(&told);
    if (told.certainty == SIM_PROVEN)
        seen->has_finding = true;
    else if (seen->count < MOST_STORE_REMARKS)
        seen->first[seen->count++] = (sim_finding){.id = finding->id, .line = finding->line};
}

static void pass_over(void *context, const sim_finding *finding)
{
    (void)context, (void)finding;
}

static void mark_differences(sim_memory *real, const sim_memory *other, size_t remark)
{
    for (size_t at = 0; at < real->size; at += real->cell_bytes)
        if (memcmp(real->data + at, other->data + at, real->cell_bytes) != 0)
            real->stores[at / real->cell_bytes].remarks |= (1U << remark) & 0x7f;
}

// Launches again from fresh inputs, with one line doing what its author may have expected.
static void try_as_expected(pool *p, sim_launch run, const char *folder, const remarks *seen,
                            size_t remark)
{
    const case_launch *launch = case_load(p, run.kernel->name, folder);
    const sim_argument *real = run.arguments;
    sim_argument fresh[CASE_MOST_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < launch->argument_count; i++)
        fresh[i] = make_argument(p, &launch->arguments[i]);
    run.arguments = fresh;
    run.as_expected = &seen->first[remark];
    run.budget = 2 * (uint64_t)MOST_STEPS_TO_REPEAT;
    run.wants_counts = false;
    run.trace = NULL;
    simulator *sim = sim_new((sim_listener){.found = pass_over});
    const bool has_finished = sim_run(sim, &run).ending == SIM_FINISHED;
    sim_free(sim);
    for (cl_uint i = 0; has_finished && i < launch->argument_count; i++)
        if (real[i].memory && real[i].memory->stores)
            mark_differences(real[i].memory, fresh[i].memory, remark);
}

static void follow_remarks(pool *p, const sim_launch *run, const char *folder, const remarks *seen)
{
    if (seen->has_finding || seen->lacks_answer || budget_spent() > MOST_STEPS_TO_REPEAT)
        return;
    for (size_t i = 0; i < seen->count; i++)
        if (remark_is_about_values(seen->first[i].id))
            try_as_expected(p, *run, folder, seen, i);
}

// ---- A case ----

static void perform(pool *p, const case_launch *launch, const sim_kernel *kernel,
                    const sim_argument *arguments, const char *folder)
{
    const bool is_own = launch->own_local_bytes > 0;
    sim_launch run = {.kernel = kernel,
                      .arguments = arguments,
                      .warp_width = launch->counted_on.warp_width,
                      .banks = launch->counted_on.banks,
                      .constant_limit = CONSTANT_LIMIT,
                      .backwards = launch->backwards,
                      .wants_advice = is_own,
                      .wants_touches = is_own,
                      .wants_counts = launch->counted_on.warp_width != 0};
    lay_out_grid(launch, &run);
    check_launch(launch, &run);
    const char *trace = path_join(p, folder, "trace.json");
    if (launch->traced && (run.trace = fopen(trace, "w")) == NULL)
        stop_with_error("cannot write %s: %s", trace, strerror(errno));
    remarks seen = {.lacks_answer = is_own};
    sim_listener listener = events_listener();
    listener.context = &seen;
    listener.found = keep_and_write;
    simulator *sim = sim_new(listener);
    if (budget_run(sim, run) == SIM_TOO_LARGE)
        stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel,
                          "%s needs %zu bytes of private memory for each work-item, which is more "
                          "than the device has.",
                          launch->kernel, kernel->private_bytes);
    if (run.trace != NULL && fclose(run.trace) != 0)
        stop_with_error("cannot write trace.json: %s", strerror(errno));
    for (cl_uint i = 0; i < launch->argument_count; i++)
        if (case_is_result(&launch->arguments[i]))
            sim_host_read(sim, arguments[i].memory, 0, arguments[i].size);
    sim_free(sim);
    follow_remarks(p, &run, folder, &seen);
}

static void save_stores(pool *p, const case_launch *launch, const sim_argument *arguments,
                        const char *folder)
{
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        if (!arguments[i].memory || !arguments[i].memory->stores)
            continue;
        const char *path = text_format(p, "%s/out/%s.stores", folder, launch->arguments[i].name);
        const size_t count = launch->arguments[i].array.count;
        FILE *file = fopen(path, "wb");
        if (!file ||
            fwrite(arguments[i].memory->stores, sizeof(cell_store), count, file) != count ||
            fclose(file) != 0)
            stop_with_error("cannot write %s: %s", path, strerror(errno));
    }
}

static bool is_touched(const sim_touches *touches, size_t offset)
{
    return touches->bits && touches->bits[offset / 8] >> offset % 8 & 1;
}

// A letter for each element: r if it was read, w if it was written, u if both, and else a dot.
static void save_touches(pool *p, const launch_argument *argument, const sim_memory *memory,
                         const char *folder)
{
    const size_t count = argument->array.count, size = ocl_type_size(argument->array.type);
    char *letters = pool_alloc(p, count + 1);
    for (size_t i = 0; i < count; i++)
        letters[i] = ".rwu"[is_touched(&memory->read, i * size) +
                            2 * is_touched(&memory->written, i * size)];
    fault f = {0};
    if (!file_write(text_format(p, "%s/out/%s.touches", folder, argument->name),
                    (bytes){letters, count}, &f))
        stop_with_error("%s", f.message);
}

int simulate_case(char *kernel_name, char *folder, void *unused)
{
    (void)unused;
    pool *p = pool_new();
    const case_launch *launch = case_load(p, kernel_name, folder);
    events_announce_watching();
    const sim_kernel *kernel = load_kernel(p, launch);
    signature_check(p, launch, kernel->parameters.items, kernel->parameters.count);
    sim_argument arguments[CASE_MOST_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < launch->argument_count; i++)
        arguments[i] = make_argument(p, &launch->arguments[i]);
    if (!case_is_empty(launch))
        perform(p, launch, kernel, arguments, folder);
    case_save_outputs(p, launch, folder);
    save_stores(p, launch, arguments, folder);
    for (cl_uint i = 0; launch->own_local_bytes > 0 && i < launch->argument_count; i++)
        if (case_is_result(&launch->arguments[i]) && arguments[i].memory)
            save_touches(p, &launch->arguments[i], arguments[i].memory, folder);
    return 0;
}
