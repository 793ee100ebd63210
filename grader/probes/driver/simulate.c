// Runs one case in the simulator, with no OpenCL. The process ends with the case.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/event.h"
#include "probes/driver/driver.h"

// The least that OpenCL promises, and a usual choice of a GPU's driver.
enum { LOCAL_LIMIT = 32 << 10, CONSTANT_LIMIT = 64 << 10, CHOSEN_GROUP = 256 };

static sim_memory *make_memory(pool *p, const launch_argument *argument)
{
    const size_t size = ocl_array_bytes(&argument->array);
    sim_memory *memory = pool_alloc(p, sizeof *memory);
    *memory = sim_memory_new(size, argument->role != ROLE_OUTPUT);
    memory->data = argument->array.data;
    if (argument->role == ROLE_OUTPUT && size > 0)
        memset(memory->data, DEVICE_POISON, size);
    return memory;
}

static sim_argument make_argument(pool *p, const launch_argument *argument)
{
    if (argument->role == ROLE_SCALAR)
        return (sim_argument){.value = argument->array.data};
    if (argument->role == ROLE_SCRATCH)
        return (sim_argument){.size = argument->scratch_bytes > 0 ? argument->scratch_bytes : 1};
    if (argument->role == ROLE_SAMPLER)
        return (sim_argument){.sampler = sampler_simulate(argument->sampler)};
    return (sim_argument){.memory = make_memory(p, argument),
                          .size = ocl_array_bytes(&argument->array),
                          .is_read_only = argument->role == ROLE_INPUT,
                          .is_write_only = argument->is_image && argument->role == ROLE_OUTPUT,
                          .image = argument->is_image ? image_simulate(argument) : (sim_image){0}};
}

static size_t largest_divisor(size_t number, size_t most)
{
    while (number % most != 0)
        most--;
    return most;
}

// Without a local size, a group is what the kernel requires, or else as large as divides the grid.
static void lay_out_grid(const launch_case *launch, sim_launch *run)
{
    const size_t *required = run->kernel->required_group;
    size_t room = CHOSEN_GROUP;
    run->dimensions = launch->dimensions;
    for (cl_uint i = 0; i < 3; i++) {
        run->global[i] = i < launch->dimensions ? launch->global[i] : 1;
        if (launch->local_dimensions > 0) {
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

static void check_launch(const launch_case *launch, const sim_launch *run)
{
    refusal why = {.error = groups_fit(run) ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE,
                   .local_bytes = run->kernel->local_bytes,
                   .local_limit = LOCAL_LIMIT};
    memcpy(why.required_group, run->kernel->required_group, sizeof why.required_group);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].role == ROLE_SCRATCH)
            why.local_bytes += launch->arguments[i].scratch_bytes;
    if (why.error != CL_SUCCESS || why.local_bytes > why.local_limit)
        refusal_explain(launch, &why);
}

static FILE *open_trace(pool *p, const launch_case *launch)
{
    const char *path = text_format(p, "%s/trace.json", launch->folder);
    FILE *file = fopen(path, "w");
    if (file == NULL)
        stop_with_error("cannot write %s: %s", path, strerror(errno));
    return file;
}

static void perform(pool *p, const launch_case *launch, const sim_kernel *kernel,
                    const sim_argument *arguments)
{
    sim_launch run = {.kernel = kernel,
                      .arguments = arguments,
                      .warp_width = (unsigned)launch->warp_model[0],
                      .banks = (unsigned)launch->warp_model[1],
                      .constant_limit = CONSTANT_LIMIT,
                      .backwards = launch->backwards,
                      .wants_counts = launch->warp_model[0] != 0};
    lay_out_grid(launch, &run);
    check_launch(launch, &run);
    run.trace = launch->traced ? open_trace(p, launch) : NULL;
    simulator *sim = sim_new(events_listener());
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
}

int simulate_case(char *kernel_name, char *folder, void *unused)
{
    (void)unused;
    static launch_case launch;
    pool *p = pool_new();
    case_load(&launch, kernel_name, folder);
    events_announce_watching();
    const sim_kernel *kernel = module_load_kernel(p, &launch);
    signature_check(&launch, kernel->parameters.items, kernel->parameters.count);
    sim_argument arguments[MOST_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < launch.argument_count; i++)
        arguments[i] = make_argument(p, &launch.arguments[i]);
    if (!case_is_empty(&launch))
        perform(p, &launch, kernel, arguments);
    case_save_outputs(&launch);
    return 0;
}
