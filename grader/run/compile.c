// Compiles a submission's files in the sandbox, and reads what the compilers say.
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "run/steps.h"

// ---- Compilers' messages ----

// gcc and clang write "FILE:LINE:COLUMN: error: TEXT", and PoCL writes
// "error: FILE:LINE:COLUMN: TEXT". OpenCL compilers make up their own name for the file.

enum { MOST_WARNINGS = 20, MOST_LOG_LINES = 14, LONGEST_LINE = 300 };

typedef struct {
    bool is_error;
    bool is_warning;
    unsigned line, column;
    const char *text;
    const char *shown; // the whole message, under the file's real name
} log_line;

static bool names_file(const char *path, const char *file)
{
    if (text_equal(file, LAB_KERNEL_FILE))
        return text_ends(path, ".cl") || text_equal(path, "<kernel>");
    return text_equal(path_base(path), file);
}

static const char *take_severity(const char *text, log_line *m)
{
    static const char *const severities[] = {"error: ", "fatal error: ", "warning: "};
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        if (text_starts(text, severities[i])) {
            m->is_warning = text[0] == 'w';
            m->is_error = !m->is_warning;
            return text + strlen(severities[i]);
        }
    }
    return text;
}

static log_line read_line(pool *p, const char *line, const char *file)
{
    log_line m = {.shown = line};
    const char *rest = take_severity(line, &m);
    m.text = rest;
    size_t path_length = strcspn(rest, ":");
    if (rest[path_length] != ':' || !names_file(text_copy(p, rest, path_length), file))
        return m;
    char *end = NULL;
    m.line = (unsigned)strtoul(rest + path_length + 1, &end, 10) & INT32_MAX;
    if (m.line > 0 && *end == ':')
        m.column = (unsigned)strtoul(end + 1, NULL, 10) & INT32_MAX;
    m.text = take_severity(end + strspn(end, ":0123456789"), &m);
    const char *severity = m.is_error ? "error: " : m.is_warning ? "warning: " : "";
    const char *column = m.column > 0 ? text_format(p, ":%u", m.column) : "";
    if (m.line > 0)
        m.shown = text_format(p, "%s:%u%s: %s%s", file, m.line, column, severity, m.text);
    return m;
}

// The linkers' ways of saying that a function has no body, or two.
static const char *link_error(const char *line)
{
    static const char *const phrases[] = {"undefined reference to", "multiple definition of",
                                          "Cannot find symbol"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(line, phrases[i]))
            return strstr(line, phrases[i]);
    return NULL;
}

static void add_warning(pool *p, const log_line *m, build *b)
{
    for (size_t i = 0; i < b->warnings.count; i++)
        if (b->warnings.items[i].line == m->line &&
            text_equal(b->warnings.items[i].message, m->text))
            return;
    build_warning warning = {m->line, m->column, m->text};
    if (m->line > 0 && b->warnings.count < MOST_WARNINGS)
        LIST_APPEND(p, b->warnings, warning);
}

void build_read_log(pool *p, const char *log, const char *file, build *b)
{
    b->whole_log = log;
    text_list lines = text_lines(p, log);
    text_list everything = {0};
    text_list errors = {0};
    bool in_error = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = encoding_printable(p, lines.items[i], LONGEST_LINE);
        log_line m = read_line(p, line, file);
        const char *unlinked = link_error(line);
        if (unlinked)
            m = (log_line){.is_error = true,
                           .text = text_copy(p, unlinked, strcspn(unlinked, ";"))};
        if (m.is_warning)
            add_warning(p, &m, b);
        if (m.is_error && !b->problem) {
            b->problem = m.text;
            b->line = m.line;
            b->column = m.column;
        }
        in_error = !unlinked && (m.is_error || (in_error && !m.is_warning));
        if ((in_error || unlinked) && errors.count < MOST_LOG_LINES)
            text_list_add(p, &errors, unlinked ? m.text : m.shown);
        if (everything.count < MOST_LOG_LINES)
            text_list_add(p, &everything, line);
    }
    if (everything.count > 0)
        b->log = text_join(p, errors.count > 0 ? errors : everything, "\n");
}

// ---- Compiling ----

enum { DRIVER_REFUSED_KERNEL = 2 };

// An editor counts a tab as one column.
#define HOST_WARNINGS                                                                              \
    "-Wall -Wextra -Wno-unused-parameter -Werror=implicit-function-declaration -fmax-errors=5 "    \
    "-ftabstop=1"

// Attributes that would exempt a function from the sanitizers become one that does nothing.
#define NO_EXEMPTIONS                                                                              \
    "-Dno_sanitize(...)=unused -D__no_sanitize__(...)=unused -Dno_sanitize_address=unused "        \
    "-D__no_sanitize_address__=unused -Dno_sanitize_undefined=unused "                             \
    "-D__no_sanitize_undefined__=unused -Dno_address_safety_analysis=unused "                      \
    "-D__no_address_safety_analysis__=unused"

// The program exports nothing, so its functions cannot stand in for those that the monitor and the
// sanitizers call, such as write() or __asan_default_options().
#define EXPORTS_FILE "exports.map"
#define LINK_PROGRAM                                                                               \
    "-Wl,--allow-shlib-undefined,--wrap=main,--version-script=" EXPORTS_FILE                       \
    " -lOpenCL -lm -o program"
static const char no_exports[] = "{ local: *; };\n";

static build machine_fault(pool *p, const fault *f)
{
    return (build){.fault = text_format(p, "%s", f->message)};
}

static const char *folder_with(pool *p, const case_set *set, const student_file *file, fault *f)
{
    const char *folder = scratch_new_folder(p, &set->machine->scratch, f);
    return folder && source_write(p, file, folder, f) ? folder : NULL;
}

// `refusal` is the exit status by which the command blames the source.
static build run_compiler(pool *p, const case_set *set, const job_command *c, const char *file,
                          int refusal)
{
    build b = {0};
    sandbox_outcome outcome = command_run(p, set->machine, c);
    build_read_log(p, outcome.output, file, &b);
    // gcc outlives a part of itself that passes a limit, and says so with a status of its own.
    bool part_stopped = outcome.code != refusal && outcome.code != 0 &&
                        strstr(outcome.output, "limit exceeded signal terminated program");
    if (outcome.ending == SANDBOX_FAULT) {
        b.fault = text_format(p, "%s", outcome.fault);
    } else if (limits_cut_short(&set->machine->limits, &outcome)) {
        b.out_of_time = true;
        b.fault = OUT_OF_TIME_REASON;
    } else if (outcome.ending == SANDBOX_SIGNALED) {
        b.crashed = true;
        b.fault = text_format(p, "the compiler crashed on %s", file);
    } else if (outcome.ending != SANDBOX_EXITED || part_stopped) {
        b.refused = true;
        b.stalled = outcome.ending == SANDBOX_WALL_LIMIT;
        b.passed_limit = true;
        b.problem = "the compiler passed its limit on time, memory or output";
    } else if (outcome.code == refusal) {
        b.refused = true;
    } else if (outcome.code != 0) {
        b.fault = text_format(p, "the compiler ended with status %d: %s", outcome.code,
                              b.log ? b.log : "");
    }
    return b;
}

build compile_host(pool *p, const case_set *set, const student_file *file)
{
    fault f = {0};
    const machine *m = set->machine;
    job_command c = {.stage = "compile-host",
                     .argv = case_set_compiler(p, set),
                     .folder = folder_with(p, set, file, &f),
                     .readable = set->folder};
    if (!c.folder || !file_write(path_join(p, c.folder, EXPORTS_FILE), bytes_of(no_exports), &f))
        return machine_fault(p, &f);
    text_list_add_all(
        p, &c.argv, text_split(p, HOST_WARNINGS " " NO_EXEMPTIONS " -iquote . -idirafter .", " "));
    // The runner goes first, so that it starts before any of the student's code.
    text_list_add(p, &c.argv, scratch_tool(p, &m->scratch, "runner.o"));
    text_list_add(p, &c.argv, LAB_HOST_FILE);
    LIST_EACH(const source_header, h, file->headers)
        if (h->is_unit)
            text_list_add(p, &c.argv, h->name);
    if (set->main_object)
        text_list_add(p, &c.argv, set->main_object);
    text_list_add(p, &c.argv, scratch_tool(p, &m->scratch, set->host.library));
    text_list_add_all(p, &c.argv, text_split(p, FIXED_ADDRESS " " LINK_PROGRAM, " "));

    build b = run_compiler(p, set, &c, LAB_HOST_FILE, 1);
    if (build_succeeded(&b)) {
        // In a folder of its own, which runs can read but not change.
        const char *home = scratch_new_public_folder(p, &m->scratch, &f);
        b.product = home ? path_join(p, home, "program") : NULL;
        if (!home || !file_publish(path_join(p, c.folder, "program"), b.product, &f))
            b = machine_fault(p, &f);
    }
    folder_remove(c.folder);
    return b;
}

// `c` starts the driver, which gets the lab's sets of options and fills the cache in its folder.
static build run_kernel_compiler(pool *p, const case_set *set, job_command *c,
                                 const student_file *file)
{
    fault f = {0};
    c->folder = folder_with(p, set, file, &f);
    if (!c->folder || !folder_make(path_join(p, c->folder, CACHE_FOLDER), &f))
        return machine_fault(p, &f);
    text_list_add_all(p, &c->argv, set->lab->build_options);
    return run_compiler(p, set, c, LAB_KERNEL_FILE, DRIVER_REFUSED_KERNEL);
}

build compile_to_spirv(pool *p, const case_set *set, const student_file *file, bool has_doubles)
{
    job_command c = {
        .stage = "compile-for-simulator",
        .argv = words_of(p, scratch_tool(p, &set->machine->scratch, "driver"), "prepare", NULL),
        .backend = ON_SIMULATOR,
        .simulation.has_doubles = has_doubles};
    build b = run_kernel_compiler(p, set, &c, file);
    b.has_doubles = has_doubles;
    if (build_succeeded(&b))
        b.product = path_join(p, c.folder, CACHE_FOLDER);
    else if (c.folder)
        folder_remove(c.folder);
    return b;
}

build compile_kernel_for_simulator(pool *p, const case_set *set, const student_file *file)
{
    const build first = compile_to_spirv(p, set, file, case_set_needs_doubles(set));
    if (!first.refused || first.has_doubles || first.passed_limit)
        return first;
    // A kernel whose only fault is a double is still judged on all else.
    build second = compile_to_spirv(p, set, file, true);
    second.without_doubles = first.problem ? first.problem : "no reason given";
    second.double_line = first.line;
    return second;
}

// ---- Keeping what the device's compiler made ----

// The digest of all that decides the outcome.
static const char *kept_name(pool *p, const case_set *set, const student_file *file)
{
    const opencl_device *d = &set->machine->device;
    text_list recipe =
        words_of(p, CLKIT_VERSION, d->platform, d->name, source_digest(p, file), NULL);
    device_add_variables(p, d, &(job_command){.folder = ""}, &recipe);
    text_list_add_all(p, &recipe, set->lab->build_options);
    return text_format(p, "kernel-%s", digest_hex(p, bytes_of(text_join(p, recipe, "\n"))));
}

static bool recall(pool *p, const char *kept, build *b)
{
    bytes log = {0};
    if (!file_read(p, path_join(p, kept, "log"), 2 * MIB, &log, NULL))
        return false;
    build_read_log(p, log.data, LAB_KERNEL_FILE, b);
    b->product = path_join(p, kept, CACHE_FOLDER);
    return true;
}

// A build appears in the cache whole or not at all, and only its owner can read it. A failure here
// costs only time.
static void add_to_cache(pool *p, const char *kept, const char *cache)
{
    if (!folder_make(cache, NULL))
        return;
    const char *copy = mkdtemp(text_format(p, "%s/new-XXXXXX", cache));
    if (copy &&
        (!folder_copy(kept, copy, NULL) || rename(copy, path_join(p, cache, path_base(kept))) != 0))
        folder_remove(copy);
}

build compile_kernel_for_device(pool *p, const case_set *set, const student_file *file)
{
    const machine *m = set->machine;
    const char *name = kept_name(p, set, file);
    const char *kept = path_join(p, m->scratch.folder, name);
    build b = {0};
    if (recall(p, kept, &b) ||
        (set->kernel_cache && recall(p, path_join(p, set->kernel_cache, name), &b)))
        return b;
    job_command c = {
        .stage = "compile-for-device",
        .argv = words_of(p, scratch_tool(p, &m->scratch, "driver"), "build", m->device.name, NULL),
        .backend = ON_DEVICE,
        .builds_kernel = true};
    b = run_kernel_compiler(p, set, &c, file);
    if (build_succeeded(&b)) {
        b.product = path_join(p, kept, CACHE_FOLDER);
        // If another job has just made the same, the rename fails and that one serves.
        if (file_write(path_join(p, c.folder, "log"), bytes_of(b.whole_log), NULL) &&
            rename(c.folder, kept) == 0 && set->kernel_cache)
            add_to_cache(p, kept, set->kernel_cache);
    }
    if (c.folder)
        folder_remove(c.folder);
    return b;
}
