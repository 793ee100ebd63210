// Every plan runs its cases through this file. A batch makes many runs from one start of the driver
// or of the student's program.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "run/steps.h"

// ---- From call stacks to lines of host.c ----

enum { MOST_ADDRESSES = 2000 };

typedef LIST_OF(code_location *) location_list;

static location_list all_places(pool *p, run_list runs)
{
    location_list places = {0};
    LIST_EACH(case_run, r, runs) {
        if (r->failing_call > 0 && !r->data->suite->tidies_up)
            continue; // its one place of interest is known already
        for (size_t i = 0; i < r->calls.count; i++)
            LIST_APPEND(p, places, &r->calls.items[i].place);
        for (size_t i = 0; i < r->findings.count; i++)
            LIST_APPEND(p, places, &r->findings.items[i].place);
        for (size_t i = 0; i < r->findings.count; i++)
            LIST_APPEND(p, places, &r->findings.items[i].launch);
        for (size_t i = 0; i < r->failed_calls.count; i++)
            LIST_APPEND(p, places, &r->failed_calls.items[i].place);
        for (size_t i = 0; i < r->advice.count; i++)
            LIST_APPEND(p, places, &r->advice.items[i].place);
        for (size_t i = 0; i < r->launches.count; i++)
            LIST_APPEND(p, places, &r->launches.items[i].place);
        for (size_t i = 0; i < r->transfers.count; i++)
            LIST_APPEND(p, places, &r->transfers.items[i].place);
    }
    return places;
}

static const char *address_of(pool *p, const stack_frame *f, const char *program)
{
    return text_equal(f->module, program) ? text_format(p, "0x%" PRIx64, f->offset) : NULL;
}

static text_list distinct_addresses(pool *p, location_list places, const char *program)
{
    text_list addresses = {0};
    for (size_t n = 0; n < places.count; n++) {
        for (size_t i = 0; i < places.items[n]->stack.count; i++) {
            const char *address = address_of(p, &places.items[n]->stack.items[i], program);
            if (address && addresses.count < MOST_ADDRESSES)
                text_list_add_once(p, &addresses, address);
        }
    }
    return addresses;
}

// One line for each address, such as "host.c:12 (discriminator 1)".
static text_list ask_addr2line(pool *p, const machine *m, const char *program, text_list addresses)
{
    job_command ask = {.stage = "find-lines",
                       .argv = words_of(p, "addr2line", "--basenames", "-e", program, NULL),
                       .folder = scratch_new_folder(p, &m->scratch, NULL),
                       .readable = path_parent(p, program)};
    if (!ask.folder)
        return (text_list){0};
    text_list_add_all(p, &ask.argv, addresses);
    text_list lines = text_lines(p, command_run(p, m, &ask).output);
    folder_remove(ask.folder);
    return lines;
}

static unsigned host_line(const char *address, text_list addresses, text_list lines)
{
    for (size_t i = 0; i < addresses.count; i++)
        if (text_equal(addresses.items[i], address) &&
            text_starts(lines.items[i], LAB_HOST_FILE ":"))
            return (unsigned)strtoul(text_after(lines.items[i], ":"), NULL, 10) & INT32_MAX;
    return 0;
}

// Gives every place in the runs the innermost line of its stack that lies in host.c.
static void locate_runs(pool *p, const machine *m, const char *program, run_list runs)
{
    location_list places = all_places(p, runs);
    text_list addresses = distinct_addresses(p, places, program);
    if (addresses.count == 0)
        return;
    text_list lines = ask_addr2line(p, m, program, addresses);
    for (size_t n = 0; lines.count == addresses.count && n < places.count; n++) {
        code_location *where = places.items[n];
        for (size_t i = 0; i < where->stack.count && !where->file; i++) {
            const char *address = address_of(p, &where->stack.items[i], program);
            where->line = host_line(address, addresses, lines);
            where->column = 0; // addr2line gives none
            where->file = where->line ? LAB_HOST_FILE : NULL;
        }
    }
}

// ---- Running a batch ----

// CPU time is the real limit. The clock only ends a program that sleeps or is deadlocked, and is
// long enough that a busy machine does not.
enum { WALL_TIMES_CPU = 6 };

enum { MOST_STARTS = 4 };

// A simulated run should end by its budget, which is the same everywhere, and not by its CPU time.
// So it gets the time that a machine this slow would need.
enum { FEWEST_STEPS_A_SECOND = 50000000 };

#define RUNNER_STARTED "runner: started\n"

static const char *run_name(pool *p, size_t index)
{
    return text_format(p, "run-%zu", index);
}

// A case without a device meets the real one's limits.
static bool has_profile(const case_run *r)
{
    return !r->data->suite->is_kernel && r->data->spec->device;
}

static bool needs_monitor(run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (has_profile(&runs.items[i]) || !case_settings_are_empty(&runs.items[i].data->settings))
            return true;
    return false;
}

static bool write_case(const case_run *r, const char *folder, fault *f)
{
    case_data data = *r->data;
    data.launch.traced = r->traced;
    if (r->counted)
        data.launch.counted_on = *data.spec->device;
    if (has_profile(r)) {
        data.settings.profile = *data.spec->device;
        data.settings.lists_calls = r->lists_calls;
        data.settings.failing_call = r->failing_call;
        data.settings.knock_out = data.settings.knock_out || (r->knocked_out && !r->wipe.is_on);
        data.settings.follows_intake = r->simulated && !data.settings.knock_out;
        data.settings.wipe = r->wipe;
    }
    if (has_profile(r) && data.spec->limits.count > 0) {
        data.settings.kernel_limits = data.spec->limits.items;
        data.settings.kernel_limit_count = data.spec->limits.count;
    }
    return case_data_write_inputs(&data, folder, f);
}

static bool lay_out(pool *p, const batch *b, run_list runs, const char *folder, fault *f)
{
    text_list plan = {0};
    for (size_t i = 0; i < runs.count; i++) {
        const case_run *r = &runs.items[i];
        const char *name = run_name(p, i);
        if (!write_case(r, path_join(p, folder, name), f))
            return false;
        if (r->called_twice &&
            !file_write(text_format(p, "%s/%s/call-twice", folder, name), bytes_of(""), f))
            return false;
        text_list_format(p, &plan, "%s %s\n", r->data->suite->name, name);
    }
    if (b->cache && path_is_folder(b->cache) &&
        !folder_copy(b->cache, path_join(p, folder, CACHE_FOLDER), f))
        return false;
    if (b->simulation.stand_ins.count > 0 &&
        !file_publish(b->stand_ins->library, path_join(p, folder, STAND_IN_LIBRARY), f))
        return false;
    return file_write(path_join(p, folder, "plan.txt"), bytes_of(text_join(p, plan, "")), f) &&
           (!b->kernel || source_write(p, b->kernel, folder, f));
}

static job_command make_command(pool *p, const case_set *set, const batch *b, run_list runs)
{
    const machine *m = set->machine;
    const bool simulated = b->backend == ON_SIMULATOR;
    const unsigned cpu_seconds =
        set->lab->cpu_seconds +
        (unsigned)((b->simulation.budget + FEWEST_STEPS_A_SECOND - 1) / FEWEST_STEPS_A_SECOND);
    const char *cpu = text_format(p, "%u", cpu_seconds);
    const char *wall = text_format(p, "%u", WALL_TIMES_CPU * cpu_seconds);
    job_command c = {.stage = !simulated   ? "run-on-device"
                              : b->program ? "simulate-program"
                                           : "simulate-kernels",
                     .backend = b->backend,
                     .simulation = b->simulation,
                     .monitored = b->program && needs_monitor(runs),
                     .readable = b->program ? path_parent(p, b->program) : NULL,
                     .cpu_seconds = cpu_seconds + 2,
                     .wall_seconds = (WALL_TIMES_CPU + (unsigned)runs.count) * 2 * cpu_seconds,
                     .memory_mb = set->lab->memory_mb};
    if (!b->program)
        c.argv = words_of(p, scratch_tool(p, &m->scratch, "driver"),
                          simulated ? "simulate" : "launch", cpu, wall, NULL);
    else
        c.argv = words_of(p, b->program, cpu, wall, simulated ? "0" : m->device.name,
                          m->device.quirks.can_fork ? "warm" : "cold", NULL);
    return c;
}

run_ending run_ending_of(const sandbox_outcome *outcome)
{
    static const run_ending endings[] = {
        [SANDBOX_EXITED] = RUN_EXITED,
        [SANDBOX_SIGNALED] = RUN_SIGNALED,
        [SANDBOX_CPU_LIMIT] = RUN_CPU_LIMIT,
        [SANDBOX_WALL_LIMIT] = RUN_WALL_LIMIT,
        [SANDBOX_MEMORY_LIMIT] = RUN_MEMORY_LIMIT,
        [SANDBOX_PROCESS_LIMIT] = RUN_PROCESS_LIMIT,
        [SANDBOX_DISK_LIMIT] = RUN_OUTPUT_LIMIT,
        [SANDBOX_OUTPUT_LIMIT] = RUN_OUTPUT_LIMIT,
    };
    return endings[outcome->ending];
}

// The batch ended during this run, so the batch's ending is the run's.
static void blame_run(pool *p, const sandbox_outcome *outcome, case_run *r)
{
    r->ending = run_ending_of(outcome);
    r->code = outcome->code;
    // The simulator takes many times a buffer's size, so only the device can blame a host for this.
    r->over_budget = r->simulated && !r->data->suite->is_kernel && r->ending == RUN_MEMORY_LIMIT;
    if (r->errors[0] == '\0')
        r->errors = encoding_printable(p, text_trim(p, outcome->output), 1000);
}

// The student's code shares a process with the batch, so it can write "skipped" for a hard case.
// That is believed only after a failure of the same kernel or task.
static void doubt_skip(const case_run *first, case_run *r)
{
    if (r->ending != RUN_NOT_MADE)
        return;
    for (const case_run *earlier = first; earlier < r; earlier++)
        if (earlier->data->suite == r->data->suite && !run_succeeded(earlier) &&
            !earlier->over_budget)
            return;
    r->ending = RUN_EXITED;
    r->code = 0;
}

// No findings mean a clean run only if the monitor was heard to the end.
static void doubt_silence(pool *p, case_run *r)
{
    if (!has_profile(r) || !run_succeeded(r) || r->monitor_finished || r->events_unreadable)
        return;
    finding silence = {.id = ID_MONITOR_SILENCED,
                       .message = "The program ended with status 0, but the grader's record of "
                                  "its OpenCL calls is incomplete.",
                       .place = {.file = LAB_HOST_FILE}};
    LIST_APPEND(p, r->findings, silence);
}

// Until the runner has spoken none of the student's code has run, so what ends the program before
// then is the loader or a sanitizer. Some of them fail only by chance.
static sandbox_outcome start_program(pool *p, const machine *m, const job_command *c)
{
    for (unsigned starts = 1;; starts++) {
        sandbox_outcome outcome = command_run(p, m, c);
        char *announcement = strstr(outcome.output, RUNNER_STARTED);
        if (announcement) {
            const char *rest = announcement + strlen(RUNNER_STARTED);
            memmove(announcement, rest, strlen(rest) + 1);
        }
        if (announcement || outcome.ending == SANDBOX_FAULT ||
            limits_cut_short(&m->limits, &outcome))
            return outcome;
        if (starts < MOST_STARTS && outcome.ending != SANDBOX_WALL_LIMIT)
            continue;
        const char *said = encoding_one_line(p, text_trim(p, outcome.output), 170);
        snprintf(outcome.fault, sizeof outcome.fault,
                 "The loader or the sanitizers cannot start a program on this machine: %s",
                 said[0] ? said : "it ends without a word");
        outcome.ending = SANDBOX_FAULT;
        return outcome;
    }
}

// Returns how many runs are settled: all, or those up to the one that ended the batch.
static size_t attempt(pool *p, const case_set *set, const batch *b, run_list runs, fault *f)
{
    job_command c = make_command(p, set, b, runs);
    c.folder = scratch_new_folder(p, &set->machine->scratch, f);
    if (!c.folder || !lay_out(p, b, runs, c.folder, f))
        return 0;
    sandbox_outcome outcome =
        b->program ? start_program(p, set->machine, &c) : command_run(p, set->machine, &c);
    size_t settled = 0;
    if (outcome.ending == SANDBOX_FAULT)
        fault_machine(f, "%s", outcome.fault);
    while (outcome.ending != SANDBOX_FAULT && settled < runs.count) {
        case_run *r = &runs.items[settled];
        if (run_read(p, c.folder, run_name(p, settled++), r)) {
            doubt_skip(runs.items, r);
            doubt_silence(p, r);
            continue;
        }
        if (limits_cut_short(&set->machine->limits, &outcome)) {
            for (settled--; settled < runs.count; settled++)
                runs.items[settled].cut_short = true;
        } else {
            blame_run(p, &outcome, r);
            doubt_silence(p, r);
        }
        break;
    }
    folder_remove(c.folder);
    return settled;
}

// The runs after `last` that belong to other kernels or tasks, moved to the front of the rest.
static run_list others_after(case_run *last, const case_run *end)
{
    run_list others = {last + 1, 0};
    for (case_run *r = last + 1; r < end; r++) {
        if (r->data->suite == last->data->suite)
            continue;
        case_run displaced = others.items[others.count];
        others.items[others.count++] = *r;
        *r = displaced;
    }
    return others;
}

// Puts on record the launch that the driver is to make, as the monitor does for a host.
static void note_planned_launch(pool *p, case_run *r)
{
    const case_launch *plan = &r->data->launch;
    launch l = {.kernel = r->data->suite->name,
                .dimensions = plan->dimensions,
                .has_local = plan->has_local};
    for (size_t i = 0; i < 3; i++) {
        l.global[i] = i < l.dimensions ? plan->global[i] : 1;
        l.local[i] = i < l.dimensions && l.has_local ? plan->local[i] : 1;
    }
    LIST_APPEND(p, r->launches, l);
}

static batch with_stand_ins(batch b)
{
    const stand_in_set *s = b.stand_ins;
    if (!s || !b.program || b.backend != ON_SIMULATOR)
        return b;
    b.simulation.stand_ins = s->kernels;
    b.simulation.stand_ins_are_strict = s->is_strict;
    if (s->file.text) {
        b.kernel = &s->file;
        b.cache = s->file_build.product;
        b.simulation.has_doubles = s->file_build.has_doubles;
    }
    return b;
}

// A batch that scales its groups has chosen its own limits.
static batch with_budget(batch b, const lab *l)
{
    if (l->budget > 1 && b.simulation.group_scale == 0) {
        b.simulation.budget *= l->budget;
        b.simulation.group_scale = l->budget;
    }
    return b;
}

bool batch_run(pool *p, const case_set *set, const batch *asked, run_list runs, fault *f)
{
    const batch whole = with_budget(with_stand_ins(*asked), set->lab);
    const batch *b = &whole;
    LIST_EACH(case_run, r, runs) {
        r->stand_ins = (text_list){0};
        text_list_add_all(p, &r->stand_ins, b->simulation.stand_ins);
        r->simulated = b->backend == ON_SIMULATOR;
        r->errors = "";
        if (!b->program)
            note_planned_launch(p, r);
    }
    // One task that brings the batch down must not cost the others their runs.
    for (run_list left = runs; left.count > 0;) {
        size_t settled = attempt(p, set, b, left, f);
        if (settled == 0)
            return false;
        // Nor may a run that ends the batch and seems to succeed spare its task the other cases.
        case_run *last = &left.items[settled - 1];
        left = run_succeeded(last) ? (run_list){last + 1, left.count - settled}
                                   : others_after(last, left.items + left.count);
    }
    if (!b->program)
        return true;
    locate_runs(p, set->machine, b->program, runs);
    return leaks_settle(p, set, b, runs, f);
}
