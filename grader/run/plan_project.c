// The plan for an open project: `make` builds it, and a second `make` runs it as `clkit inspect`
// would, but both in the sandbox. Where the simulator's budget runs out, it runs again on the device.
//
// The job's folder is laid out like a course, so that a Makefile finds the helper in ../../common.
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/encoding.h"
#include "run/steps.h"

enum { BUILD_SECONDS = 60, SIMULATOR_SECONDS = 15, WALL_TIMES_CPU = 5 };
enum { GROUP_SCALE = 30, LOG_LINES = 12, LONGEST_LINE = 300 };

typedef struct {
    pool *pool;
    const case_set *set;
    const char *folder;
    text_list probes; // the variables of a run
    sandboxed_project project;
    project_steps *steps;
    evidence *e;
} job;

const submission_file *project_file_at(pool *p, const sandboxed_project *project, const char *path)
{
    const char *below = text_after(path, text_format(p, "/labs/%s/", path_base(project->home)));
    const char *name =
        below || path[0] != '/' ? submission_resolve(p, ".", below ? below : path) : NULL;
    const submission_file *file = name ? submission_find(project->files, name) : NULL;
    // A compiler that ran in one of the project's folders leaves that folder out.
    const char *ending = text_format(p, "/%s", name ? name : "");
    size_t matches = 0;
    const submission_file *match = NULL;
    LIST_EACH(const submission_file, other, *project->files) {
        if (text_ends(other->name, ending)) {
            match = other;
            matches++;
        }
    }
    return file ? file : matches == 1 ? match : NULL;
}

static bool lay_out(job *j, fault *f)
{
    pool *p = j->pool;
    const machine *m = j->set->machine;
    const course *c = m->course;
    j->probes = inspection_variables(p, m, j->folder, false);
    const char *helper = path_join(p, c->root, "common");
    if (!path_is_folder(helper) && c->own)
        helper = path_join(p, c->own, "common");
    const char *choices = NULL;
    const case_settings settings = {.profile = *lab_find_device(p, "large", &choices),
                                    .journal = j->folder};
    return (!path_is_folder(helper) || folder_copy(helper, path_join(p, j->folder, "common"), f)) &&
           (!m->device.quirks.is_self_contained ||
            device_hide_other_drivers(p, j->folder, &j->probes, f)) &&
           submission_write(j->project.files, j->project.home, f) &&
           folder_make(path_join(p, j->folder, CACHE_FOLDER), f) &&
           case_data_write_settings(&settings, j->folder, f);
}

// Without the job's folder, whose name differs from run to run.
static text_list printed_lines(job *j, const char *output)
{
    pool *p = j->pool;
    output = text_replace(p, output, path_join(p, j->project.home, ""), "");
    return text_split(p, text_replace(p, output, j->folder, "../.."), "\n");
}

static const char *log_from(pool *p, text_list lines, size_t first)
{
    text_list shown = {0};
    for (size_t i = first; i < lines.count && shown.count < LOG_LINES; i++)
        text_list_add(p, &shown, encoding_printable(p, lines.items[i], LONGEST_LINE));
    return shown.count > 0 ? text_join(p, shown, "\n") : NULL;
}

// What a Makefile can count on outside the sandbox, added to the probes' variables if there are any.
static text_list make_variables(job *j, text_list probes)
{
    pool *p = j->pool;
    const char *preloaded = scratch_tool(p, &j->set->machine->scratch, "modes.so");
    text_list all = words_of(p, text_format(p, "PWD=%s", j->project.home), NULL);
    for (size_t i = 0; i < probes.count; i++) {
        if (text_starts(probes.items[i], "LD_PRELOAD="))
            preloaded = text_format(p, "%s:%s", text_after(probes.items[i], "="), preloaded);
        else
            text_list_add(p, &all, probes.items[i]);
    }
    text_list_format(p, &all, "LD_PRELOAD=%s", preloaded);
    return all;
}

static make_call call_make(job *j, job_command c, const char *target, text_list *lines)
{
    pool *p = j->pool;
    const machine *m = j->set->machine;
    c.argv = words_of(p, "make", "--no-print-directory", "-C", j->project.home, target, NULL);
    c.folder = j->folder;
    c.variables = make_variables(j, c.variables);
    c.wall_seconds = WALL_TIMES_CPU * c.cpu_seconds;
    c.memory_mb = j->set->lab->memory_mb;
    const sandbox_outcome outcome = command_run(p, m, &c);
    if (outcome.ending == SANDBOX_FAULT || limits_cut_short(&m->limits, &outcome)) {
        j->steps->fault =
            outcome.ending == SANDBOX_FAULT ? text_keep(p, outcome.fault) : OUT_OF_TIME_REASON;
        return (make_call){0};
    }
    *lines = printed_lines(j, outcome.output);
    const size_t first = lines->count > LOG_LINES ? lines->count - LOG_LINES : 0;
    return (make_call){run_ending_of(&outcome), outcome.code, log_from(p, *lines, first)};
}

static bool succeeded(make_call call)
{
    return call.ending == RUN_EXITED && call.code == 0;
}

// "FILE:LINE:COLUMN: error: TEXT" from a compiler, or what a linker or make says.
static void find_first_error(job *j, text_list lines)
{
    pool *p = j->pool;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *said = text_after(line, "error: ");
        said = said ? said : strstr(line, "undefined reference to");
        said = said ? said : text_after(line, "*** ");
        if (!said)
            continue;
        traced_finding *error = &j->steps->first_error;
        error->message = encoding_one_line(p, said, LONGEST_LINE);
        j->steps->build.log = log_from(p, lines, i);
        const text_list parts = text_split(p, line, ":");
        const submission_file *file = project_file_at(p, &j->project, parts.items[0]);
        uint64_t number = 0;
        if (file && parts.count > 2 && text_to_number(parts.items[1], &number) &&
            number <= INT32_MAX) {
            error->file = file->name;
            error->line = (unsigned)number;
        }
        return;
    }
}

static bool build_project(job *j)
{
    const lab *l = j->set->lab;
    text_list lines = {0};
    // The build may start a sanitized program too.
    const job_command c = {
        .stage = "build-project",
        .variables =
            words_of(j->pool, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0", NULL),
        .cpu_seconds = BUILD_SECONDS};
    j->steps->build = call_make(j, c, l->make_build, &lines);
    if (j->steps->fault || succeeded(j->steps->build))
        return !j->steps->fault;
    find_first_error(j, lines);
    j->steps->fault = control_problem(j->pool, j->set->machine, l, CONTROL_BUILD_HOST);
    return false;
}

static inspection *run_project(job *j, backend on)
{
    pool *p = j->pool;
    const lab *l = j->set->lab;
    const job_command c = {.stage = on == ON_SIMULATOR ? "simulate-project" : "run-project",
                           .backend = on,
                           .simulation = {.budget = KERNEL_BUDGET * l->budget,
                                          .group_scale = GROUP_SCALE,
                                          .has_doubles = true},
                           .monitored = true,
                           .variables = j->probes,
                           .cpu_seconds = l->cpu_seconds +
                                          (on == ON_SIMULATOR ? SIMULATOR_SECONDS * l->budget : 0)};
    unlink(path_join(p, j->folder, JOURNAL_EVENTS));
    text_list lines = {0};
    j->steps->run = call_make(j, c, l->make_run, &lines);
    if (j->steps->fault)
        return NULL;
    fault f = {0};
    inspection *seen =
        inspection_read(p, j->folder, (text_list){0},
                        W_EXITCODE(succeeded(j->steps->run) ? 0 : 1, 0), &j->project, &f);
    if (!seen)
        j->steps->fault = text_keep(p, f.message);
    return seen;
}

// The device shows how the program ends, and the simulator's findings in kernels stand.
static inspection *finish_on_device(job *j, const inspection *simulated)
{
    inspection *seen = run_project(j, ON_DEVICE);
    if (!seen)
        return NULL;
    seen->simulator_watched = simulated->simulator_watched;
    seen->events_unreadable = seen->events_unreadable || simulated->events_unreadable;
    LIST_EACH(const traced_finding, found, simulated->findings)
        if (found->kernel)
            LIST_APPEND(j->pool, seen->findings, *found);
    return seen;
}

static void inspect_project(job *j)
{
    const inspection *seen = run_project(j, ON_SIMULATOR);
    // The simulator takes many times a buffer's size, so only the device can blame a host for that.
    if (seen && (seen->over_budget || j->steps->run.ending == RUN_MEMORY_LIMIT))
        seen = finish_on_device(j, seen);
    j->e->inspection = seen;
    if (seen && !succeeded(j->steps->run))
        j->steps->fault =
            control_problem(j->pool, j->set->machine, j->set->lab, CONTROL_LAUNCH_ON_SIMULATOR);
}

const evidence *gather_project(pool *p, const case_set *set, const submission *files)
{
    const machine *m = set->machine;
    job j = {.pool = p,
             .set = set,
             .steps = pool_alloc(p, sizeof *j.steps),
             .e = evidence_begin(p, set, &(submission){0})};
    j.e->project = j.steps;
    for (size_t i = 1; i < files->count; i++)
        if (!files->items[i].text)
            text_list_add(p, &j.steps->left_out, files->items[i].problem);
    if (!files->items[0].text) {
        j.steps->problem = files->items[0].problem;
        return j.e;
    }
    fault f = {0};
    const bool can_simulate = m->toolchain || fault_machine(&f, "%s", m->no_simulator);
    j.folder = can_simulate ? scratch_new_folder(p, &m->scratch, &f) : NULL;
    if (j.folder)
        j.project =
            (sandboxed_project){m, files, text_format(p, "%s/labs/%s", j.folder, set->lab->name)};
    if (!j.folder || !lay_out(&j, &f))
        j.steps->fault = text_keep(p, f.message);
    else if (build_project(&j))
        inspect_project(&j);
    if (j.folder)
        folder_remove(j.folder);
    return j.e;
}
