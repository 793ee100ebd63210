// The checks of an open project. They share out what `clkit inspect` would say of its run.
//
// A project that does nothing builds, ends well and breaks no rule. So no check passes unless a
// kernel was launched, and no rule is kept unless the run came to a good end.
#include "base/encoding.h"
#include "course/catalogue.h"
#include "judge/verdict.h"

static void fail(verdict *v, diagnosis d)
{
    v->result.status = STATUS_FAIL;
    LIST_APPEND(v->pool, v->result.diagnoses, d);
}

static bool succeeded(make_call call)
{
    return call.ending == RUN_EXITED && call.code == 0;
}

// For a call that did not succeed.
static diagnosis ending_of(pool *p, const char *target, make_call call)
{
    static const struct {
        const char *id, *what;
    } endings[] = {
        [RUN_EXITED] = {ID_EXIT_STATUS, "failed"},
        [RUN_SIGNALED] = {ID_CRASH, "was ended by a signal"},
        [RUN_CPU_LIMIT] = {ID_HANG, "passed the limit on processor time"},
        [RUN_WALL_LIMIT] = {ID_HANG, "did not finish in time"},
        [RUN_MEMORY_LIMIT] = {ID_MEMORY_LIMIT, "passed the limit on memory"},
        [RUN_PROCESS_LIMIT] = {ID_EXIT_STATUS, "passed the limit on processes and threads"},
        [RUN_OUTPUT_LIMIT] = {ID_OUTPUT_LIMIT, "passed the limit on output or files"},
    };
    return (diagnosis){.id = endings[call.ending].id,
                       .message =
                           text_format(p, "`make %s` %s.", target, endings[call.ending].what),
                       .log = call.log};
}

static void judge_build(verdict *v)
{
    const project_steps *steps = v->evidence->project;
    if (steps->problem) {
        fail(v, (diagnosis){.id = ID_MISSING_FILE,
                            .message = encoding_printable(v->pool, steps->problem, 2000),
                            .why = "The project is built from the files in its folder, with make.",
                            .advice = "Hand in the Makefile and the sources, and leave out what "
                                      "the build makes."});
    } else if (!succeeded(steps->build)) {
        const traced_finding *error = &steps->first_error;
        diagnosis d = ending_of(v->pool, v->lab->make_build, steps->build);
        d.id = ID_HOST_COMPILE_ERROR;
        if (error->message && steps->build.ending == RUN_EXITED)
            d.message =
                text_format(v->pool, "`make %s` failed: %s", v->lab->make_build, error->message);
        d.file = error->file;
        d.line = error->line;
        d.why = "The program cannot run. The build has only the project's text files, "
                "../../common and the system's tools, and no network.";
        d.advice = "Mend the first error, since later ones often follow from it.";
        fail(v, d);
    }
}

// Whatever breaks no rule is told here.
static void judge_run(verdict *v, diagnosis_list found)
{
    const make_call run = v->evidence->project->run;
    diagnosis ending = {0};
    if (!succeeded(run)) {
        ending = ending_of(v->pool, v->lab->make_run, run);
        ending.why = "The run must end with status 0, within the lab's limits.";
        ending.advice = "Read what it printed last.";
    }
    LIST_EACH(const diagnosis, d, found) {
        if (text_equal(d->id, ID_EXIT_STATUS))
            ending.follows_from = d->follows_from;
        else if (catalogue_rule(d->id) == RULE_NONE)
            fail(v, *d);
    }
    if (ending.id)
        fail(v, ending);
}

static void judge_launches(verdict *v)
{
    const size_t count = v->evidence->inspection->kernels_run;
    if (count >= v->check->at_least)
        return;
    const char *message =
        count == 0
            ? text_format(v->pool, "`make %s` launched no kernel.", v->lab->make_run)
            : text_format(
                  v->pool,
                  "`make %s` launched %zu kernel%s, and the project needs %u different ones.",
                  v->lab->make_run, count, text_plural(count), (unsigned)v->check->at_least);
    fail(v,
         (diagnosis){.id = ID_KERNEL_NOT_USED,
                     .message = message,
                     .why = "The project is there to put kernels to work.",
                     .advice = "Let that target start your program on an input that needs them."});
}

static void judge_rules(verdict *v, diagnosis_list found)
{
    const unsigned rules = lab_check_rules(v->lab, v->check, NULL);
    LIST_EACH(const diagnosis, d, found)
        if (catalogue_rule(d->id) & rules)
            fail(v, *d);
}

static void judge_inspected(verdict *v)
{
    const evidence *e = v->evidence;
    const lab_check_kind kind = v->check->kind;
    const check_result *all = &judge_inspection(v->pool, e)->checks.items[0];
    const bool ended_well = succeeded(e->project->run);
    if (kind == CHECK_PROJECT_SAFETY)
        judge_rules(v, all->diagnoses);
    if (all->status == STATUS_ERROR) {
        verdict_error(v, all->reason ? all->reason : "The simulator could not run this code.");
        return;
    }
    if (kind == CHECK_PROJECT_RUNS)
        judge_run(v, all->diagnoses);
    if (kind == CHECK_PROJECT_LAUNCHES && (ended_well || e->inspection->kernels_run > 0))
        judge_launches(v);
    if (e->inspection->kernels_run == 0)
        verdict_skip(v, "It counts once the program launches a kernel.");
    if (kind == CHECK_PROJECT_SAFETY && !ended_well)
        verdict_skip(v, "It counts once the program runs to its end.");
}

void judge_project(verdict *v)
{
    const evidence *e = v->evidence;
    if (e->project->fault)
        verdict_error(v, e->project->fault);
    else if (e->inspection)
        judge_inspected(v);
    else if (v->check->kind == CHECK_PROJECT_BUILDS)
        judge_build(v);
    else
        verdict_skip(v, "The project does not build.");
}

void project_add_remarks(pool *p, const evidence *e, result *r)
{
    const project_steps *steps = e->project;
    r->stalled = steps->build.ending == RUN_WALL_LIMIT || steps->run.ending == RUN_WALL_LIMIT;
    for (size_t i = 0; i < steps->left_out.count; i++) {
        const char *problem = encoding_one_line(p, steps->left_out.items[i], KIB);
        result_advise(
            p, r,
            (warning){.file = "Makefile",
                      .message = text_format(p, "%s It was left out of the project.", problem)});
    }
    const result *inspected = e->inspection ? judge_inspection(p, e) : NULL;
    for (size_t i = 0; inspected && i < inspected->warnings.count; i++)
        result_advise(p, r, inspected->warnings.items[i]);
}
