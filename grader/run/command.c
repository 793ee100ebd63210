// Runs one command in the sandbox, with the environment and the limits that it should have.
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/encoding.h"
#include "run/machine.h"

enum { COMPILER_SECONDS = 30, DEFAULT_MEMORY_MB = 1536 };

// ---- The environment ----

static const char *const toolchain_variables[] = {"CLKIT_CLANG", "CLKIT_LLVM_SPIRV", NULL};

void environment_pass_on(pool *p, const char *const *names, text_list *variables)
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value)
            text_list_format(p, variables, "%s=%s", *names, value);
    }
}

void environment_add_paths(pool *p, const char *const *names, text_list *readable)
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && value[0] == '/' && path_exists(value))
            text_list_add(p, readable, value);
    }
}

const char *environment_unless_set(pool *p, const char *name, const char *value)
{
    const char *own = getenv(name);
    return text_format(p, "%s=%s", name, own && own[0] ? own : value);
}

// A simulated program has one too: the monitor keeps only its kernels from it.
static bool has_device(const job_command *c)
{
    return c->backend == ON_DEVICE || (c->backend == ON_SIMULATOR && c->monitored);
}

static void add_simulator(pool *p, const job_command *c, text_list *variables)
{
    const simulation *s = &c->simulation;
    text_list_add(p, variables, "CLKIT_SIMULATE=1");
    environment_pass_on(p, toolchain_variables, variables);
    if (s->budget > 0)
        text_list_format(p, variables, "CLKIT_BUDGET=%" PRIu64, s->budget);
    if (s->group_scale > 0)
        text_list_format(p, variables, "CLKIT_STEP_LIMIT=%u", s->group_scale);
    if (!s->has_doubles)
        text_list_add(p, variables, "CLKIT_NO_DOUBLES=1");
    if (s->stand_ins.count > 0) {
        text_list_format(p, variables, "CLKIT_STAND_INS=%s", text_join(p, s->stand_ins, " "));
        text_list_format(p, variables, "CLKIT_STAND_IN_LIBRARY=%s/" STAND_IN_LIBRARY, c->folder);
    }
    if (s->stand_ins_are_strict)
        text_list_add(p, variables, "CLKIT_STAND_INS_STRICT=1");
}

static text_list overridden(pool *p, text_list usual, text_list own)
{
    text_list all = {0};
    text_list_add_all(p, &all, own);
    for (size_t i = 0; i < usual.count; i++) {
        const size_t length = strcspn(usual.items[i], "=") + 1;
        bool is_replaced = false;
        for (size_t n = 0; n < own.count; n++)
            is_replaced = is_replaced || strncmp(usual.items[i], own.items[n], length) == 0;
        if (!is_replaced)
            text_list_add(p, &all, usual.items[i]);
    }
    return all;
}

static text_list variables_for(pool *p, const machine *m, const job_command *c)
{
    text_list variables = {0};
    if (c->monitored) {
        text_list_format(p, &variables, "LD_PRELOAD=%s",
                         scratch_tool(p, &m->scratch, "monitor.so"));
        // The monitor counts OpenCL's leaks, and LeakSanitizer blames PoCL's on the program.
        // NVIDIA's driver maps memory into the shadow gap.
        text_list_add(p, &variables,
                      "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:symbolize=0:"
                      "malloc_context_size=0:quarantine_size_mb=32:protect_shadow_gap=0:"
                      "allocator_may_return_null=1:alloc_dealloc_mismatch=0:handle_abort=1:"
                      "handle_sigill=1:detect_stack_use_after_return=1:print_legend=0");
    }
    // PoCL's compiler otherwise spends a sixth of its time growing its heap page by page.
    if (c->builds_kernel)
        text_list_add(p, &variables,
                      "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");
    if (has_device(c))
        device_add_variables(p, &m->device, c, &variables);
    if (c->backend == ON_SIMULATOR ||
        (c->backend == ON_DEVICE && m->device.quirks.takes_prebuilt && !c->at_full_speed))
        text_list_format(p, &variables, "CLKIT_PREBUILT=%s/" CACHE_FOLDER, c->folder);
    if (c->backend == ON_SIMULATOR)
        add_simulator(p, c, &variables);
    return overridden(p, variables, c->variables);
}

static text_list readable_for(pool *p, const machine *m, const job_command *c)
{
    text_list readable = words_of(p, m->scratch.tools, c->readable, NULL);
    if (c->backend == ON_SIMULATOR)
        environment_add_paths(p, toolchain_variables, &readable);
    if (has_device(c))
        device_add_readable(p, &readable);
    return readable;
}

// ---- Limits ----

double limits_deadline_in(unsigned seconds)
{
    return sandbox_now() + seconds;
}

static bool is_past_deadline(const machine_limits *limits)
{
    return limits->deadline > 0 && sandbox_now() >= limits->deadline;
}

bool limits_cut_short(const machine_limits *limits, const sandbox_outcome *outcome)
{
    return outcome->ending == SANDBOX_WALL_LIMIT && is_past_deadline(limits);
}

static sandbox_limits limits_for(const machine *m, const job_command *c)
{
    const unsigned cpu_seconds = c->cpu_seconds ? c->cpu_seconds : COMPILER_SECONDS;
    const bool has_threads = has_device(c) && (!m->device.quirks.can_fork || c->at_full_speed);
    sandbox_limits limits = {.cpu_seconds = cpu_seconds,
                             .wall_seconds = c->wall_seconds ? c->wall_seconds : 10 * cpu_seconds,
                             .memory_bytes =
                                 (c->memory_mb ? c->memory_mb : DEFAULT_MEMORY_MB) * MIB,
                             .processes = has_threads ? 1024 : 64,
                             .file_bytes = 64 * MIB,
                             .disk_bytes = 512 * MIB,
                             .output_bytes = MIB};
    // The time left is rounded up, so that a command which it ends has passed the deadline.
    const double left = m->limits.deadline - sandbox_now();
    if (m->limits.deadline > 0 && left < limits.wall_seconds)
        limits.wall_seconds = left > 0 ? (unsigned)left + 1 : 1;
    const size_t most_bytes = m->limits.most_memory_mb * MIB;
    if (most_bytes > 0 && most_bytes < limits.memory_bytes)
        limits.memory_bytes = most_bytes;
    return limits;
}

// ---- Running ----

// If CLKIT_PROFILE names a file, each command adds "STAGE START_SECONDS WALL_SECONDS CPU_SECONDS".
// One write a line, so that jobs can share the file.
static void note_in_profile(const char *stage, double start, double cpu_seconds)
{
    const char *path = getenv("CLKIT_PROFILE");
    int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return;
    dprintf(file, "%s %.3f %.3f %.3f\n", stage ? stage : "other", start, sandbox_now() - start,
            cpu_seconds);
    close(file);
}

// A program whose writes failed for want of space would otherwise take the blame.
static bool disk_is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < 4 * MIB;
}

sandbox_outcome command_run(pool *p, const machine *m, const job_command *c)
{
    if (is_past_deadline(&m->limits))
        return (sandbox_outcome){.ending = SANDBOX_WALL_LIMIT, .output = pool_alloc(p, 1)};
    const sandbox_request request = {.argv = text_list_null_ended(p, c->argv),
                                     .environment = text_list_null_ended(p, variables_for(p, m, c)),
                                     .folder = c->folder,
                                     .readable = text_list_null_ended(p, readable_for(p, m, c)),
                                     .allow_gpu =
                                         has_device(c) && !m->device.quirks.is_self_contained,
                                     .limits = limits_for(m, c)};
    double start = sandbox_now();
    sandbox_outcome outcome;
    if (!c->builds_kernel || !sandbox_server_run(*m->compiler, &request, &outcome))
        outcome = sandbox_run(&request);
    note_in_profile(c->stage, start, outcome.cpu_seconds);
    if (outcome.ending != SANDBOX_DISK_LIMIT && disk_is_full(c->folder)) {
        outcome.ending = SANDBOX_FAULT;
        snprintf(outcome.fault, sizeof outcome.fault, "the disk of %s is full", m->scratch.folder);
    }
    outcome.output = outcome.output ? pool_adopt(p, outcome.output) : pool_alloc(p, 1);
    return outcome;
}

const char *command_must_run(pool *p, const machine *m, const job_command *c, const char *doing,
                             fault *f)
{
    sandbox_outcome outcome = command_run(p, m, c);
    if (outcome.ending == SANDBOX_EXITED && outcome.code == 0)
        return outcome.output;
    const char *said = outcome.ending == SANDBOX_FAULT ? outcome.fault : outcome.output;
    said = encoding_printable(p, text_trim(p, said), 3000);
    if (outcome.ending == SANDBOX_EXITED)
        fault_input(f, "%s failed:\n%s", doing, said);
    else if (outcome.ending == SANDBOX_SIGNALED)
        fault_input(f, "%s crashed (%s)\n%s", doing, strsignal(outcome.code), said);
    else
        fault_machine(f, "%s did not finish: %s", doing, said[0] ? said : "it passed a limit");
    return NULL;
}

void machine_warm_compiler(pool *p, const machine *m)
{
    const char *folder = scratch_new_folder(p, &m->scratch, NULL);
    if (!folder || !m->device.quirks.can_fork || m->compiler->pid != 0)
        return;
    // PoCL reads its cache's path once, and this one leads each fork to its own job's.
    job_command c = {.folder = "/proc/self/cwd", .backend = ON_DEVICE};
    text_list variables = variables_for(p, m, &c);
    const char *layers_off = getenv("CLKIT_SANDBOX_WITHOUT");
    text_list_add(p, &variables, "PATH=" SANDBOX_PATH);
    text_list_format(p, &variables, "CLKIT_SANDBOX_WITHOUT=%s", layers_off ? layers_off : "");
    text_list argv = words_of(p, scratch_tool(p, &m->scratch, "compiler"), m->device.name, NULL);
    *m->compiler = sandbox_server_start(text_list_null_ended(p, argv),
                                        text_list_null_ended(p, variables), folder);
}
