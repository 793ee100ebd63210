// clkit grade: takes a class's work into the graded folder, grades what has changed, and reports.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/encoding.h"
#include "class/class.h"
#include "cli/cli.h"

// ---- Progress: a bar with the time left on a terminal, and plain lines elsewhere ----

typedef struct {
    size_t done;
    size_t total;
    double started;
    bool on_terminal;
} class_progress;

enum { BAR_WIDTH = 30 };

#define ERASE_LINE "\r\033[K"

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw_bar(const class_progress *progress)
{
    size_t filled = BAR_WIDTH * progress->done / progress->total;
    fputs(ERASE_LINE "[", stdout);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        putchar(i < filled ? '#' : '-');
    printf("] %zu/%zu", progress->done, progress->total);
    if (progress->done > 0) {
        double each = (seconds_now() - progress->started) / (double)progress->done;
        unsigned left = (unsigned)(each * (double)(progress->total - progress->done) + 0.5);
        printf("  %u:%02u left", left / 60, left % 60);
    }
    fflush(stdout);
}

static void show_start(size_t total, void *context)
{
    class_progress *progress = context;
    *progress = (class_progress){.total = total, .started = seconds_now()};
    progress->on_terminal =
        total > 0 && isatty(STDOUT_FILENO) && !text_equal(getenv("TERM"), "dumb");
    if (progress->on_terminal)
        draw_bar(progress);
    fflush(stdout);
}

static void show_graded(const result *r, bool kept_earlier, void *context)
{
    class_progress *progress = context;
    progress->done++;
    bool is_grade = result_is_grade(r);
    // Beside a bar, only what needs attention gets a line.
    if (!progress->on_terminal || !is_grade) {
        printf("%s[%zu/%zu] %s: ", progress->on_terminal ? ERASE_LINE : "", progress->done,
               progress->total, r->handin.student);
        if (is_grade)
            printf("%u/%u%s\n", result_score(r), result_max_score(r),
                   result_is_final(r) ? "" : " before marks");
        else
            printf("%s%s\n", result_standing(r),
                   kept_earlier ? ", so the earlier record is kept" : "");
    }
    if (progress->on_terminal)
        draw_bar(progress);
    fflush(stdout);
}

static void show_remark(const char *text, void *context)
{
    const class_progress *progress = context;
    LOCAL_POOL(p);
    printf("%s%s\n", progress->on_terminal ? ERASE_LINE : "", encoding_one_line(p, text, 2000));
    if (progress->on_terminal)
        draw_bar(progress);
    fflush(stdout);
}

static void show_end(void *context)
{
    const class_progress *progress = context;
    if (progress->on_terminal)
        fputs(ERASE_LINE, stdout);
}

// ---- The command line ----

enum { MOST_SHARDS = 10000 };

static bool read_shard(cli_call *call, class_setting *class)
{
    const char *given = cli_value(call, "shard");
    const char *text = given ? given : "1/1";
    const char *second = text_after(text, "/");
    uint64_t index = 0;
    uint64_t count = 0;
    if (!second || !text_to_number(text_copy(call->pool, text, strcspn(text, "/")), &index) ||
        !text_to_number(second, &count) || index < 1 || index > count || count > MOST_SHARDS)
        return fault_input(&call->fault, "--shard takes I/N, with I from 1 to N, not '%s'", text);
    class->shard = (unsigned)index - 1;
    class->shards = (unsigned)count;
    class->is_shard = given != NULL;
    return true;
}

// With --slurm, the words after "--" are for sbatch, and are taken out of the operands.
static bool read_slurm(cli_call *call, slurm_request *slurm)
{
    static const char *const own[] = {"tasks", "at-once", "wrapper"};
    if (!cli_value(call, "slurm")) {
        for (size_t i = 0; i < COUNT_OF(own); i++)
            if (cli_value(call, own[i]))
                return fault_input(&call->fault, "--%s needs --slurm", own[i]);
        return true;
    }
    if (cli_value(call, "shard"))
        return fault_input(&call->fault, "--slurm makes its own shards; use --tasks, not --shard");
    call->operands.count -= call->after_dashes;
    for (size_t i = 0; i < call->after_dashes; i++)
        text_list_add(call->pool, &slurm->options, call->operands.items[call->operands.count + i]);
    uint64_t tasks = 0;
    uint64_t at_once = 0;
    const char *wrapper = cli_value(call, "wrapper");
    bool ok =
        cli_number(call, "tasks", 1, SLURM_MOST_TASKS, &tasks) &&
        cli_number(call, "at-once", 1, SLURM_MOST_TASKS, &at_once) &&
        (!wrapper || slurm_read_wrapper(call->pool, wrapper, &slurm->wrapper, &call->fault)) &&
        (!cli_value(call, "jobs") || cli_jobs(call, &slurm->parallel));
    slurm->tasks = (unsigned)tasks;
    slurm->at_once = (unsigned)at_once;
    return ok && slurm_check_options(slurm->options, &call->fault);
}

static bool check_operands(cli_call *call)
{
    size_t count = call->operands.count;
    if (!cli_value(call, "slurm") && call->after_dashes > 0) {
        const char *first = cli_operand(call, count - call->after_dashes);
        if (first[0] == '-' && !path_exists(first))
            return fault_input(&call->fault, "options after '--' are for sbatch, and need --slurm");
    }
    return count <= 1 ||
           fault_input(&call->fault, "'%s' is one argument too many; see 'clkit grade --help'",
                       cli_operand(call, 1));
}

static size_t count_hidden_cases(const lab *l)
{
    size_t count = 0;
    for (size_t s = 0; s < l->suites.count; s++)
        for (size_t i = 0; i < l->suites.items[s].cases.count; i++)
            count += l->suites.items[s].cases.items[i].secret != NULL;
    return count;
}

static void say_whose_rules(pool *p, const class_setting *class)
{
    size_t hidden = count_hidden_cases(class->lab);
    printf("Course: %s. %s has %s hidden case%s.\n", course_describe(p, class->course),
           class->lab->name, hidden > 0 ? text_format(p, "%zu", hidden) : "no",
           text_plural(hidden));
}

static bool read_setting(cli_call *call, class_setting *class)
{
    class->source = cli_operand(call, 0);
    class->seed_is_given = cli_value(call, "seed") != NULL;
    class->no_reports = cli_value(call, "no-reports") != NULL;
    class->folder = cli_value(call, "out");
    class->device = cli_value(call, "device");
    class->allow_weak_sandbox = cli_value(call, "allow-weak-sandbox") != NULL;
    if (!class->folder || !cli_value(call, "lab")) {
        fault_input(&call->fault, "usage: clkit grade SOURCE --lab LAB --out DIR");
        return false;
    }
    if (!cli_seed(call, RESULT_LARGEST_SEED, &class->seed) || !cli_jobs(call, &class->parallel) ||
        !read_shard(call, class))
        return false;
    class->course = course_open_trusted(call->pool, NULL, &call->fault);
    if (!class->course)
        return false;
    class->lab =
        course_load_whole_lab(call->pool, class->course, cli_value(call, "lab"), &call->fault);
    if (class->lab)
        say_whose_rules(call->pool, class);
    return class->lab != NULL;
}

static exit_status run_grade(cli_call *call)
{
    slurm_request slurm = {0};
    class_setting class = {.slurm = cli_value(call, "slurm") ? &slurm : NULL};
    class_progress progress = {0};
    class_listener listener = {&progress, show_start, show_graded, show_remark, show_end};
    int stopped_by = 0;
    bool ok = read_slurm(call, &slurm) && check_operands(call) && read_setting(call, &class) &&
              class_run(call->pool, class, &listener, &stopped_by, &call->fault);
    exit_status status = ok ? EXIT_OK : cli_fail(call);
    // A shell stops its own script only if the command died of the signal.
    if (stopped_by)
        raise(stopped_by);
    return status;
}

static const cli_option options[] = {
    {"lab", "LAB", "the lab to grade (required)"},
    {"out", "DIR", "the graded folder (required); without SOURCE, grade the work in it"},
    {"jobs", "N", "how many to grade at once; by default one a processor"},
    {"seed", "N", "draw the inputs from N, not from the folder's secret seed"},
    {"device", "SPEC", "use this device and not PoCL"},
    {"shard", "I/N", "grade only the I-th of N shares of the class"},
    {"slurm", NULL, "grade in a Slurm job array; words after -- go to sbatch"},
    {"tasks", "N", "with --slurm, how many tasks share the class"},
    {"at-once", "N", "with --slurm, the most tasks that run at one time"},
    {"wrapper", "COMMAND", "with --slurm, run each task under this, such as Apptainer"},
    {"allow-weak-sandbox", NULL, "grade even where the code could use other files"},
    {"no-reports", NULL, "store the records, and leave the reports to a later run"},
    {0},
};

const cli_command grade_command = {"grade",  "[SOURCE] [-- SBATCH OPTIONS]",
                                   SIZE_MAX, "Grade a class, from a download or a folder",
                                   options,  run_grade};
