// SPIR-V modules, which a student's source makes and which a program may bring as a binary.
// Whatever loads is also run for a short while, with every watcher.
#include <string.h>

#include "fuzz.h"
#include "simulator/simulator.h"

enum { BUFFER_BYTES = 1024, LARGEST_VALUE = 4096, MOST_KERNELS = 4, BUDGET = 4000 };

static void check_finding(void *context, const sim_finding *finding)
{
    (void)context;
    REQUIRE(finding->id[0] && finding->kernel && finding->message[0]);
}

static void check_counts(void *context, const probe_event *costs)
{
    (void)context;
    REQUIRE(costs->kind == EVENT_COSTS && costs->kernel && costs->totals.count > 0);
}

// Small numbers, so that indices are often in range and loops often end.
static void *small_numbers(pool *p, size_t size)
{
    unsigned char *data = pool_alloc(p, size);
    for (size_t i = 0; i < size; i += 4)
        data[i] = (unsigned char)((i / 4 + 5) % 16);
    return data;
}

static sim_argument make_argument(pool *p, const sim_parameter *parameter, size_t position)
{
    static const sim_image floats_8_by_8 = {0x10f1, 0x10b5, 0x10de, 16, {8, 8, 1}};
    if (parameter->kind == PARAMETER_VALUE)
        return (sim_argument){.value = small_numbers(p, parameter->size)};
    if (parameter->kind == PARAMETER_SAMPLER)
        return (sim_argument){.sampler = SAMPLER_CLAMP | SAMPLER_LINEAR};
    if (parameter->kind == PARAMETER_POINTER && parameter->space == SPACE_LOCAL)
        return (sim_argument){.size = BUFFER_BYTES};
    sim_memory *memory = pool_alloc(p, sizeof *memory);
    *memory = sim_memory_new(BUFFER_BYTES, position != 1);
    memory->data = small_numbers(p, BUFFER_BYTES);
    return (sim_argument){.memory = memory,
                          .size = BUFFER_BYTES,
                          .image = parameter->kind == PARAMETER_POINTER ? (sim_image){0}
                                                                        : floats_8_by_8};
}

static void run_briefly(pool *p, const sim_kernel *kernel, bool backwards)
{
    size_t count = kernel->parameters.count;
    for (size_t i = 0; i < count; i++) {
        const sim_parameter *parameter = &kernel->parameters.items[i];
        REQUIRE(parameter->name && parameter->type && parameter->qualifiers);
        if (parameter->kind == PARAMETER_VALUE && parameter->size > LARGEST_VALUE)
            return;
    }
    sim_argument *arguments = pool_alloc(p, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = make_argument(p, &kernel->parameters.items[i], i);

    FILE *nowhere = fopen("/dev/null", "w");
    REQUIRE(nowhere);
    simulator *sim =
        sim_new((sim_listener){.found = check_finding, .counted = check_counts, .output = nowhere});
    sim_run(sim, &(sim_launch){.kernel = kernel,
                               .arguments = arguments,
                               .dimensions = 1,
                               .global = {12, 1, 1},
                               .local = {6, 1, 1},
                               .warp_width = 4,
                               .backwards = backwards,
                               .group_steps = BUDGET * 3 / 4,
                               .budget = BUDGET,
                               .wants_counts = true,
                               .wants_touches = true,
                               .trace = backwards ? nowhere : NULL});
    for (size_t i = 0; i < count; i++) {
        if (!arguments[i].memory)
            continue;
        sim_host_read(sim, arguments[i].memory, 0, BUFFER_BYTES);
        sim_memory_free(arguments[i].memory);
    }
    sim_free(sim);
    fclose(nowhere);
}

// Without the NUL that follows the input, so that a read past the end is seen.
static bytes exact_copy(pool *p, const char *data, size_t size)
{
    return (bytes){memcpy(pool_alloc(p, size), data, size), size};
}

void fuzz_spirv(pool *p, bytes input)
{
    // The magic number starts a second module, to be linked with the first.
    const char *second =
        input.size > 4 ? memmem(input.data + 4, input.size - 4, "\x03\x02\x23\x07", 4) : NULL;
    size_t first_size = second ? (size_t)(second - input.data) : input.size;
    bytes modules[] = {exact_copy(p, input.data, first_size),
                       exact_copy(p, input.data + first_size, input.size - first_size)};
    fault f = {0};
    sim_program *program = sim_load(modules, second ? 2 : 1, &f);
    REQUIRE(program || (f.kind != FAULT_NONE && f.message[0]));
    if (!program)
        return;
    text_list names = sim_kernel_names(program);
    for (size_t i = 0; i < names.count && i < MOST_KERNELS; i++) {
        f = (fault){0};
        const sim_kernel *kernel = sim_find_kernel(program, names.items[i], &f);
        REQUIRE(kernel || (f.kind != FAULT_NONE && f.message[0]));
        if (kernel)
            run_briefly(p, kernel, input.size / 4 % 2 == 1);
    }
    sim_unload(program);
}
