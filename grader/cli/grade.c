// clkit grade: takes a class's work into the graded folder, grades what has changed, and reports.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "class/class.h"
#include "class/folder/gradebook.h"
#include "class/folder/outdated.h"
#include "class/slurm.h"
#include "cli/class_intake.h"
#include "cli/class_news.h"
#include "cli/class_progress.h"
#include "cli/class_reports.h"
#include "course/course.h"

enum { MOST_SHARDS = 10000 };

typedef struct {
    cli_call *call;
    class_setting class;
    slurm_request slurm;
    int stopped_by; // a signal, or 0
    int lock;       // or -1
    class_intake intake;
} grade_run;

static bool lock_folder(grade_run *g)
{
    if (g->lock < 0 && gradebook_open(g->class.folder, &g->call->fault))
        g->lock = gradebook_lock(g->class.folder, class_news_say_waiting, &g->call->fault);
    return g->lock >= 0;
}

static void unlock_folder(grade_run *g)
{
    if (g->lock >= 0)
        close(g->lock);
    g->lock = -1;
}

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
    class->on_many_machines = given || cli_value(call, "slurm");
    return true;
}

// With --slurm, the words after "--" are for sbatch, and are taken out of the operands.
static bool read_slurm(cli_call *call, slurm_request *slurm)
{
    if (!cli_value(call, "slurm"))
        return !cli_value(call, "tasks") || fault_input(&call->fault, "--tasks needs --slurm");
    if (cli_value(call, "shard"))
        return fault_input(&call->fault, "--slurm makes its own shards; use --tasks, not --shard");
    call->operands.count -= call->after_dashes;
    for (size_t i = 0; i < call->after_dashes; i++)
        text_list_add(call->pool, &slurm->options, call->operands.items[call->operands.count + i]);
    uint64_t tasks = 0;
    bool ok = cli_number(call, "tasks", 1, SLURM_MOST_TASKS, &tasks) &&
              (!cli_value(call, "jobs") || cli_jobs(call, &slurm->parallel));
    slurm->tasks = (unsigned)tasks;
    slurm->remark = class_progress_remark;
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

// The folder is made only now, so that a source that cannot be read leaves nothing behind.
static bool take_student(const intake_student *student, void *context, fault *f)
{
    grade_run *g = context;
    return lock_folder(g) && class_intake_take(&g->intake, student, f);
}

static void print_remark(const char *text, void *context)
{
    const grade_run *g = context;
    fprintf(stderr, "clkit: %s\n", encoding_one_line(g->call->pool, text, 2000));
}

static bool take_source(grade_run *g, const char *source)
{
    pool *p = g->call->pool;
    const lab *l = g->class.lab;
    submission starter = {0};
    fault no_starter = {0};
    submission_read(p, path_join(p, l->folder, STARTER_FOLDER), l->files, LINKS_FOLLOWED, &starter,
                    &no_starter);
    intake_request request = {.source = source,
                              .lab = l->name,
                              .wanted = l->files,
                              .starter = &starter,
                              .output_folder = g->class.folder,
                              .course = g->class.course->root,
                              .context = g,
                              .take = take_student,
                              .remark = print_remark};
    const char *kind = NULL;
    g->intake = (class_intake){.pool = p, .folder = g->class.folder, .lab = l};
    if (!intake_read(&request, &kind, &g->call->fault))
        return false;
    class_intake_end(&g->intake, kind);
    return true;
}

// --seed if it is given, else the lab's seed from an earlier run, else the random one.
static bool settle_seed(grade_run *g)
{
    class_setting *class = &g->class;
    bool recorded = false;
    if (!cli_value(g->call, "seed") &&
        !gradebook_load_seed(class->folder, class->lab->name, &recorded, &class->seed,
                             &g->call->fault))
        return false;
    if (!recorded && !cli_value(g->call, "seed") && class->shards > 1)
        print_remark("warning: this folder had no seed, so this shard drew one. All shards must "
                     "share one folder or one --seed.",
                     g);
    return recorded ||
           gradebook_store_seed(class->folder, class->lab->name, class->seed, &g->call->fault);
}

static bool grade_what_is_due(grade_run *g)
{
    class_plan plan = {0};
    if (!class_make_plan(g->call->pool, &g->class, &plan, &g->call->fault))
        return false;
    for (size_t i = 0; i < plan.news.count; i++)
        class_news_tell(plan.news.items[i]);
    printf("%zu to grade, %zu unchanged.\n", plan.due, plan.current);
    // If this run is stopped, the reports must not go on showing the scores that it replaces.
    if (plan.due > 0 && !cli_value(g->call, "no-reports") &&
        !class_reports_withdraw(g->call, g->class.folder))
        return false;
    // Shards write different records, so they may run side by side.
    bool on_slurm = cli_value(g->call, "slurm") != NULL;
    if (g->class.shards > 1 || on_slurm)
        unlock_folder(g);
    class_progress progress = class_progress_start(plan.due);
    class_listener listener = {&progress, class_progress_note};
    fault *f = &g->call->fault;
    bool ok = on_slurm ? slurm_grade(&g->class, &plan, &g->slurm, &listener, &g->stopped_by, f)
                       : class_grade(&g->class, &plan, &listener, f);
    class_progress_end(&progress);
    return ok;
}

static exit_status run_grade(cli_call *call)
{
    grade_run g = {.call = call, .lock = -1};
    if (!read_slurm(call, &g.slurm) || !check_operands(call))
        return cli_fail(call);
    const char *source = cli_operand(call, 0);
    bool ok = read_setting(call, &g.class) &&
              (source ? take_source(&g, source)
                      : gradebook_open_existing(g.class.folder, &call->fault)) &&
              lock_folder(&g) && settle_seed(&g) &&
              outdated_note_course(g.class.folder, g.class.course, g.class.lab, &call->fault) &&
              grade_what_is_due(&g);
    if (ok && !cli_value(call, "no-reports"))
        ok = lock_folder(&g) && class_reports_write(call, g.class.folder);
    // What a shard prints may go to a log that nobody reads.
    if (ok && !(cli_value(call, "shard") && cli_value(call, "no-reports")))
        ok = lock_folder(&g) &&
             class_news_name_falls(g.class.folder, g.class.lab->name, &call->fault);
    unlock_folder(&g);
    exit_status status = ok ? EXIT_OK : cli_fail(call);
    // A shell stops its own script only if the command died of the signal.
    if (g.stopped_by)
        raise(g.stopped_by);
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
    {"allow-weak-sandbox", NULL, "grade even where the code could use other files"},
    {"no-reports", NULL, "store the records, and leave the reports to a later run"},
    {0},
};

const cli_command grade_command = {"grade",  "[SOURCE] [-- SBATCH OPTIONS]",
                                   SIZE_MAX, "Grade a class, from a download or a folder",
                                   options,  run_grade};
