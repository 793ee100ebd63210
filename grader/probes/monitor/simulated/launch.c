// Runs launches in the simulator.
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "probes/monitor/settings.h"
#include "simulated.h"

// A launch's arguments become the simulator's. Their memory is mapped, which costs PoCL no copy.

// NULL for anything but a buffer or an image. A number may happen to equal a handle.
static memory *memory_of(const sim_parameter *taken, const argument *given)
{
    return taken->kind != PARAMETER_VALUE && given->kind == KIND_MEMORY
               ? (memory *)argument_object(given)
               : NULL;
}

static cl_int borrow(cl_command_queue queue, memory *root)
{
    cl_int status = CL_SUCCESS;
    if (root->simulated.data)
        return status;
    root->simulated.data =
        real.clEnqueueMapBuffer(queue, root->base.handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                root->size, 0, NULL, NULL, &status);
    return status;
}

static cl_int give_back(cl_command_queue queue, memory *root)
{
    unsigned char *data = root->simulated.data;
    root->simulated.data = NULL;
    return data ? real.clEnqueueUnmapMemObject(queue, root->base.handle, data, 0, NULL, NULL)
                : CL_SUCCESS;
}

static sim_image image_of(const memory *image)
{
    return (sim_image){image->type,
                       image->format.image_channel_order,
                       image->format.image_channel_data_type,
                       image->pixel_bytes,
                       {image->extent[0], image->extent[1], image->extent[2]}};
}

static cl_uint ask_sampler(cl_sampler sampler, cl_sampler_info name)
{
    cl_uint value = 0;
    real.clGetSamplerInfo(sampler, name, sizeof value, &value, NULL);
    return value;
}

static uint32_t sampler_of(cl_sampler sampler)
{
    return sampler_bits(ask_sampler(sampler, CL_SAMPLER_NORMALIZED_COORDS),
                        ask_sampler(sampler, CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE,
                        ask_sampler(sampler, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR);
}

static sim_argument argument_for(const sim_parameter *taken, const argument *given)
{
    memory *used = memory_of(taken, given);
    if (used)
        return (sim_argument){.memory = &used->root->simulated,
                              .offset = used->offset,
                              .size = used->size,
                              .is_read_only = (used->flags & CL_MEM_READ_ONLY) != 0,
                              .is_write_only = (used->flags & CL_MEM_WRITE_ONLY) != 0,
                              .image = used->pixel_bytes ? image_of(used) : (sim_image){0}};
    if (taken->kind == PARAMETER_VALUE)
        return (sim_argument){.value = given->value};
    if (taken->kind == PARAMETER_SAMPLER)
        return (sim_argument){.sampler = sampler_of(given->handle)};
    return (sim_argument){.size = taken->space == SPACE_LOCAL ? given->size : 0};
}

// Fills in one of `bound` for each parameter. unbind_arguments() must follow, even after a failure.
static cl_int bind_arguments(cl_command_queue queue, const sim_kernel *code, const argument *given,
                             sim_argument *bound)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < code->parameters.count && status == CL_SUCCESS; i++) {
        const memory *used = memory_of(&code->parameters.items[i], &given[i]);
        bound[i] = argument_for(&code->parameters.items[i], &given[i]);
        status = used ? borrow(queue, used->root) : CL_SUCCESS;
    }
    return status;
}

static cl_int unbind_arguments(cl_command_queue queue, const sim_kernel *code,
                               const argument *given)
{
    cl_int first_failure = CL_SUCCESS;
    for (size_t i = 0; i < code->parameters.count; i++) {
        const memory *used = memory_of(&code->parameters.items[i], &given[i]);
        const cl_int status = used ? give_back(queue, used->root) : CL_SUCCESS;
        first_failure = first_failure ? first_failure : status;
    }
    return first_failure;
}

// PoCL 7.1 crashes on a native kernel. The block is the monitor's own copy.
static cl_int run_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *block,
                         size_t block_bytes, cl_uint count, const cl_mem *handles,
                         const void **places, EVENT_PARAMETERS)
{
    (void)block_bytes;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++) {
        const memory *used = object_find(KIND_MEMORY, handles[i]);
        status = used->pixel_bytes ? CL_INVALID_MEM_OBJECT : borrow(queue, used->root);
        const unsigned char *data = status ? NULL : used->root->simulated.data + used->offset;
        memcpy((void *)places[i], (const void *)&data, sizeof data);
    }
    if (status == CL_SUCCESS)
        function(block);
    for (cl_uint i = 0; i < count; i++) {
        const memory *used = object_find(KIND_MEMORY, handles[i]);
        const cl_int returned = give_back(queue, used->root);
        status = status ? status : returned;
    }
    return status ? status : real.clEnqueueMarkerWithWaitList(queue, EVENT_ARGUMENTS);
}

void install_native_kernels(void)
{
    real.clEnqueueNativeKernel = run_native;
}

// The standard error shows how far a long launch has got.
// A terminal gets one line that is rewritten and then erased. A log gets a line now and then.

#define ERASE_LINE "\r\033[K"

enum { QUIET_MS = 2000, TERMINAL_MS = 250, LOG_MS = 10000 };

static long long started, next_due;
static bool has_open_line;

static long long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void progress_show(void *context, const char *kernel, size_t groups_done, size_t groups)
{
    (void)context;
    const long long now = now_ms();
    if (now < next_due)
        return;
    has_open_line = isatty(STDERR_FILENO);
    next_due = now + (has_open_line ? TERMINAL_MS : LOG_MS);
    dprintf(STDERR_FILENO, "%sclkit: kernel %.30s: %zu of %zu group%s done after %lld s%s",
            has_open_line ? ERASE_LINE : "", kernel, groups_done, groups, text_plural(groups),
            (now - started) / 1000, has_open_line ? "" : "\n");
}

static void progress_end(void)
{
    if (has_open_line)
        dprintf(STDERR_FILENO, ERASE_LINE);
    has_open_line = false;
}

// Launches.

// More would take days. Such a size is nearly always a negative number.
#define MOST_WORK_ITEMS ((size_t)1 << 40)

// A hang ends the process in the middle of its launch.
static void on_finding(void *context, const sim_finding *finding)
{
    (void)context;
    progress_end();
    // `clkit inspect` knows no right answer that could bear a remark out.
    sim_finding told = *finding;
    if (settings.journal && told.certainty == SIM_LIKELY)
        told.certainty = SIM_PROVEN;
    events_write_finding(&told);
}

static simulator *the_simulator(void)
{
    static simulator *sim;
    if (!sim) {
        sim_listener listener = events_listener();
        listener.found = on_finding;
        listener.progressed = settings.journal ? progress_show : NULL;
        sim = sim_new(listener);
    }
    return sim;
}

void simulated_check_launch(const kernel_record *record, const queue_record *queue,
                            const grid *shape)
{
    const kernel *self = record->base.handle;
    const size_t *required = self->code->required_group;
    if (queue->context != self->program->context)
        call_fail(CL_INVALID_CONTEXT, "The queue and the kernel belong to different contexts.");
    size_t items = 1, end = 0;
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        if (__builtin_mul_overflow(items, shape->global[i], &items) || items > MOST_WORK_ITEMS)
            call_fail(CL_INVALID_GLOBAL_WORK_SIZE,
                      "The grid has more than 2^40 work-items, which is the simulator's limit.");
        if (__builtin_add_overflow(shape->offset[i], shape->global[i], &end))
            call_take(CL_INVALID_GLOBAL_OFFSET);
    }
    for (cl_uint i = 0; required[0] && i < 3; i++)
        if (required[i] != (i < shape->dimensions ? shape->local[i] : 1))
            call_fail(CL_INVALID_WORK_GROUP_SIZE,
                      "The kernel requires a local size of %zu x %zu x %zu.", required[0],
                      required[1], required[2]);
}

// The program's own rounding, traps and decimal comma must not reach its kernels.
static sim_ending run_apart(const sim_launch *launch)
{
    static locale_t plain;
    plain = plain ? plain : newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t own_locale = uselocale(plain);
    fenv_t own_arithmetic;
    fegetenv(&own_arithmetic);
    fesetenv(FE_DFL_ENV);
    started = now_ms();
    next_due = started + QUIET_MS;
    const sim_ending ending = budget_run(the_simulator(), *launch);
    progress_end();
    fflush(stdout);
    fesetenv(&own_arithmetic);
    uselocale(own_locale);
    return ending;
}

// If this is the launch that the user chose, it is put on record and is counted. Each process numbers
// its own launches, and the first to come to that one takes it.
static void study_if_chosen(sim_launch *launch)
{
    static size_t launches;
    const launch_choice *chosen = &settings.studied;
    if (!settings.journal ||
        (chosen->kernel && !text_equal(chosen->kernel, launch->kernel->name)) ||
        ++launches != chosen->number)
        return;
    LOCAL_POOL(p);
    FILE *trace = fopen(text_format(p, "%s/trace.json", settings.journal), "wxe");
    if (!trace)
        return;
    if (chosen->traced)
        launch->trace = trace;
    else
        fclose(trace);
    launch->wants_counts = true;
    probe_event e = {.kind = EVENT_LAUNCH,
                     .what = "studied",
                     .kernel = launch->kernel->name,
                     .dimensions = launch->dimensions,
                     .has_local = true};
    memcpy(e.global, launch->global, sizeof e.global);
    memcpy(e.local, launch->local, sizeof e.local);
    events_write(&e);
}

static cl_int run(command *self, sim_launch *launch)
{
    const uint64_t before = budget_spent();
    study_if_chosen(launch);
    const sim_ending ending = run_apart(launch);
    if (launch->trace)
        fclose(launch->trace);
    if (ending == SIM_TOO_LARGE) {
        report_finding(ID_SIMULATOR_FAILURE, &self->base.site,
                       "The simulator cannot run kernel %.100s: its groups need too much private "
                       "or local memory.",
                       launch->kernel->name);
        return CL_OUT_OF_RESOURCES;
    }
    if (settings.duration_count == 0)
        self->duration += (cl_ulong)((double)(budget_spent() - before) * 1e9 / SIM_STEPS_A_SECOND);
    return CL_SUCCESS;
}

cl_int simulated_launch(command *self, const kernel_record *record, const argument *arguments,
                        const grid *shape)
{
    const sim_kernel *code = ((const kernel *)record->base.handle)->code;
    sim_argument *bound = allocate(code->parameters.count * sizeof *bound);
    sim_launch launch = {.kernel = code,
                         .arguments = bound,
                         .dimensions = shape->dimensions,
                         .warp_width = settings.profile.warp_width,
                         .constant_limit = CONSTANT_BYTES,
                         .doubts_arguments = true,
                         .wants_advice = settings.journal != NULL,
                         .wants_touches = true};
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        launch.offset[i] = shape->offset[i];
        launch.global[i] = shape->global[i];
        launch.local[i] = shape->local[i];
    }
    cl_int status = bind_arguments(self->asked.queue, code, arguments, bound);
    if (status == CL_SUCCESS) {
        intake_begin_launch(&launch, arguments);
        status = run(self, &launch);
    }
    if (status == CL_SUCCESS)
        intake_end_launch(&launch, arguments);
    const cl_int returned = unbind_arguments(self->asked.queue, code, arguments);
    free(bound);
    return status ? status : returned;
}

// The simulator is told what the host does to device memory, so that it knows which bytes are
// unset.

void simulated_add_memory(memory *root, bool is_set)
{
    if (real.is_simulated)
        root->simulated = sim_memory_new(root->size, is_set);
    if (real.is_simulated && is_set)
        intake_host_wrote(root, 0, root->size);
}

static sim_memory *marks_of(const area *part)
{
    return &part->memory->root->simulated;
}

void simulated_host_read(const area *part)
{
    for (size_t row = 0; real.is_simulated && row < region_row_count(&part->bytes); row++)
        sim_host_read(the_simulator(), marks_of(part), region_row_start(&part->bytes, row),
                      part->bytes.width);
}

void simulated_host_wrote(const area *part)
{
    for (size_t row = 0; real.is_simulated && row < region_row_count(&part->bytes); row++) {
        const size_t start = region_row_start(&part->bytes, row);
        sim_host_wrote(marks_of(part), start, part->bytes.width);
        intake_host_wrote(part->memory->root, start, part->bytes.width);
    }
}

static size_t place_of(const region *box, size_t byte)
{
    return region_row_start(box, byte / box->width) + byte % box->width;
}

// Between an image and a buffer, one side is a single row that holds all the other's.
void simulated_host_copied(const area *to, const area *from)
{
    const size_t width = smaller(to->bytes.width, from->bytes.width);
    for (size_t done = 0; real.is_simulated && done < region_bytes(&to->bytes); done += width) {
        const size_t target = place_of(&to->bytes, done), source = place_of(&from->bytes, done);
        sim_host_copied(marks_of(to), target, marks_of(from), source, width);
        intake_host_copied(to->memory->root, target, from->memory->root, source, width);
    }
}
