// Gathers the events and the sanitizers' reports of `clkit inspect`, and finds the user's own file
// and line for each.
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/encoding.h"
#include "run/events.h"
#include "run/steps.h"

// ---- What the probes and the sanitizers saw of a command and of the processes that it started ----

typedef struct {
    finding finding;
    const char *source; // the program's text, for a kernel's finding or a failed build
    const char *log;    // the compiler's, for a failed build
} sighting;

// A failed call after which its process did no more work.
typedef struct {
    finding call;
    long long process;
    bool ended_well, gave_up; // neither, if the process was killed
} last_failure;

// The latest source that a kernel has run from.
typedef struct {
    const char *kernel, *source;
} kernel_source;

// Texts that are costly to get, each by the question that it answers.
typedef struct {
    text_list keys, texts;
} memo;

// A project can forge its journal, so the work that it causes is bounded.
enum { MOST_REMEMBERED = 200, MOST_PROJECT_FINDINGS = 600, MOST_PROJECT_EVENTS = 50000 };

typedef struct {
    pool *pool;
    const sandboxed_project *project; // or NULL
    memo *saved, *places;
    const char *folder;
    text_list argv;
    inspection *seen;
    LIST_OF(sighting) findings, remarks, failed_builds; // in the order of events
    finding_list failed_calls, advice;
    LIST_OF(last_failure) last_failures;
    LIST_OF(kernel_source) running;
    studied_launch *studied;
    text_list kernels; // those that ran
    text_list sources; // of all that was built
    text_list folders; // the working folders of those builds
} journal;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

// The text that is known for this key, or NULL if it should be looked up.
static const char *recall(const journal *j, const memo *m, const char *key)
{
    for (size_t i = 0; i < m->keys.count; i++)
        if (text_equal(m->keys.items[i], key))
            return m->texts.items[i];
    return j->project && m->keys.count == MOST_REMEMBERED ? "" : NULL;
}

static const char *remember(const journal *j, memo *m, const char *key, const char *text)
{
    text_list_add(j->pool, &m->keys, key);
    text_list_add(j->pool, &m->texts, text);
    return text;
}

static const char *saved_text(const journal *j, const char *name)
{
    name = or_empty(name);
    const char *known = strchr(name, '/') ? "" : recall(j, j->saved, name);
    if (known)
        return known;
    bytes text = bytes_of("");
    file_read_beneath(j->pool, j->folder, name, j->project ? MIB / 2 : 64 * MIB, &text, NULL);
    return remember(j, j->saved, name, text.data);
}

static kernel_source *source_of(journal *j, const char *kernel)
{
    kernel_source fresh = {.kernel = or_empty(kernel)};
    for (size_t i = 0; i < j->running.count; i++)
        if (text_equal(j->running.items[i].kernel, fresh.kernel))
            return &j->running.items[i];
    LIST_APPEND(j->pool, j->running, fresh);
    return &j->running.items[j->running.count - 1];
}

static void add_finding(journal *j, const probe_event *e)
{
    sighting seen = {.finding = event_as_finding(j->pool, e)};
    if (seen.finding.kernel)
        seen.source = saved_text(j, source_of(j, seen.finding.kernel)->source);
    if (e->kind == EVENT_REMARK)
        LIST_APPEND(j->pool, j->remarks, seen);
    else
        LIST_APPEND(j->pool, j->findings, seen);
}

static last_failure *failure_of_process(journal *j, const probe_event *e)
{
    last_failure fresh = {.process = e->process};
    for (size_t i = 0; i < j->last_failures.count; i++)
        if (j->last_failures.items[i].process == fresh.process)
            return &j->last_failures.items[i];
    LIST_APPEND(j->pool, j->last_failures, fresh);
    return &j->last_failures.items[j->last_failures.count - 1];
}

static void begin_study(journal *j, const probe_event *e)
{
    launch l = {.kernel = encoding_one_line(j->pool, or_empty(e->kernel), KIB),
                .dimensions = e->dimensions,
                .has_local = true};
    memcpy(l.global, e->global, sizeof l.global);
    memcpy(l.local, e->local, sizeof l.local);
    j->studied = pool_alloc(j->pool, sizeof *j->studied);
    j->studied->source = saved_text(j, source_of(j, e->kernel)->source);
    j->studied->run.recording = saved_text(j, JOURNAL_RECORDING);
    LIST_APPEND(j->pool, j->studied->run.launches, l);
}

static void add_event(journal *j, const probe_event *e)
{
    if (e->kind == EVENT_FIRST_CALL) {
        j->seen->made_calls = true;
    } else if (e->kind == EVENT_WATCHING) {
        j->seen->simulator_watched = true;
    } else if (e->kind == EVENT_OVER_BUDGET) {
        j->seen->over_budget = true;
    } else if (e->kind == EVENT_FINDING || e->kind == EVENT_REMARK) {
        add_finding(j, e);
    } else if (e->kind == EVENT_CALL_FAILED) {
        LIST_APPEND(j->pool, j->failed_calls, event_as_finding(j->pool, e));
    } else if (e->kind == EVENT_ADVICE) {
        LIST_APPEND(j->pool, j->advice, event_as_finding(j->pool, e));
    } else if (e->kind == EVENT_BUILD_FAILED) {
        sighting seen = {event_as_finding(j->pool, e), saved_text(j, e->source),
                         saved_text(j, e->log)};
        LIST_APPEND(j->pool, j->failed_builds, seen);
    } else if (e->kind == EVENT_SOURCE) {
        text_list_add_once(j->pool, &j->sources, or_empty(e->source));
        text_list_add_once(j->pool, &j->folders, or_empty(e->folder));
    } else if (e->kind == EVENT_RUNNING) {
        text_list_add_once(j->pool, &j->kernels, or_empty(e->kernel));
        source_of(j, e->kernel)->source = e->source;
    } else if (e->kind == EVENT_LAUNCH && text_equal(e->what, "studied") && !j->project) {
        begin_study(j, e);
    } else if (e->kind == EVENT_COSTS && j->studied) {
        j->studied->run.measurements = e->totals;
        j->studied->run.lines = e->lines;
    } else if (e->kind == EVENT_STUCK) {
        failure_of_process(j, e)->call = event_as_finding(j->pool, e);
    } else if (e->kind == EVENT_CARRIED_ON) {
        failure_of_process(j, e)->call.id = NULL;
    } else if (e->kind == EVENT_ENDED_WELL) {
        failure_of_process(j, e)->ended_well = true;
    } else if (e->kind == EVENT_GAVE_UP) {
        failure_of_process(j, e)->gave_up = true;
    }
}

// A project could have put a link or a pipe in the file's place.
static FILE *open_events(journal *j)
{
    const char *path = path_join(j->pool, j->folder, JOURNAL_EVENTS);
    if (!j->project)
        return fopen(path, "re");
    bytes all = {0};
    struct stat about;
    if (!file_read_beneath(j->pool, j->folder, JOURNAL_EVENTS, 32 * MIB, &all, NULL))
        j->seen->events_unreadable = lstat(path, &about) == 0;
    errno = ENOENT;
    return all.size > 0 ? fmemopen((void *)all.data, all.size, "r") : NULL;
}

static bool is_flooded(const journal *j, size_t events)
{
    const size_t kept = j->findings.count + j->remarks.count + j->failed_builds.count +
                        j->advice.count + j->sources.count + j->running.count + j->folders.count +
                        j->last_failures.count;
    return j->project && (kept > MOST_PROJECT_FINDINGS || events > MOST_PROJECT_EVENTS);
}

static bool read_events(journal *j, fault *f)
{
    FILE *file = open_events(j);
    if (!file)
        return errno == ENOENT || fault_machine(f, "cannot read the events: %s", strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    size_t events = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, file)) > 0;) {
        if (is_flooded(j, events++)) {
            j->seen->events_unreadable = true;
            break;
        }
        probe_event e;
        // A program that is stopped can leave half a line, and how it ended is reported.
        bool was_cut_off = line[length - 1] != '\n' && j->seen->exit_status != 0;
        if (event_read(j->pool, line, (size_t)length, &e))
            add_event(j, &e);
        else if (!was_cut_off)
            j->seen->events_unreadable = true;
    }
    j->seen->events_unreadable |= ferror(file) != 0;
    free(line);
    fclose(file);
    return true;
}

static bool has_finding(const journal *j, const char *id)
{
    for (size_t i = 0; i < j->findings.count; i++)
        if (text_equal(j->findings.items[i].finding.id, id))
            return true;
    return false;
}

static bool read_sanitizer_reports(journal *j, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(j->pool, j->folder, &names, f);
    for (size_t i = 0; i < names.count && !is_flooded(j, 0); i++) {
        case_run r = {0};
        if (text_starts(names.items[i], JOURNAL_SANITIZER))
            run_read_sanitizer_report(j->pool, saved_text(j, names.items[i]), &r);
        if (r.findings.count == 0)
            continue;
        sighting seen = {.finding = r.findings.items[0]};
        // The monitor has said more about memory that it guards: which transfer or map it was.
        if (!text_equal(seen.finding.id, ID_READ_NOT_WAITED) ||
            !(has_finding(j, ID_READ_NOT_WAITED) || has_finding(j, ID_USE_AFTER_UNMAP)))
            LIST_APPEND(j->pool, j->findings, seen);
    }
    return ok;
}

// ---- In host code: from a call stack to a line, with addr2line ----

// The path from the working folder, if it lies below that.
static const char *short_path(pool *p, const char *path)
{
    const char *real = path_real(p, path);
    const char *here = path_real(p, ".");
    const char *prefix = here ? text_format(p, "%s/", here) : NULL;
    if (real && prefix && text_starts(real, prefix))
        real += strlen(prefix);
    return encoding_one_line(p, real ? real : path, 4096);
}

static bool is_system_module(const char *path)
{
    return text_starts(path, "/usr/lib") || text_starts(path, "/lib") ||
           text_ends(path, "/monitor.so") || !path_exists(path);
}

// Not the system's headers, a sanitizer's runtime or the course's helper.
static bool is_own_source(const char *path)
{
    return path[0] != '?' && !text_starts(path, "/usr/include/") &&
           !text_starts(path, "/usr/lib") && !strstr(path, "/include/CL/") &&
           !strstr(path, "/libsanitizer/") && !strstr(path, "/compiler-rt/") &&
           !strstr(path, "common/ocl_");
}

static text_list ask_in_sandbox(pool *p, const journal *j, const stack_frame *at)
{
    const char *address = text_format(p, "0x%" PRIx64, at->offset);
    const char *key = text_format(p, "%s %s", address, at->module);
    const char *answer = text_starts(at->module, j->folder) ? recall(j, j->places, key) : "";
    const job_command ask = {.stage = "find-lines",
                             .argv =
                                 words_of(p, "addr2line", "-i", "-e", at->module, address, NULL),
                             .folder = j->folder,
                             .cpu_seconds = 2,
                             .wall_seconds = 10};
    if (!answer) {
        const sandbox_outcome outcome = command_run(p, j->project->machine, &ask);
        answer = remember(j, j->places, key, encoding_printable(p, outcome.output, 4 * KIB));
        // A file that stalls addr2line once would do so for every address.
        while (outcome.ending != SANDBOX_EXITED && j->places->keys.count < MOST_REMEMBERED)
            remember(j, j->places, "", "");
    }
    return text_split(p, answer, "\n");
}

// "PATH:LINE" for the address and then for each function that it was inlined into.
static text_list ask_addr2line(pool *p, const journal *j, const stack_frame *at)
{
    if (j->project)
        return ask_in_sandbox(p, j, at);
    const char *path = path_join(p, j->folder, "lines.txt");
    text_list argv = words_of(p, "sh", "-c", "exec addr2line -i -e \"$0\" \"$1\" 2>/dev/null",
                              at->module, text_format(p, "0x%" PRIx64, at->offset), NULL);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int status = 0;
    bytes answer = bytes_of("");
    if (output >= 0 &&
        process_run(p, argv, words_of(p, "LD_PRELOAD=", NULL), output, &status, NULL))
        file_read(p, path, MIB, &answer, NULL);
    if (output >= 0)
        close(output);
    return text_split(p, answer.data, "\n");
}

static code_location own_place(pool *p, const journal *j, const stack_frame *at)
{
    text_list lines = is_system_module(at->module) ? (text_list){0} : ask_addr2line(p, j, at);
    for (size_t i = 0; i < lines.count; i++) {
        const char *colon = strrchr(lines.items[i], ':');
        unsigned line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) & INT32_MAX : 0;
        if (line > 0 && is_own_source(lines.items[i]))
            return (code_location){
                .file = text_copy(p, lines.items[i], (size_t)(colon - lines.items[i])),
                .line = line};
    }
    return (code_location){0};
}

// The innermost frame that is the user's own code gives the place.
static traced_finding trace_in_host(pool *p, const journal *j, const finding *found)
{
    traced_finding traced = {.id = found->id, .message = found->message};
    const code_location *where = &found->place;
    code_location own = *where;
    for (size_t i = 0; i < where->stack.count && !own.file; i++)
        own = own_place(p, j, &where->stack.items[i]);
    if (!own.file)
        return traced;
    const submission_file *file = j->project ? project_file_at(p, j->project, own.file) : NULL;
    if (j->project && !file)
        return traced;
    traced.file = file ? file->name : short_path(p, own.file);
    traced.line = own.line;
    traced.column = own.column;
    const char *text = file ? file->text : file_read_text(p, own.file, 16 * MIB, NULL);
    traced.source = source_excerpt(p, text, own.line);
    return traced;
}

// ---- In a kernel ----

// OpenCL is given a kernel's text and never its file, so the file is found by its contents.

enum { MOST_ENTRIES = 50000 };

typedef struct {
    const char *text;                  // as it was compiled, or NULL if that is unknown
    const char *file;                  // one that holds all or part of the text, or NULL
    unsigned lines_before, line_count; // of that part
} kernel_origin;

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// Whether the text has "void NAME(".
static bool declares(const char *text, const char *kernel)
{
    for (const char *at = text; (at = strstr(at, kernel)); at++) {
        const char *after = at + strlen(kernel);
        const char *before = at;
        while (before > text && isspace((unsigned char)before[-1]))
            before--;
        if (before - text >= 4 && !is_name_letter(at[-1]) && text_starts(before - 4, "void") &&
            after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

static const char *only_source_of(const journal *j, const char *kernel)
{
    const char *found = NULL;
    for (size_t i = 0; kernel && i < j->sources.count; i++) {
        if (!declares(j->sources.items[i], kernel))
            continue;
        if (found)
            return NULL;
        found = j->sources.items[i];
    }
    return found;
}

// A program may put text of its own around the file's, such as a few #defines.
static bool try_text(const char *text, const char *kernel, kernel_origin *origin)
{
    LOCAL_POOL(scratch);
    size_t length = text ? strlen(text) : 0;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    const char *at = length > 0 ? strstr(origin->text, text_copy(scratch, text, length)) : NULL;
    bool is_whole = at == origin->text && !text_trim(scratch, origin->text + length)[0];
    bool matches = at && (is_whole || (kernel ? declares(text, kernel) : !!strstr(text, "kernel")));
    if (matches) {
        origin->lines_before = text_line_at(origin->text, (size_t)(at - origin->text)) - 1;
        origin->line_count = text_line_at(text, length);
    }
    return matches;
}

static bool try_file(pool *p, const char *path, const char *kernel, kernel_origin *origin)
{
    LOCAL_POOL(scratch);
    if (!try_text(file_read_text(scratch, path, 4 * strlen(origin->text) + KIB, NULL), kernel,
                  origin))
        return false;
    origin->file = short_path(p, path);
    return true;
}

static bool is_candidate(const char *path, const struct stat *about, size_t source_bytes)
{
    return text_ends(path, ".cl") || text_ends(path, ".ocl") ||
           (size_t)about->st_size == source_bytes;
}

// Nearest first. Links to folders and hidden entries are passed over.
static bool search(pool *p, const char *top, const char *kernel, kernel_origin *origin)
{
    pool *scratch = pool_new();
    size_t source_bytes = strlen(origin->text);
    text_list paths = words_of(scratch, text_format(scratch, "%s/.", top), NULL);
    for (size_t n = 0; n < paths.count && !origin->file; n++) {
        const char *path = paths.items[n];
        struct stat about;
        text_list names = {0};
        if (lstat(path, &about) != 0)
            continue;
        if (!S_ISDIR(about.st_mode) && is_candidate(path, &about, source_bytes))
            try_file(p, path, kernel, origin);
        if (S_ISDIR(about.st_mode) && paths.count < MOST_ENTRIES)
            folder_list(scratch, path, &names, NULL);
        for (size_t i = 0; i < names.count; i++)
            if (names.items[i][0] != '.')
                text_list_add(scratch, &paths, path_join(scratch, path, names.items[i]));
    }
    pool_free(scratch);
    return origin->file != NULL;
}

// `source` is empty for a kernel that was linked or loaded as a binary. `kernel` may be NULL.
static kernel_origin origin_of_kernel(pool *p, const journal *j, const char *source,
                                      const char *kernel)
{
    source = source[0] ? source : only_source_of(j, kernel);
    kernel_origin origin = {.text = source ? encoding_clean(p, bytes_of(source)) : NULL};
    for (size_t i = 0; origin.text && j->project && i < j->project->files->count && !origin.file;
         i++)
        if (try_text(j->project->files->items[i].text, kernel, &origin))
            origin.file = j->project->files->items[i].name;
    if (!origin.text || j->project)
        return origin;
    for (size_t i = 1; i < j->argv.count; i++)
        if (try_file(p, j->argv.items[i], kernel, &origin))
            return origin;
    text_list folders = {0};
    text_list_add_all(p, &folders, j->folders);
    const char *here = path_real(p, ".");
    if (here)
        text_list_add_once(p, &folders, here);
    const char *program = strchr(j->argv.items[0], '/') ? path_real(p, j->argv.items[0]) : NULL;
    if (program)
        text_list_add_once(p, &folders, path_parent(p, program));
    for (size_t i = 0; i < folders.count && !search(p, folders.items[i], kernel, &origin); i++)
        continue;
    return origin;
}

static bool is_in_file(const kernel_origin *origin, unsigned line)
{
    return line == 0 ||
           (line > origin->lines_before && line - origin->lines_before <= origin->line_count);
}

// The simulator's messages name lines too.
static const char *renumber(pool *p, const char *message, unsigned lines_before)
{
    const char *done = "";
    for (const char *at = NULL; (at = text_after(message, " line "));) {
        size_t digits = strspn(at, "0123456789");
        uint64_t line = 0;
        done = text_format(p, "%s%.*s", done, (int)(at - message), message);
        message = at;
        if (text_to_number(text_copy(p, at, digits), &line) && line > lines_before) {
            done = text_format(p, "%s%u", done, (unsigned)line - lines_before);
            message += digits;
        }
    }
    return text_format(p, "%s%s", done, message);
}

// Adds the file and the lines' text, and counts the lines as the file does.
static traced_finding trace_in_kernel(pool *p, const journal *j, const char *source,
                                      traced_finding t)
{
    const kernel_origin origin = origin_of_kernel(p, j, source, t.kernel);
    t.source = source_excerpt(p, origin.text, t.line);
    t.other_source = source_excerpt(p, origin.text, t.other_line);
    t.file = t.kernel ? text_format(p, "kernel source of %s", t.kernel) : "kernel source";
    if (!origin.file || !is_in_file(&origin, t.line) || !is_in_file(&origin, t.other_line))
        return t;
    t.file = origin.file;
    t.line -= t.line ? origin.lines_before : 0;
    t.other_line -= t.other_line ? origin.lines_before : 0;
    t.message = renumber(p, t.message, origin.lines_before);
    return t;
}

// ---- The whole journal ----

static bool same_stack(const code_location *a, const code_location *b)
{
    bool same = a->stack.count == b->stack.count && a->stack.count > 0;
    for (size_t i = 0; same && i < a->stack.count; i++)
        same = a->stack.items[i].offset == b->stack.items[i].offset &&
               text_equal(a->stack.items[i].module, b->stack.items[i].module);
    return same;
}

static traced_finding trace_failed_build(pool *p, const journal *j, const sighting *seen)
{
    build b = {0};
    build_read_log(p, seen->log, LAB_KERNEL_FILE, &b);
    const traced_finding t = {.id = seen->finding.id,
                              .message =
                                  text_format(p, "The kernel source does not compile%s%s.",
                                              b.problem ? ": " : "", b.problem ? b.problem : ""),
                              .line = b.line,
                              .column = b.column,
                              .log = b.line > 0 ? NULL : b.log};
    return trace_in_kernel(p, j, seen->source, t);
}

// The latest failure of the call at this place of which more is known than its code, or NULL.
static const traced_finding *trace_cause(pool *p, const journal *j, const code_location *where)
{
    traced_finding *cause = pool_alloc(p, sizeof *cause);
    for (size_t i = j->failed_builds.count; !cause->id && i-- > 0;)
        if (same_stack(&j->failed_builds.items[i].finding.place, where))
            *cause = trace_failed_build(p, j, &j->failed_builds.items[i]);
    for (size_t i = j->failed_calls.count; !cause->id && i-- > 0;) {
        const finding *call = &j->failed_calls.items[i];
        if (same_stack(&call->place, where) && !text_equal(call->id, ID_CALL_FAILED))
            *cause = trace_in_host(p, j, call);
    }
    return cause->id ? cause : NULL;
}

static traced_finding trace_finding(pool *p, const journal *j, const sighting *seen)
{
    const finding *found = &seen->finding;
    if (found->kernel) {
        const unsigned line = found->place.line;
        const traced_finding t = {.id = found->id,
                                  .message = found->message,
                                  .kernel = found->kernel,
                                  .line = line,
                                  .column = found->place.column,
                                  .other_line = found->other_line == line ? 0 : found->other_line};
        return trace_in_kernel(p, j, seen->source, t);
    }
    traced_finding t = trace_in_host(p, j, found);
    if (text_equal(found->id, ID_FAILED_CALL_IGNORED))
        t.cause = trace_cause(p, j, &found->place);
    return t;
}

static const studied_launch *trace_study(pool *p, const journal *j)
{
    studied_launch *s = j->studied;
    if (!s)
        return NULL;
    const char *kernel = s->run.launches.items[0].kernel;
    const kernel_origin origin = origin_of_kernel(p, j, s->source, kernel);
    bool is_all_in_file = origin.file != NULL;
    LIST_EACH(const line_measurements, line, s->run.lines)
        is_all_in_file = is_all_in_file && is_in_file(&origin, line->line);
    s->source = or_empty(origin.text);
    s->file = is_all_in_file ? origin.file : text_format(p, "kernel source of %s", kernel);
    s->lines_before = is_all_in_file ? origin.lines_before : 0;
    return s;
}

static bool has_finding_at(const journal *j, const code_location *where)
{
    for (size_t i = 0; i < j->findings.count; i++)
        if (same_stack(&j->findings.items[i].finding.place, where))
            return true;
    return false;
}

inspection *inspection_read(pool *p, const char *folder, text_list argv, int wait_status,
                            const sandboxed_project *project, fault *f)
{
    inspection *seen = pool_alloc(p, sizeof *seen);
    seen->signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    seen->exit_status = seen->signal ? 128 + seen->signal : WEXITSTATUS(wait_status);
    journal *j = &(journal){.pool = p,
                            .project = project,
                            .saved = pool_alloc(p, sizeof(memo)),
                            .places = pool_alloc(p, sizeof(memo)),
                            .folder = folder,
                            .argv = argv,
                            .seen = seen};
    if (!read_events(j, f) || !read_sanitizer_reports(j, f))
        return NULL;
    for (size_t i = 0; i < j->sources.count; i++)
        j->sources.items[i] = saved_text(j, j->sources.items[i]);
    seen->built_source = j->sources.count > 0;
    seen->kernels_run = j->kernels.count;
    seen->kernels = j->kernels;
    seen->studied = trace_study(p, j);
    for (size_t i = 0; i < j->findings.count; i++)
        LIST_APPEND(p, seen->findings, trace_finding(p, j, &j->findings.items[i]));
    for (size_t i = 0; i < j->remarks.count; i++)
        LIST_APPEND(p, seen->remarks, trace_finding(p, j, &j->remarks.items[i]));
    for (size_t i = 0; i < j->advice.count; i++)
        LIST_APPEND(p, seen->advice, trace_in_host(p, j, &j->advice.items[i]));
    LIST_EACH(const last_failure, last, j->last_failures) {
        if (!last->call.id || has_finding_at(j, &last->call.place))
            continue;
        final_call final = {trace_in_host(p, j, &last->call), last->ended_well, last->gave_up};
        final.call.cause = trace_cause(p, j, &last->call.place);
        LIST_APPEND(p, seen->final_calls, final);
    }
    return seen;
}
