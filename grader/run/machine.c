#include "run/machine.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/encoding.h"
#include "base/file.h"
#include "run/environment.h"
#include "run/profile.h"

#define POCL_PLATFORM "Portable Computing Language"

enum { COMPILER_SECONDS = 30, DEFAULT_MEMORY_MB = 1536, DRIVER_FOUND_NO_TOOLCHAIN = 1 };

text_list words_of(pool *p, ...)
{
    text_list words = {0};
    va_list arguments;
    va_start(arguments, p);
    for (const char *word = va_arg(arguments, const char *); word;
         word = va_arg(arguments, const char *))
        text_list_add(p, &words, word);
    va_end(arguments);
    return words;
}

const char *machine_tool(pool *p, const machine *w, const char *name)
{
    return path_join(p, w->tools, name);
}

const char *machine_new_folder(pool *p, const machine *w, fault *f)
{
    const char *folder = mkdtemp(text_format(p, "%s/job-XXXXXX", w->folder));
    if (!folder)
        fault_machine(f, "cannot make a folder in %s: %s", w->folder, strerror(errno));
    return folder;
}

const char *machine_new_public_folder(pool *p, const machine *w, fault *f)
{
    const char *folder = machine_new_folder(p, w, f);
    if (folder)
        chmod(folder, 0755);
    return folder;
}

static const char *const *null_ended(pool *p, text_list list)
{
    const char **items = pool_alloc(p, (list.count + 1) * sizeof *items);
    for (size_t i = 0; i < list.count; i++)
        items[i] = list.items[i];
    return items;
}

// A program whose writes failed for want of space would otherwise take the blame.
static bool disk_is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < 4 * MIB;
}

double machine_deadline_in(unsigned seconds)
{
    return sandbox_now() + seconds;
}

bool machine_out_of_time(const machine *w)
{
    return w->deadline > 0 && sandbox_now() >= w->deadline;
}

bool machine_cut_short(const machine *w, const sandbox_outcome *outcome)
{
    return outcome->ending == SANDBOX_WALL_LIMIT && machine_out_of_time(w);
}

// The time left is rounded up, so that a command which it ends has passed the deadline.
static void tighten(const machine *w, sandbox_limits *limits)
{
    double left = w->deadline - sandbox_now();
    if (w->deadline > 0 && left < limits->wall_seconds)
        limits->wall_seconds = left > 0 ? (unsigned)left + 1 : 1;
    if (w->most_memory_mb > 0 && w->most_memory_mb * MIB < limits->memory_bytes)
        limits->memory_bytes = w->most_memory_mb * MIB;
}

sandbox_outcome machine_run(pool *p, const machine *w, const command *c)
{
    if (machine_out_of_time(w))
        return (sandbox_outcome){.ending = SANDBOX_WALL_LIMIT, .output = pool_alloc(p, 1)};
    unsigned cpu_seconds = c->cpu_seconds ? c->cpu_seconds : COMPILER_SECONDS;
    const bool on_device = environment_has_device(c);
    text_list readable = environment_readable(p, w, c);
    sandbox_request request = {
        .argv = null_ended(p, c->argv),
        .environment = null_ended(p, environment_variables(p, w, c)),
        .folder = c->folder,
        .readable = null_ended(p, readable),
        .allow_gpu = on_device && !w->is_pocl,
        .limits = {.cpu_seconds = cpu_seconds,
                   .wall_seconds = c->wall_seconds ? c->wall_seconds : 10 * cpu_seconds,
                   .memory_bytes = (c->memory_mb ? c->memory_mb : DEFAULT_MEMORY_MB) * MIB,
                   .processes = on_device && (!w->is_pocl || c->at_full_speed) ? 1024 : 64,
                   .file_bytes = 64 * MIB,
                   .disk_bytes = 512 * MIB,
                   .output_bytes = MIB}};
    tighten(w, &request.limits);
    double start = sandbox_now();
    sandbox_outcome outcome;
    if (!c->builds_kernel || !sandbox_server_run(*w->compiler, &request, &outcome))
        outcome = sandbox_run(&request);
    profile_note(c->stage, start, outcome.cpu_seconds);
    if (outcome.ending != SANDBOX_DISK_LIMIT && disk_is_full(c->folder)) {
        outcome.ending = SANDBOX_FAULT;
        snprintf(outcome.fault, sizeof outcome.fault, "the disk of %s is full", w->folder);
    }
    outcome.output = outcome.output ? pool_adopt(p, outcome.output) : pool_alloc(p, 1);
    return outcome;
}

const char *machine_must_run(pool *p, const machine *w, const command *c, const char *doing,
                             fault *f)
{
    sandbox_outcome outcome = machine_run(p, w, c);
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

static bool publish_files(pool *p, const char *from, const char *suffix, const char *to, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(p, from, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *source = path_join(p, from, names.items[i]);
        if (text_ends(source, suffix) && !path_is_folder(source))
            ok = file_publish(source, path_join(p, to, names.items[i]), f);
    }
    return ok;
}

// Asked inside the sandbox, so that the answer is one that jobs can use.
static bool find_toolchain(pool *p, machine *w, fault *f)
{
    command ask = {.stage = "find-toolchain",
                   .argv = words_of(p, machine_tool(p, w, "driver"), "toolchain", NULL),
                   .folder = machine_new_folder(p, w, f),
                   .backend = ON_SIMULATOR};
    if (!ask.folder)
        return false;
    sandbox_outcome outcome = machine_run(p, w, &ask);
    const char *said = outcome.ending == SANDBOX_FAULT ? outcome.fault : outcome.output;
    said = encoding_printable(p, text_trim(p, said), 1000);
    if (outcome.ending == SANDBOX_EXITED && outcome.code == 0)
        w->toolchain = said;
    else if (outcome.ending == SANDBOX_EXITED && outcome.code == DRIVER_FOUND_NO_TOOLCHAIN)
        w->no_simulator =
            text_format(p,
                        "The simulator needs clang and llvm-spirv of one version. "
                        "Run clkit doctor to see what to install. The search said: %s",
                        said);
    else
        w->no_simulator = text_format(p, "The simulator does not start: %s",
                                      said[0] ? said : "it ends without a word.");
    return true;
}

static bool no_device(pool *p, const char *wanted, const char *said, fault *f)
{
    said = encoding_printable(p, text_trim(p, said), 2000);
    if (wanted && !strstr(said, "pocl-opencl-icd"))
        return fault_input(f, "%s", said);
    return fault_machine(
        f,
        "%s\nInstall PoCL, which runs OpenCL on the CPU:\n"
        "  sudo apt-get install pocl-opencl-icd ocl-icd-opencl-dev\n"
        "For a driver outside /usr, set CLKIT_DRIVER_FOLDER to the full path of its folder.",
        strstr(said, "pocl-opencl-icd") ? "there is no OpenCL platform." : said);
}

// Neither setting is right everywhere: PoCL 3.1 and 5.0 miscompile the textbook interleaved
// reduction with their optimiser, and PoCL 7.1 gets images wrong without it.
static bool needs_optimiser(pool *p, const machine *w, const char *folder)
{
    // Old versions give their device this name, which saves a process.
    if (text_after(w->device, "basic"))
        return false;
    command ask = {.argv =
                       words_of(p, machine_tool(p, w, "driver"), "version", POCL_PLATFORM, NULL),
                   .folder = folder,
                   .backend = ON_DEVICE};
    text_list lines = text_lines(p, machine_run(p, w, &ask).output);
    return lines.count > 0 && strtol(lines.items[lines.count - 1], NULL, 10) >= 7;
}

// Asked inside the sandbox, so that the answer is one that jobs can use.
static bool find_device(pool *p, machine *w, const char *wanted, fault *f)
{
    w->is_pocl = wanted == NULL;
    command describe = {.stage = "find-device",
                        .argv = words_of(p, machine_tool(p, w, "driver"), "describe",
                                         wanted ? wanted : POCL_PLATFORM, NULL),
                        .folder = machine_new_folder(p, w, f),
                        .backend = ON_DEVICE};
    if (!describe.folder)
        return false;
    sandbox_outcome outcome = machine_run(p, w, &describe);
    if (outcome.ending == SANDBOX_FAULT)
        return fault_machine(f, "the sandbox cannot run a program: %s", outcome.fault);
    text_list names = text_lines(p, outcome.output);
    if (outcome.ending != SANDBOX_EXITED || outcome.code != 0 || names.count < 2) {
        if (w->invents_topology)
            return no_device(p, wanted, outcome.output, f);
        w->invents_topology = true;
        return find_device(p, w, wanted, f);
    }
    w->platform = encoding_one_line(p, names.items[names.count - 2], 200);
    w->device = encoding_one_line(p, names.items[names.count - 1], 200);
    w->optimises = w->is_pocl && needs_optimiser(p, w, describe.folder);
    return wanted && text_equal(w->platform, POCL_PLATFORM) ? find_device(p, w, NULL, f) : true;
}

machine *machine_open_without_device(pool *p, const course *c, fault *f)
{
    machine *w = pool_alloc(p, sizeof *w);
    w->course = c;
    w->compiler = pool_alloc(p, sizeof *w->compiler);
    w->protections = sandbox_probe();
    w->folder = folder_temporary(p, f);
    w->tools = w->folder ? machine_new_public_folder(p, w, f) : NULL;
    if (!w->tools || !publish_files(p, c->probes, "", w->tools, f))
        return NULL;
    return find_toolchain(p, w, f) ? w : NULL;
}

const machine *machine_open(pool *p, const course *c, const char *device, fault *f)
{
    machine *w = machine_open_without_device(p, c, f);
    return w && find_device(p, w, device, f) ? w : NULL;
}

void machine_warm_compiler(pool *p, const machine *w)
{
    fault only_slower = {0};
    const char *folder = machine_new_folder(p, w, &only_slower);
    if (!folder || !w->is_pocl || w->compiler->pid != 0)
        return;
    // PoCL reads its cache's path once, and this one leads each fork to its own job's.
    command c = {.folder = "/proc/self/cwd", .backend = ON_DEVICE};
    text_list variables = environment_variables(p, w, &c);
    const char *layers_off = getenv("CLKIT_SANDBOX_WITHOUT");
    text_list_add(p, &variables, "PATH=" SANDBOX_PATH);
    text_list_add(p, &variables,
                  text_format(p, "CLKIT_SANDBOX_WITHOUT=%s", layers_off ? layers_off : ""));
    text_list argv = words_of(p, machine_tool(p, w, "compiler"), w->device, NULL);
    *w->compiler = sandbox_server_start(null_ended(p, argv), null_ended(p, variables), folder);
}

void machine_close(const machine *w)
{
    sandbox_server_stop(*w->compiler);
    folder_remove(w->folder);
}
