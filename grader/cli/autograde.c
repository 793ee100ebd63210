// clkit autograde: grades one upload as `clkit grade` would, within a deadline and a memory size,
// and stores Gradescope's results.json. A packaged autograder calls it.
#include "class/download/intake.h"
#include "class/folder/folder.h"
#include "cli/cli.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"
#include "ship/autograder.h"

typedef struct {
    cli_call *call;
    const course *course;
    const lab *lab;
    uint64_t seed;
    const char *visibility; // while results are held, or NULL
    double deadline;
    unsigned command_mb;
    exit_status status;
} autograding;

static bool store(const autograding *a, const result *r, fault *f)
{
    const char *json = a->visibility ? report_gradescope_held(a->call->pool, r, a->visibility)
                                     : report_gradescope(a->call->pool, (result_list){&r, 1},
                                                         cli_value(a->call, "leaderboard") != NULL);
    return file_store(cli_value(a->call, "out"), bytes_of(json), f);
}

static bool store_error(const autograding *a, const char *reason, fault *f)
{
    result r = graded_blank_result(a->call->pool, a->lab, STATUS_ERROR, reason);
    r.seed = a->seed;
    return store(a, &r, f);
}

// The lab's own limit is lowered too, so that a diagnosis names the one in force.
static bool load_lab(autograding *a)
{
    cli_call *call = a->call;
    a->course = course_open_trusted(call->pool, NULL, &call->fault);
    const lab *whole =
        a->course ? course_load_whole_lab(call->pool, a->course, cli_operand(call, 0), &call->fault)
                  : NULL;
    if (!whole)
        return false;
    lab *fitted = pool_alloc(call->pool, sizeof *fitted);
    *fitted = *whole;
    if (fitted->memory_mb > a->command_mb)
        fitted->memory_mb = a->command_mb;
    a->lab = fitted;
    return true;
}

static bool read_call(autograding *a)
{
    cli_call *call = a->call;
    uint64_t seconds = AUTOGRADER_USUAL_SECONDS;
    uint64_t memory_mb = AUTOGRADER_USUAL_MB;
    if (call->operands.count < 2 || !cli_value(call, "out")) {
        fault_input(&call->fault, "usage: clkit autograde LAB FOLDER --out FILE");
        return false;
    }
    if (!cli_number(call, "deadline", 1, AUTOGRADER_MOST_SECONDS, &seconds) ||
        !cli_number(call, "memory", AUTOGRADER_LEAST_MB, AUTOGRADER_MOST_MB, &memory_mb) ||
        !cli_seed(call, RESULT_LARGEST_SEED, &a->seed))
        return false;
    const char *hold = cli_value(call, "hold");
    a->visibility = hold ? autograder_visibility(hold, &call->fault) : NULL;
    if (hold && !a->visibility)
        return false;
    a->deadline = limits_deadline_in((unsigned)seconds);
    a->command_mb = (unsigned)memory_mb - AUTOGRADER_RESERVED_MB;
    return load_lab(a);
}

// A user id is enough here: the container holds one upload, and run_autograder closes its folder.
static bool check_sandbox(cli_call *call)
{
    sandbox_protections has = sandbox_probe();
    printf("Protections in force: %s\n",
           text_join(call->pool, protections_in_force(call->pool, has), ", "));
    fflush(stdout);
    return sandbox_is_strong(has) || has.own_user ||
           fault_machine(&call->fault, PROTECTIONS_WEAK ". Run the autograder as root");
}

static bool grade_upload(const intake_student *upload, void *context, fault *f)
{
    autograding *a = context;
    pool *p = a->call->pool;
    const machine *opened = machine_open(p, a->course, NULL, f);
    if (!opened)
        return false;
    if (!cli_value(a->call, "seed"))
        autograder_seed(p, a->course, &upload->files, RESULT_LARGEST_SEED, &a->seed);
    machine w = *opened;
    w.limits.deadline = a->deadline;
    w.limits.most_memory_mb = a->command_mb;
    const case_set *k = case_set_prepare(p, &w, a->lab, a->seed, NULL, f);
    result *r = k ? judge_evidence(p, gather_check(p, k, &upload->files, &(check_plan){0}),
                                   &(replay_options){0})
                  : NULL;
    if (r) {
        r->handin = (handin_facts){.review = upload->review, .notes = upload->notes};
        a->status = result_is_complete(r) ? EXIT_OK : EXIT_MACHINE;
    }
    bool stored = r && store(a, r, f);
    machine_close(&w);
    return stored;
}

static bool grade_folder(autograding *a)
{
    pool *p = a->call->pool;
    submission starter = {0};
    submission_read(p, path_join(p, a->lab->folder, STARTER_FOLDER), a->lab->files, LINKS_FOLLOWED,
                    &starter, NULL);
    intake_request request = {.source = cli_operand(a->call, 1),
                              .lab = a->lab->name,
                              .wanted = a->lab->files,
                              .starter = &starter,
                              .course = a->course->root,
                              .context = a,
                              .take = grade_upload};
    return intake_read_one(&request, &a->call->fault);
}

// A fault's own words stay out of the results, since they can name a hidden case.
static exit_status run_autograde(cli_call *call)
{
    autograding a = {.call = call};
    bool ok = read_call(&a) &&
              store_error(&a,
                          "The grader stopped before it had judged this. Your instructor can "
                          "read why in the autograder's output.",
                          &call->fault) &&
              check_sandbox(call) && grade_folder(&a);
    return ok ? a.status : cli_fail(call);
}

static const cli_option options[] = {
    {"out", "FILE", "where to store results.json (required)"},
    {"deadline", "SECONDS",
     "end all runs after this long, and keep what is earned; by default 600"},
    {"memory", "MB", "the machine's memory; by default 768"},
    {"hold", "WHEN", "keep results from students until 'due' or 'published'"},
    {"leaderboard", NULL, "give Gradescope the kernel's cost for its leaderboard"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {0},
};

const cli_command autograde_command = {
    "autograde", "LAB FOLDER", 2, "Grade one upload, as a packaged autograder does",
    options,     run_autograde};
