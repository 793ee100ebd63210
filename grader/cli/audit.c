// clkit audit: proves that labs grade as they should.
#include <inttypes.h>

#include "audit/audit.h"
#include "class/jobs.h"
#include "cli/cli.h"
#include "report/report.h"
#include "ship/points.h"

typedef struct {
    cli_call *call;
    const machine *machine;
    uint64_t seed;
    unsigned parallel;
    bool outputs_alone;
    const char *only;         // or NULL
    uint64_t sample;          // how many mutants a lab, or 0 for all
    uint64_t one_in;          // the share of each lab's mistakes and alternatives to grade
    const case_set *case_set; // of the lab in hand
    variant_list variants;
    audit_table table; // its last row is of the lab in hand
    size_t passed;
    size_t failed;
} audit;

static void note(audit *a, const char *name, const char *outcome, const char *complaint)
{
    printf("  %s %-44s %s%s%s\n", complaint ? "FAIL" : "ok  ", name, outcome,
           complaint && outcome[0] ? ": " : "", complaint ? complaint : "");
    fflush(stdout);
    *(complaint ? &a->failed : &a->passed) += 1;
}

static bool shows_one(const audit *a)
{
    return a->only && a->variants.count == 1;
}

static bool may_stop(const audit *a, const variant *v)
{
    return (v->mutant || (v->kind == VARIANT_MISTAKE && cli_value(a->call, "quick"))) &&
           !shows_one(a);
}

static const result *grade_variant(pool *p, size_t index, void *context, fault *f)
{
    const audit *a = context;
    const variant *v = &a->variants.items[index];
    submission files = {0};
    if (!variants_files(p, a->machine, a->case_set->lab, v, &files, f))
        return NULL;
    if (a->outputs_alone)
        return outputs_alone_grade(p, a->case_set, &files, f);
    return variants_grade(p, a->case_set, v, &files, may_stop(a, v));
}

// Outputs alone are measured, not held to account: they may miss any wrong answer.
static bool is_only_counted(const audit *a, const variant *v)
{
    return a->outputs_alone && (v->kind == VARIANT_MISTAKE || (v->mutant && !v->equivalent));
}

static const char *outcome_of(pool *p, const audit *a, const variant *v, const result *r)
{
    if (v->mutant && !variants_compiled(r))
        return "does not compile, so is not counted";
    if (is_only_counted(a, v))
        return variants_caught(r) ? "caught" : "missed";
    if (v->equivalent && !variants_caught(r))
        return "equivalent";
    const char *causes = text_join(p, result_causes(p, r), " ");
    if (v->mutant && variants_caught(r))
        return text_format(p, "caught %s", causes);
    bool tells = v->kind == VARIANT_MISTAKE && causes[0];
    return text_format(p, "%3u%s%s", result_score(r), tells ? " " : "", tells ? causes : "");
}

static const char *length_complaint(pool *p, const result *r)
{
    const size_t lines = report_brief_lines(p, r);
    return lines <= REPORT_BRIEF_LINES
               ? NULL
               : text_format(p, "its feedback takes %zu lines, and should fit in %d", lines,
                             REPORT_BRIEF_LINES);
}

static bool take_variant(size_t index, const result *r, const char *problem, void *context)
{
    audit *a = context;
    const variant *v = &a->variants.items[index];
    if (!r) {
        note(a, v->name, "", problem);
        return true;
    }
    LOCAL_POOL(p);
    const char *complaint =
        a->outputs_alone ? NULL : known_counts_complaint(p, a->case_set->lab, v, r);
    if (!complaint && !is_only_counted(a, v))
        complaint = variants_complaint(p, v, r);
    if (!complaint && !a->outputs_alone)
        complaint = variants_blame_complaint(p, a->case_set, v, r, may_stop(a, v));
    if (!complaint && !a->outputs_alone && v->kind == VARIANT_MISTAKE)
        complaint = length_complaint(p, r);
    note(a, v->name, outcome_of(p, a, v, r), complaint);
    audit_row_count(&a->table.items[a->table.count - 1], v, r);
    if (v->mutant && (complaint || shows_one(a)))
        printf("\n%s\n", v->mutant->diff);
    bool survived = v->mutant && !result_lost_points(r);
    if ((complaint && !survived) || shows_one(a)) {
        putchar('\n');
        report_text(stdout, r, report_wants_colour(stdout));
        putchar('\n');
    }
    return true;
}

static bool compare_starters(pool *p, audit *a, const lab *l, fault *f)
{
    submission wanted = {0};
    if (!variants_starter(p, a->machine->course, l, &wanted, f))
        return false;
    LIST_EACH(const submission_file, file, wanted) {
        const char *spare = text_format(p, "%s/" STARTER_FOLDER "/%s", l->folder, file->name);
        bool same = text_equal(file->text, file_read_text(p, spare, MIB, NULL)) &&
                    text_equal(file->text,
                               file_read_text(p, path_join(p, l->folder, file->name), MIB, NULL));
        note(a, text_format(p, "labs/%s/%s", l->name, file->name),
             same ? "matches the solution" : "",
             same ? NULL : "is not the solution's starter; --write-starters would replace it");
    }
    if (points_mended_readme(p, l))
        note(a, text_format(p, "labs/%s/README.md", l->name), "",
             "its table of points is not lab.ini's; --write-starters would mend it");
    return true;
}

static bool wants_mutants(const audit *a)
{
    return cli_value(a->call, "mutate") || a->sample > 0 || text_equal(a->only, "mutants");
}

static bool is_chosen(pool *p, const audit *a, const variant *v)
{
    if (a->outputs_alone && v->kind == VARIANT_STAND_INS)
        return false;
    if (a->only)
        return text_equal(a->only, v->name) || text_equal(a->only, path_base(v->name)) ||
               text_equal(a->only, path_parent(p, v->name));
    // The solution shows that a plain run can pass.
    return !a->outputs_alone || (v->kind != VARIANT_STARTER && v->kind != VARIANT_ALTERNATIVE);
}

static bool choose_variants(pool *p, audit *a, const lab *l, text_list *strays, fault *f)
{
    const course *c = a->machine->course;
    bool may_name_mutant = a->only && text_after(a->only, ":");
    variant_list all = {0};
    a->variants = all;
    if (!variants_list(p, c, l, &all, f) ||
        ((wants_mutants(a) || may_name_mutant) && !variants_add_mutants(p, c, l, &all, strays, f)))
        return false;
    uint64_t mistakes = a->seed, alternatives = a->seed;
    LIST_EACH(const variant, v, all) {
        uint64_t *turn = v->kind == VARIANT_MISTAKE       ? &mistakes
                         : v->kind == VARIANT_ALTERNATIVE ? &alternatives
                                                          : NULL;
        if (is_chosen(p, a, v) && (!turn || (*turn)++ % a->one_in == 0))
            LIST_APPEND(p, a->variants, *v);
    }
    if (a->sample > 0)
        a->variants = variants_sample(p, a->variants, a->sample, a->seed);
    return true;
}

// Only the compiled reference knows whether the lab has stand-ins.
static void drop_needless_variants(audit *a)
{
    size_t kept = 0;
    LIST_EACH(const variant, v, a->variants)
        if (v->kind != VARIANT_STAND_INS || a->case_set->stand_ins.count > 0)
            a->variants.items[kept++] = *v;
    a->variants.count = kept;
}

static bool audit_lab(pool *p, audit *a, const lab *l, fault *f)
{
    bool minds_drift =
        a->only ? text_equal(a->only, "drift") : !cli_value(a->call, "edited-starters");
    text_list strays = {0};
    if (!choose_variants(p, a, l, &strays, f))
        return false;
    if (minds_drift || a->variants.count > 0 || strays.count > 0)
        printf("%s (seed %" PRIu64 ")\n", l->name, a->seed);
    if (minds_drift && !compare_starters(p, a, l, f))
        return false;
    for (size_t i = 0; i < strays.count; i++)
        note(a, strays.items[i], "", "is in " EQUIVALENTS_FILE ", but there is no such mutant");
    if (a->variants.count == 0)
        return true;
    LIST_APPEND(a->call->pool, a->table, ((audit_row){.lab = text_keep(a->call->pool, l->name)}));
    fflush(stdout);
    a->case_set = a->outputs_alone ? outputs_alone_prepare(p, a->machine, l, a->seed, f)
                                   : case_set_prepare(p, a->machine, l, a->seed, NULL, f);
    if (!a->case_set)
        return false;
    drop_needless_variants(a);
    return a->variants.count == 0 ||
           jobs_run(a->machine,
                    &(job_list){a->variants.count, a->parallel, a, grade_variant, take_variant});
}

static bool write_starters(pool *p, const course *c, const lab *l, fault *f)
{
    submission files = {0};
    if (!variants_starter(p, c, l, &files, f) || !submission_write(&files, l->folder, f) ||
        !submission_write(&files, path_join(p, l->folder, STARTER_FOLDER), f))
        return false;
    printf("Wrote the starters in %s.\n", l->folder);
    const char *readme = points_mended_readme(p, l);
    if (readme && !file_store(path_join(p, l->folder, "README.md"), bytes_of(readme), f))
        return false;
    if (readme)
        puts("Wrote lab.ini's points into its README.md.");
    return true;
}

static bool visit_lab(pool *p, audit *a, const course *c, const lab *l, fault *f)
{
    if (!a->machine)
        return write_starters(p, c, l, f);
    if (cli_value(a->call, "write-counts"))
        return known_counts_write(p, a->machine, l, a->seed, f);
    return audit_lab(p, a, l, f);
}

static bool visit_labs(audit *a, const course *c)
{
    fault *f = &a->call->fault;
    text_list names = a->call->operands.count > 0 ? a->call->operands : c->labs;
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        LOCAL_POOL(p);
        const lab *l = course_load_whole_lab(p, c, names.items[i], f);
        ok = l && visit_lab(p, a, c, l, f);
    }
    return ok;
}

static exit_status run_audit(cli_call *call)
{
    audit a = {.call = call,
               .outputs_alone = cli_value(call, "outputs-alone") != NULL,
               .only = cli_value(call, "only"),
               .one_in = 1};
    const course *c = course_open_to_change(call->pool, &call->fault);
    if (!c || !cli_seed(call, LARGEST_RANDOM_SEED, &a.seed) || !cli_jobs(call, &a.parallel) ||
        !cli_number(call, "sample", 1, UINT32_MAX, &a.sample) ||
        !cli_number(call, "one-in", 1, UINT32_MAX, &a.one_in))
        return cli_fail(call);
    const bool writes_counts = cli_value(call, "write-counts") != NULL;
    // Starters are written before there is a machine, since they need none.
    if (cli_value(call, "write-starters") && !visit_labs(&a, c))
        return cli_fail(call);
    if (cli_value(call, "write-starters") && !writes_counts)
        return EXIT_OK;
    a.machine = machine_open(call->pool, c, NULL, &call->fault);
    if (!a.machine)
        return cli_fail(call);
    if (!writes_counts && (!a.only || text_equal(a.only, "mutants")))
        machine_warm_compiler(call->pool, a.machine);
    bool ok = a.machine->toolchain ? visit_labs(&a, c)
                                   : fault_machine(&call->fault, "%s", a.machine->no_simulator);
    machine_close(a.machine);
    if (ok && writes_counts)
        return EXIT_OK;
    if (ok && a.passed + a.failed == 0)
        ok = fault_input(&call->fault, "nothing to audit%s%s", a.only ? " is called " : "",
                         a.only ? a.only : "");
    if (!ok)
        return cli_fail(call);
    if ((wants_mutants(&a) || a.outputs_alone) && !shows_one(&a))
        audit_table_print(a.table);
    if (a.one_in > 1)
        printf("Only one patch in %" PRIu64 " was graded.\n", a.one_in);
    printf("%zu passed, %zu failed\n", a.passed, a.failed);
    return a.failed == 0 ? EXIT_OK : EXIT_FINDINGS;
}

static const cli_option options[] = {
    {"only", "NAME", "just one by name, or mistakes, alternatives, mutants or drift"},
    {"quick", NULL, "stop grading a mistake once it has lost a point and got its diagnoses"},
    {"mutate", NULL, "also grade mutants of the solution, which must lose points"},
    {"sample", "N", "take only N mutants a lab, chosen by the seed"},
    {"one-in", "N", "take every Nth mistake and alternative; N seeds in a row take all"},
    {"outputs-alone", NULL, "count what a grader that only compares outputs would catch"},
    {"edited-starters", NULL, "do not mind that the files in labs/ have been edited"},
    {"write-starters", NULL, "write the starters and the tables of points in labs/ again"},
    {"write-counts", NULL, "renew the values of 'solution' and 'best' in lab.ini"},
    {"jobs", "N", "how many to grade at once; by default one a processor"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {0},
};

const cli_command audit_command = {
    "audit", "[LAB...]", SIZE_MAX, "Prove that the labs grade as they should", options, run_audit};
