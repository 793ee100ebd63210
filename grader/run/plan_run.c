// The plan of `clkit run`: one launch of a user's own kernel, in the simulator. It stands in for a lab
// with one case, so it compiles no host code and needs no OpenCL driver.
#include <string.h>

#include "run/steps.h"

enum { CPU_SECONDS = 20, MEMORY_MB = 4096 };

static const lab *lab_for(pool *p, const machine *m, const own_request *q)
{
    lab *l = pool_alloc(p, sizeof *l);
    *l = (lab){.name = "run",
               .folder = m->scratch.folder,
               .title = q->file,
               .needs_doubles = !q->device->lacks_doubles,
               .cpu_seconds = CPU_SECONDS,
               .memory_mb = MEMORY_MB};
    text_list_add(p, &l->build_options, q->options);
    return l;
}

static const own_kernel *find_kernel(pool *p, const machine *m, const own_request *q,
                                     const build *b, fault *f)
{
    const job_command c = {
        .stage = "list-kernels",
        .argv = words_of(p, scratch_tool(p, &m->scratch, "driver"), "kernels", q->options, NULL),
        .folder = path_parent(p, b->product),
        .backend = ON_SIMULATOR,
        .simulation.has_doubles = b->has_doubles};
    const char *listing = command_must_run(p, m, &c, "listing the kernels", f);
    return listing ? own_kernel_find(p, listing, q, f) : NULL;
}

static case_run *simulate(pool *p, const machine *m, const evidence *e, case_run asked, fault *f)
{
    case_run *r = pool_alloc(p, sizeof *r);
    *r = asked;
    const batch b = {.backend = ON_SIMULATOR,
                     .simulation = {.budget = KERNEL_BUDGET, .has_doubles = e->kernel.has_doubles},
                     .kernel = &e->kernel_file,
                     .cache = e->kernel.product};
    return batch_run(p, &(case_set){.machine = m, .lab = e->lab}, &b, (run_list){r, 1}, f) ? r
                                                                                           : NULL;
}

static bool line_has_atomics(const case_run *r, unsigned line)
{
    LIST_EACH(const line_measurements, counted, r->lines)
        if (counted->line == line)
            return measurement_of(counted->measurements, MEASURE_GLOBAL_ATOMICS) > 0;
    return false;
}

// Whether only atomic operations changed it, as they do a histogram's bins.
static bool holds_counters(const case_run *r, const run_output *output)
{
    bool is_stored = false;
    for (size_t i = 0; output->stores && output->touches && i < output->values.count; i++) {
        if (!output->stores[i].is_stored)
            continue;
        if (output->touches[i] != 'u' || !line_has_atomics(r, output->stores[i].line))
            return false;
        is_stored = true;
    }
    return is_stored;
}

// Counters that the user did not set should start from zero, but only a run tells which they are.
static bool clear_counters(const own_request *q, const case_run *r)
{
    bool has_any = false;
    for (size_t i = 0; r->outputs && i < r->data->answers.count; i++) {
        const case_answer *buffer = &r->data->answers.items[i];
        if (own_request_value(q, buffer->name) || !holds_counters(r, &r->outputs[i]))
            continue;
        memset(buffer->values.data, 0, ocl_array_bytes(&buffer->values)); // the input shares it
        has_any = true;
    }
    return has_any;
}

const evidence *gather_own_launch(pool *p, const machine *m, const own_request *request,
                                  const submission *files, own_launch *made, fault *f)
{
    if (!m->toolchain) {
        fault_machine(f, "%s", m->no_simulator);
        return NULL;
    }
    const case_set set = {.machine = m, .lab = lab_for(p, m, request), .folder = m->scratch.folder};
    evidence *e = evidence_begin(p, &set, files);
    e->conditions.device = text_format(p, "the simulator, as %s", request->device->description);
    e->kernel = compile_kernel_for_simulator(p, &set, &e->kernel_file);
    if (e->kernel.fault) {
        fault_machine(f, "%s", e->kernel.fault);
        return NULL;
    }
    if (e->kernel.refused)
        return e;
    const own_kernel *kernel = find_kernel(p, m, request, &e->kernel, f);
    if (!kernel || !own_launch_make(p, request, kernel, made, f))
        return NULL;
    const case_run asked = {.data = &made->data, .counted = true};
    case_run *r = simulate(p, m, e, asked, f);
    if (r && clear_counters(request, r))
        r = simulate(p, m, e, asked, f);
    e->runs = (run_list){r, 1};
    return r ? e : NULL;
}

// The first run has shown which buffers are inputs and which are outputs.
const case_run *gather_own_trace(pool *p, const machine *m, const evidence *e, fault *f)
{
    const case_run *first = &e->runs.items[0];
    case_data *data = pool_alloc(p, sizeof *data);
    *data = *first->data;
    data->answers.count = 0;
    for (size_t n = 0; first->outputs && n < first->data->answers.count; n++) {
        const char *touches = first->outputs[n].touches;
        for (unsigned i = 0; touches && i < data->launch.argument_count; i++) {
            launch_argument *argument = &data->launch.arguments[i];
            if (argument->role != ARGUMENT_INOUT ||
                !text_equal(argument->name, first->data->answers.items[n].name))
                continue;
            if (!strpbrk(touches, "ru"))
                argument->role = ARGUMENT_OUTPUT;
            else if (!strpbrk(touches, "wu"))
                argument->role = ARGUMENT_INPUT;
        }
    }
    data->inputs = (__typeof__(data->inputs)){0};
    for (unsigned i = 0; i < data->launch.argument_count; i++) {
        const launch_argument *a = &data->launch.arguments[i];
        if (a->array.data && a->role != ARGUMENT_OUTPUT)
            LIST_APPEND(p, data->inputs, ((case_input){.name = a->name, .values = a->array}));
    }
    return simulate(p, m, e, (case_run){.data = data, .counted = true, .traced = true}, f);
}
