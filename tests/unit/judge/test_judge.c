// The judge, on evidence that is made by hand. Each test spoils a faultless submission in one way.
#include "base/fixture.h"
#include "course/catalogue.h"
#include "judge/verdict.h"

enum { COUNT = 4 };

// The runs that gathering would make.
enum { KERNEL_RUN, SIMULATED_TASK, DEVICE_TASK, KNOCKED_OUT_TASK, RUN_COUNT };

static int answer[COUNT] = {2, 4, 6, 8};
static int wrong[COUNT] = {2, 4, 6, 9};
static int zeros[COUNT];
static evidence e;
static case_run runs[RUN_COUNT];
static const result *judged;

static ocl_array array_of(int *values)
{
    return (ocl_array){OCL_INT, 1, {COUNT}, COUNT, values};
}

static case_run faultless_run(const case_data *data, bool simulated)
{
    ck_assert_ptr_nonnull(data);
    case_run r = {.data = data,
                  .simulated = simulated,
                  .ending = RUN_EXITED,
                  .errors = "",
                  .monitor_finished = true,
                  .simulator_watched = simulated};
    r.outputs = pool_alloc(p, sizeof *r.outputs);
    r.outputs->values = array_of(answer);
    const launch l = {"twice", 1, {COUNT, 1, 1}, {COUNT, 1, 1}, .has_local = true};
    LIST_APPEND(p, r.launches, l);
    LIST_APPEND(p, r.measurements,
                ((measurement){data->suite->is_kernel ? "barriers" : "waits", 1}));
    return r;
}

static void start(void)
{
    ini_file ini = {0};
    ck_assert(ini_file_read(p, "tests/unit/judge/fixtures/lab.ini", &ini, &f));
    e = (evidence){.lab = lab_from_ini(p, "07-twice", &ini, &f),
                   .seed = 5,
                   .conditions = {.device = "device", .platform = "platform"},
                   .host_file = {.name = "host.c", .text = "host 1\nhost 2\n"},
                   .kernel_file = {.name = "kernel.cl", .text = "kernel 1\nkernel 2\n"},
                   .runs = {runs, RUN_COUNT}};
    ck_assert_msg(e.lab, "%s", f.message);
    for (size_t i = 0; i < e.lab->suites.count; i++) {
        case_data data = {.suite = &e.lab->suites.items[i],
                          .spec = e.lab->suites.items[i].cases.items};
        LIST_APPEND(p, data.answers, ((case_answer){.name = "y", .values = array_of(answer)}));
        LIST_APPEND(p, e.cases, data);
    }
    for (size_t i = 0; i < RUN_COUNT; i++)
        runs[i] = faultless_run(&e.cases.items[i != KERNEL_RUN], i != DEVICE_TASK);
    runs[KNOCKED_OUT_TASK].knocked_out = true;
    runs[KNOCKED_OUT_TASK].outputs->values = array_of(zeros);
}

static void find(size_t which, const char *id, const char *file, unsigned line)
{
    const finding found = {id, "It happened.", text_equal(file, "kernel.cl") ? "twice" : NULL,
                           .place = {.file = file, .line = line}};
    LIST_APPEND(p, runs[which].findings, found);
}

static void spoil_output(size_t which)
{
    runs[which].outputs->values = array_of(wrong);
}

static void spoil_task(void)
{
    spoil_output(SIMULATED_TASK);
    spoil_output(DEVICE_TASK);
}

// One letter for each check: Pass, Fail, Skip or Error.
static const char *statuses(void)
{
    judged = judge_evidence(p, &e, &(replay_options){.from = "my work"});
    char *letters = pool_alloc(p, judged->checks.count + 1);
    for (size_t i = 0; i < judged->checks.count; i++)
        letters[i] = "PFSE"[judged->checks.items[i].status];
    return letters;
}

// The diagnoses of the last result, with "<CAUSE" after each that is folded.
static const char *ids(void)
{
    text_list all = {0};
    for (size_t n = 0; n < judged->checks.count; n++) {
        for (size_t i = 0; i < judged->checks.items[n].diagnoses.count; i++) {
            const diagnosis *d = &judged->checks.items[n].diagnoses.items[i];
            text_list_add(
                p, &all, d->follows_from ? text_format(p, "%s<%s", d->id, d->follows_from) : d->id);
        }
    }
    return text_join(p, all, " ");
}

#define assert_judged(letters, score, diagnoses)                                                   \
    do {                                                                                           \
        ck_assert_str_eq(statuses(), letters);                                                     \
        ck_assert_uint_eq(result_score(judged), score);                                            \
        ck_assert_str_eq(ids(), diagnoses);                                                        \
    } while (0)

// ---- Each kind of check ----

START_TEST(faultless_evidence_earns_every_point)
{
    assert_judged("PPPPPPP", 100, "");
}
END_TEST

START_TEST(a_wrong_kernel_fails_and_is_not_counted)
{
    spoil_output(KERNEL_RUN);
    assert_judged("FPSPPPP", 70, "wrong-values");
    ck_assert_str_eq(judged->checks.items[2].reason, "It counts once kernel-output passes.");
}
END_TEST

START_TEST(a_race_fails_though_the_output_is_right)
{
    find(KERNEL_RUN, "race-in-group", "kernel.cl", 2);
    assert_judged("PFSPPPP", 80, "race-in-group");
    const diagnosis *d = result_find_diagnosis(judged, "race-in-group");
    ck_assert_str_eq(d->source, "kernel 2");
    ck_assert_str_eq(d->replay, "clkit check 07 --from 'my work' --seed 5 --case small");
    ck_assert_str_eq(
        d->trace,
        "clkit trace 07 --from 'my work' --seed 5 --case small --kernel twice --out trace.html");
}
END_TEST

START_TEST(a_high_count_earns_part_of_the_points)
{
    runs[KERNEL_RUN].measurements.items[0].value = 15;
    assert_judged("PPFPPPP", 95, "too-many-barriers");
}
END_TEST

START_TEST(a_wrong_program_fails_and_what_needs_it_is_skipped)
{
    spoil_task();
    assert_judged("PPPFSPS", 50, "wrong-values");
    ck_assert_ptr_null(result_find_diagnosis(judged, "wrong-values")->trace);
}
END_TEST

START_TEST(an_answer_without_the_device_fails)
{
    runs[KNOCKED_OUT_TASK].outputs->values = array_of(answer);
    assert_judged("PPPFSPP", 60, "answer-from-host");
}
END_TEST

START_TEST(a_leak_fails_only_the_safety_check)
{
    find(DEVICE_TASK, "leaked-object", "host.c", 1);
    assert_judged("PPPPFPP", 90, "leaked-object");
}
END_TEST

// How a program went on after a failed clCreateBuffer, and what it is told. NULL means that it noticed.
static const struct {
    int status;
    bool is_right;
    const char *errors, *printed, *stopped_by, *found, *told;
} sequels[] = {
    {1, false, "", "", NULL, NULL, NULL},
    {1, false, "", "", NULL, ID_CRASH, NULL}, // an assertion
    {1, false, "", "", NULL, ID_UNSET_VALUE, NULL},
    {0, true, "", "y = 2", NULL, NULL, NULL},
    {0, false, "-6", "y = 0", NULL, NULL, NULL},
    {0, false, "", "error -6\ny = 0", NULL, NULL, NULL},
    {1, false, "-6", "", ID_READ_NOT_WAITED, ID_READ_NOT_WAITED, NULL},
    {0, false, "", "y = -nan 4.3e+08 0xcdcd", NULL, NULL, "status 0 and a wrong output"},
    {1, false, "", "", ID_READ_NOT_WAITED, ID_READ_NOT_WAITED, "had not arrived"},
    {1, false, "failed", "", ID_CRASH, ID_CRASH, "crashed"},
    {0, false, "failed", "", NULL, ID_OUT_OF_RANGE_READ, "went on to launch twice"},
};

START_TEST(a_failed_call_must_be_noticed)
{
    call_trial trial = {.failed = {"clCreateBuffer", {.file = "host.c", .line = 2}},
                        .usual_errors = "",
                        .usually_printed = "y = 2",
                        .run = faultless_run(runs[SIMULATED_TASK].data, true)};
    case_run *r = &trial.run;
    r->code = sequels[_i].status;
    r->errors = sequels[_i].errors;
    r->printed = sequels[_i].printed;
    r->stopped_by = sequels[_i].stopped_by;
    r->outputs->values = array_of(sequels[_i].is_right ? answer : wrong);
    LIST_APPEND(p, r->failed_calls, (finding){.id = ID_CALL_FAILED});
    if (sequels[_i].found)
        LIST_APPEND(p, r->findings, ((finding){.id = sequels[_i].found, .kernel = "twice"}));
    LIST_APPEND(p, e.trials, trial);
    if (!sequels[_i].told) {
        assert_judged("PPPPPPP", 100, "");
        return;
    }
    assert_judged("PPPPFPP", 90, "error-not-checked");
    const diagnosis *d = result_find_diagnosis(judged, ID_ERROR_NOT_CHECKED);
    ck_assert_uint_eq(d->line, 2);
    assert_has(d->message, "clCreateBuffer");
    assert_has(d->message, sequels[_i].told);
}
END_TEST

START_TEST(a_launch_without_a_local_size_fails)
{
    runs[DEVICE_TASK].launches.items[0].has_local = false;
    assert_judged("PPPPPFP", 90, "no-local-size");
}
END_TEST

START_TEST(too_many_waits_fail)
{
    runs[DEVICE_TASK].measurements.items[0].value = 2;
    assert_judged("PPPPPPF", 90, "high-cost");
}
END_TEST

// ---- Needs and skips ----

START_TEST(a_broken_file_fails_once_and_skips_the_rest)
{
    e.host = (build){.refused = true, .problem = "oops", .line = 2};
    assert_judged("PPPFSSS", 40, "host-compile-error");
    e.kernel_file = (student_file){.name = "kernel.cl", .problem = "It is not there."};
    assert_judged("FSSFSSS", 0, "missing-file host-compile-error");
}
END_TEST

START_TEST(without_the_simulator_the_result_is_incomplete)
{
    e.conditions.no_simulator = "There is none.";
    assert_judged("SSSPPPP", 60, "");
    ck_assert(!result_is_complete(judged));
}
END_TEST

START_TEST(one_case_is_judged_without_needs)
{
    e.only_case = "small";
    spoil_task();
    assert_judged("PPPFPPS", 60, "wrong-values");
}
END_TEST

START_TEST(a_hidden_case_tells_nothing_of_its_data)
{
    e.lab->suites.items[0].cases.items[0].secret = "digest";
    spoil_output(KERNEL_RUN);
    assert_judged("FPSPPPP", 70, "wrong-values");
    const diagnosis *d = result_find_diagnosis(judged, "wrong-values");
    ck_assert(d->samples.count == 0 && !d->case_name && !d->replay && !d->trace);
}
END_TEST

// ---- Error against fail ----

START_TEST(a_fault_of_the_machine_is_an_error)
{
    e.host.fault = "The disk is full.";
    assert_judged("PPPEEEE", 40, "");
    e.fault = "The sandbox is broken.";
    assert_judged("EESEEEE", 0, "");
}
END_TEST

START_TEST(a_device_that_contradicts_the_simulator_is_an_error)
{
    spoil_output(DEVICE_TASK);
    assert_judged("PPPESPS", 50, "");
    runs[DEVICE_TASK].void_result = true;
    assert_judged("PPPPPPP", 100, "");
}
END_TEST

START_TEST(a_simulator_that_crashes_is_an_error)
{
    runs[KERNEL_RUN].ending = RUN_SIGNALED;
    assert_judged("EESPPPP", 60, "simulator-failure simulator-failure");
}
END_TEST

START_TEST(silence_is_an_error_but_excuses_no_finding)
{
    runs[KERNEL_RUN].simulator_watched = false;
    runs[DEVICE_TASK].events_unreadable = true;
    assert_judged("EESPEEE", 30, "");
    find(DEVICE_TASK, "leaked-object", "host.c", 1);
    assert_judged("EESPFEE", 30, "leaked-object");
}
END_TEST

START_TEST(the_deadline_is_an_error_beside_which_a_failure_stands)
{
    runs[DEVICE_TASK] = (case_run){.data = runs[DEVICE_TASK].data, .cut_short = true};
    assert_judged("PPPEEEE", 40, "");
    spoil_output(SIMULATED_TASK);
    assert_judged("PPPFEEE", 40, "wrong-values");
}
END_TEST

// ---- True claims ----

START_TEST(poison_that_a_kernel_stored_was_written)
{
    int poison[COUNT];
    memset(poison, DEVICE_POISON, sizeof poison);
    cell_store stores[COUNT] = {0};
    runs[KERNEL_RUN].outputs[0] = (run_output){.values = array_of(poison), .stores = stores};
    assert_judged("FPSPPPP", 70, "output-never-written");
    for (size_t i = 0; i < COUNT; i++)
        stores[i].is_stored = true;
    assert_judged("FPSPPPP", 70, "wrong-values");
    ck_assert_str_ne(result_find_diagnosis(judged, "wrong-values")->samples.items->actual,
                     "never written");
}
END_TEST

START_TEST(a_short_read_is_blamed_only_if_it_leaves_the_output_short)
{
    int start_only[COUNT];
    memset(start_only, HOST_POISON, sizeof start_only);
    start_only[0] = answer[0];
    spoil_task();
    for (size_t i = SIMULATED_TASK; i <= DEVICE_TASK; i++)
        LIST_APPEND(p, runs[i].transfers, ((transfer){.to_host = true, .bytes = COUNT}));
    assert_judged("PPPFSPS", 50, "wrong-values");
    for (size_t i = SIMULATED_TASK; i <= DEVICE_TASK; i++)
        runs[i].outputs->values = array_of(start_only);
    assert_judged("PPPFSPS", 50, "bytes-for-elements tail-never-written<bytes-for-elements");
}
END_TEST

START_TEST(a_wrong_task_is_the_hosts_only_if_its_kernels_pass)
{
    spoil_task();
    assert_judged("PPPFSPS", 50, "wrong-values");
    const diagnosis *d = judged->checks.items[3].diagnoses.items;
    ck_assert_str_eq(d->file, "host.c");
    assert_has(d->message, "Your kernel twice passes its own cases");
    runs[SIMULATED_TASK].launches.items[0].kernel = "another";
    assert_judged("PPPFSPS", 50, "wrong-values");
    ck_assert_ptr_null(judged->checks.items[3].diagnoses.items->file);
    runs[SIMULATED_TASK].launches.items[0].kernel = "twice";
    find(KERNEL_RUN, "race-in-group", "kernel.cl", 2);
    assert_judged("PFSFSPS", 30, "race-in-group wrong-values<race-in-group");
    ck_assert_ptr_null(judged->checks.items[3].diagnoses.items->file);
}
END_TEST

START_TEST(a_single_value_is_told_beside_its_answer)
{
    static const char *const told[] = {"y is 1, and should be 2. That is one too few.",
                                       "y is 3, and should be 2. That is one too many.",
                                       "y is 5, and should be 2."};
    int actual = 1 + 2 * _i;
    e.cases.items[0].answers.items[0].values = (ocl_array){OCL_INT, 1, {1}, 1, answer};
    runs[KERNEL_RUN].outputs->values = (ocl_array){OCL_INT, 1, {1}, 1, &actual};
    assert_judged("FPSPPPP", 70, "wrong-values");
    ck_assert_str_eq(result_find_diagnosis(judged, "wrong-values")->message, told[_i]);
}
END_TEST

// A case that fails and one that passes, in groups of COUNT, and what sets the first apart.
static const struct {
    const char *failing, *passing;
    size_t failing_groups;
    const char *trait;
} contrasts[] = {
    {"n=4 rounds=0", "n=4 rounds=3", 1, "rounds is 0"},
    {"n=1", "n=4", 1, "n is 1 and n is no multiple of the local size"},
    {"n=8", "n=4", 2, "there is more than one group"},
    {"width=2 height=3", "width=2 height=2", 1, "width differs from height"},
    {"n=3 rounds=0", "n=2 rounds=0", 1, NULL},
    {"n=4 rounds=0", "n=4", 1, NULL}, // the default may be 0 too
};

START_TEST(what_sets_the_failing_cases_apart_is_told)
{
    lab_case specs[] = {
        {"a", text_split(p, contrasts[_i].failing, " "), .device = lab_default_device()},
        {"b", text_split(p, contrasts[_i].passing, " "), .device = lab_default_device()}};
    case_data data[] = {e.cases.items[0], e.cases.items[0]};
    case_run both[2];
    for (size_t i = 0; i < 2; i++) {
        data[i].spec = &specs[i];
        both[i] = faultless_run(&data[i], true);
    }
    both[0].launches.items[0].global[0] *= contrasts[_i].failing_groups;
    both[0].outputs->values = array_of(wrong);
    const char *note = failing_cases_note(p, &e, (run_list){both, 2});
    if (contrasts[_i].trait)
        assert_has(note, text_format(p, "1 case where %s, and passes in 1", contrasts[_i].trait));
    else
        ck_assert_ptr_null(note);
    specs[1].secret = "digest";
    ck_assert_ptr_null(failing_cases_note(p, &e, (run_list){both, 2}));
}
END_TEST

// The kernel's safety check, or its output check, of these runs alone.
static const diagnosis *first_told(judge_function *judge, run_list some)
{
    verdict v = {p, &e, e.lab, .check = &e.lab->checks.items[judge == judge_kernel_safety]};
    judge(&v, some.items->data->suite, some);
    ck_assert_uint_gt(v.drafts.count, 0);
    return &v.drafts.items->told;
}

START_TEST(an_index_out_of_range_is_told_with_the_cases_that_fail)
{
    lab_case specs[] = {
        {"a", text_split(p, "width=2 height=3", " "), .device = lab_default_device()},
        {"b", text_split(p, "width=2 height=2", " "), .device = lab_default_device()}};
    case_data data[] = {e.cases.items[0], e.cases.items[0]};
    for (size_t i = 0; i < 2; i++) {
        data[i].spec = &specs[i];
        runs[i] = faultless_run(&data[i], true);
    }
    find(0, "out-of-range-write", "kernel.cl", 2);
    assert_has(first_told(judge_kernel_safety, (run_list){runs, 2})->message,
               "It happened. The kernel fails in 1 case where width differs from height");
}
END_TEST

START_TEST(one_groups_worth_of_cells_can_be_chance)
{
    int half[COUNT] = {2, 4};
    memset(half + 2, DEVICE_POISON, 2 * sizeof *half);
    case_data data[] = {e.cases.items[0], e.cases.items[0]};
    for (size_t i = 0; i < 2; i++) {
        runs[i] = faultless_run(&data[i], true);
        runs[i].launches.items[0].local[0] = 2;
        runs[i].outputs->values = array_of(half);
    }
    const run_list both = {runs, 2};
    ck_assert_str_eq(first_told(judge_kernel_output, both)->id, "only-first-group-written");
    spoil_output(1);
    ck_assert_str_eq(first_told(judge_kernel_output, both)->id, "tail-never-written");
}
END_TEST

START_TEST(a_wrong_row_of_a_table_is_told_with_its_inputs)
{
    int halves[COUNT] = {1, 2, 3, 4};
    case_data *data = &e.cases.items[1];
    LIST_APPEND(p, data->inputs, ((case_input){.name = "x", .values = array_of(halves)}));
    spoil_task();
    const run_list one = {&runs[DEVICE_TASK], 1};
    ck_assert_ptr_null(strstr(first_told(judge_kernel_output, one)->message, "x = 4"));
    e.lab->suites.items[1].launches = false;
    assert_has(first_told(judge_kernel_output, one)->message,
               "For x = 4, y[3] is 9, and should be 8.");
    e.lab->suites.items[1].cases.items[0].secret = "digest";
    ck_assert_ptr_null(strstr(first_told(judge_kernel_output, one)->message, "x = 4"));
}
END_TEST

START_TEST(spare_groups_are_counted_in_both_dimensions)
{
    LIST_APPEND(p, e.cases.items[1].work, ((case_work){"twice", {96, 64}}));
    runs[DEVICE_TASK].launches.items[0] =
        (launch){"twice", 2, {112, 80, 1}, {16, 16, 1}, .has_local = true};
    lab_check check = e.lab->checks.items[5];
    check.rules = RULE_FEWEST_GROUPS;
    verdict v = {p, &e, e.lab, .check = &check};
    judge_launch_shape(&v, e.cases.items[1].suite, (run_list){&runs[DEVICE_TASK], 1});
    ck_assert_uint_eq(v.drafts.count, 1);
    assert_has(v.drafts.items->told.message,
               "The work needs 96 x 64 work-items, so 11 groups have nothing to do.");
}
END_TEST

// ---- Folding ----

START_TEST(a_short_grid_explains_the_cells_that_the_lab_misses)
{
    int left[COUNT] = {2, 4, 6, 9};
    if (_i == 0)
        memset(left + 3, DEVICE_POISON, sizeof *left);
    case_data *data = &e.cases.items[1];
    LIST_APPEND(p, data->work, ((case_work){"twice", {COUNT + 1}}));
    LIST_APPEND(p, data->answers.items[0].suspects, ((case_suspect){"last", "m", array_of(left)}));
    for (size_t i = SIMULATED_TASK; i <= DEVICE_TASK; i++)
        runs[i].outputs->values = array_of(left);
    assert_judged("PPPFSPS", 50,
                  _i == 0 ? "grid-rounded-down last<grid-rounded-down" : "grid-rounded-down last");
}
END_TEST

// Two findings of one kernel. The first is on line 1.
static const struct {
    const char *first, *first_message, *second, *second_message;
    unsigned second_line;
    const char *folded;
} pairs[] = {
    {"race-between-groups", "0 writes y[6], and 1 writes it", "out-of-range-write", "writes y[9]",
     1, "race-between-groups<out-of-range-write out-of-range-write"},
    {"race-in-group", "0 reads y[6], and 1 writes it", "out-of-range-write", "writes y[9]", 1,
     "race-in-group out-of-range-write"},
    {"race-in-group", "0 writes x[6], and 1 writes it", "out-of-range-write", "writes y[9]", 1,
     "race-in-group out-of-range-write"},
    {"out-of-range-read", "reads y at index -1", "out-of-range-write", "writes y[9]", 2,
     "out-of-range-read<out-of-range-write out-of-range-write"},
    {"out-of-range-read", "reads x[9]", "out-of-range-write", "writes y[9]", 2,
     "out-of-range-read out-of-range-write"},
    {"out-of-range-read", "Item 9 reads x[9]", "out-of-range-write", "Item 9 writes y[9]", 1,
     "out-of-range-read<out-of-range-write out-of-range-write"},
    {"out-of-range-read", "Item 0 reads x[9]", "out-of-range-write", "Item 9 writes y[9]", 1,
     "out-of-range-read out-of-range-write"},
    {"race-wrong-fence", "writes y[0]", "race-wrong-fence", "writes y[2]", 2, "race-wrong-fence"},
    {"race-in-group", "writes x[0]", "race-in-group", "writes y[2]", 2,
     "race-in-group race-in-group"},
    {"divergent-barrier", "", "divergent-barrier", "", 2, "divergent-barrier"},
};

START_TEST(two_findings_of_one_mistake_have_one_root)
{
    find(KERNEL_RUN, pairs[_i].first, "kernel.cl", 1);
    find(KERNEL_RUN, pairs[_i].second, "kernel.cl", pairs[_i].second_line);
    runs[KERNEL_RUN].findings.items[0].message = pairs[_i].first_message;
    runs[KERNEL_RUN].findings.items[1].message = pairs[_i].second_message;
    assert_judged("PFSPPPP", 80, pairs[_i].folded);
}
END_TEST

START_TEST(nothing_follows_from_itself)
{
    spoil_output(KERNEL_RUN);
    spoil_task();
    assert_judged("FPSFSPS", 20, "wrong-values");
    ck_assert_str_eq(judged->checks.items[3].reason,
                     "This shows wrong-values too, as kernel-output does.");
}
END_TEST

START_TEST(an_unset_index_comes_before_its_access)
{
    find(KERNEL_RUN, "unset-value", "kernel.cl", 2);
    find(KERNEL_RUN, "out-of-range-read", "kernel.cl", 2);
    assert_judged("PFSPPPP", 80, "unset-value out-of-range-read<unset-value");
    runs[KERNEL_RUN].findings.count = 0;
    find(KERNEL_RUN, "out-of-range-write", "kernel.cl", 1);
    find(KERNEL_RUN, "unset-value", "kernel.cl", 1);
    assert_judged("PFSPPPP", 80, "out-of-range-write unset-value<out-of-range-write");
}
END_TEST

START_TEST(symptoms_fold_under_the_root_cause)
{
    find(KERNEL_RUN, "unset-value", "kernel.cl", 1);
    find(KERNEL_RUN, "race-in-group", "kernel.cl", 2);
    spoil_output(KERNEL_RUN);
    spoil_task();
    assert_judged("FFSFSPS", 10,
                  "wrong-values<race-in-group unset-value<race-in-group race-in-group "
                  "wrong-values<race-in-group");
}
END_TEST

START_TEST(a_kernel_explains_only_the_tasks_that_launch_it)
{
    find(KERNEL_RUN, "race-in-group", "kernel.cl", 2);
    spoil_task();
    for (size_t i = SIMULATED_TASK; i < RUN_COUNT; i++)
        runs[i].launches.items[0].kernel = "another";
    assert_judged("PFSFSPS", 30, "race-in-group wrong-values");
}
END_TEST

START_TEST(a_leak_explains_nothing)
{
    find(DEVICE_TASK, "leaked-object", "host.c", 1);
    spoil_task();
    assert_judged("PPPFFPS", 50, "wrong-values leaked-object");
}
END_TEST

START_TEST(a_repeat_is_told_once)
{
    for (size_t i = SIMULATED_TASK; i <= DEVICE_TASK; i++) {
        find(i, "host-out-of-range", "host.c", 2);
        runs[i].code = 1;
    }
    assert_judged("PPPFFSS", 40, "host-out-of-range");
    ck_assert_str_eq(judged->checks.items[4].reason, "The same cause as in program-output.");
}
END_TEST

START_TEST(an_inspected_program_is_folded_alike)
{
    const traced_finding refusal = {.id = "group-too-large", .message = "m", .line = 7};
    traced_finding findings[] = {{.id = "leaked-object", .message = "m"},
                                 {.id = "failed-call-ignored", .message = "m", .cause = &refusal},
                                 {.id = "unset-value", .message = "m", .kernel = "a"},
                                 {.id = "race-in-group", .message = "m", .kernel = "a"},
                                 {.id = "unset-value", .message = "m", .kernel = "b"}};
    inspection seen = {.exit_status = 1,
                       .made_calls = true,
                       .simulator_watched = true,
                       .kernels_run = 2,
                       .findings = {findings, COUNT_OF(findings)}};
    judged = judge_inspection(p, &(evidence){.inspection = &seen});
    ck_assert_str_eq(
        ids(), "group-too-large race-in-group unset-value leaked-object unset-value<race-in-group "
               "exit-status<group-too-large failed-call-ignored<group-too-large");
    ck_assert_str_eq(judged->title, "clkit found 4 problems.");
    ck_assert(result_has_status(judged, STATUS_FAIL));
    seen.events_unreadable = true;
    ck_assert(
        result_has_status(judge_inspection(p, &(evidence){.inspection = &seen}), STATUS_ERROR));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/judge");
    TCase *tests = fixture_case(suite);
    tcase_add_checked_fixture(tests, start, NULL);
    tcase_add_test(tests, faultless_evidence_earns_every_point);
    tcase_add_test(tests, a_wrong_kernel_fails_and_is_not_counted);
    tcase_add_test(tests, a_race_fails_though_the_output_is_right);
    tcase_add_test(tests, a_high_count_earns_part_of_the_points);
    tcase_add_test(tests, a_wrong_program_fails_and_what_needs_it_is_skipped);
    tcase_add_test(tests, an_answer_without_the_device_fails);
    tcase_add_test(tests, a_leak_fails_only_the_safety_check);
    tcase_add_loop_test(tests, a_failed_call_must_be_noticed, 0, COUNT_OF(sequels));
    tcase_add_test(tests, a_launch_without_a_local_size_fails);
    tcase_add_test(tests, too_many_waits_fail);
    tcase_add_test(tests, a_broken_file_fails_once_and_skips_the_rest);
    tcase_add_test(tests, without_the_simulator_the_result_is_incomplete);
    tcase_add_test(tests, one_case_is_judged_without_needs);
    tcase_add_test(tests, a_hidden_case_tells_nothing_of_its_data);
    tcase_add_test(tests, a_fault_of_the_machine_is_an_error);
    tcase_add_test(tests, a_device_that_contradicts_the_simulator_is_an_error);
    tcase_add_test(tests, a_simulator_that_crashes_is_an_error);
    tcase_add_test(tests, silence_is_an_error_but_excuses_no_finding);
    tcase_add_test(tests, the_deadline_is_an_error_beside_which_a_failure_stands);
    tcase_add_test(tests, poison_that_a_kernel_stored_was_written);
    tcase_add_test(tests, a_short_read_is_blamed_only_if_it_leaves_the_output_short);
    tcase_add_test(tests, a_wrong_task_is_the_hosts_only_if_its_kernels_pass);
    tcase_add_loop_test(tests, a_single_value_is_told_beside_its_answer, 0, 3);
    tcase_add_loop_test(tests, what_sets_the_failing_cases_apart_is_told, 0, COUNT_OF(contrasts));
    tcase_add_test(tests, an_index_out_of_range_is_told_with_the_cases_that_fail);
    tcase_add_test(tests, one_groups_worth_of_cells_can_be_chance);
    tcase_add_test(tests, a_wrong_row_of_a_table_is_told_with_its_inputs);
    tcase_add_test(tests, spare_groups_are_counted_in_both_dimensions);
    tcase_add_loop_test(tests, a_short_grid_explains_the_cells_that_the_lab_misses, 0, 2);
    tcase_add_loop_test(tests, two_findings_of_one_mistake_have_one_root, 0, COUNT_OF(pairs));
    tcase_add_test(tests, nothing_follows_from_itself);
    tcase_add_test(tests, an_unset_index_comes_before_its_access);
    tcase_add_test(tests, symptoms_fold_under_the_root_cause);
    tcase_add_test(tests, a_kernel_explains_only_the_tasks_that_launch_it);
    tcase_add_test(tests, a_leak_explains_nothing);
    tcase_add_test(tests, a_repeat_is_told_once);
    tcase_add_test(tests, an_inspected_program_is_folded_alike);
    return suite;
}
