// Folding, on diagnoses that are made up.
#include "base/fixture.h"
#include "course/catalogue.h"
#include "judge/verdict.h"

static const char source[] = "typedef struct { int a; } pair;\n"
                             "int low(int x) { return x & '}'; } // not(this) {\n"
                             "int high(int x);\n"
                             "int high(int x) { return low(x) /* } */ >> 1; }\n"
                             "kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n"
                             "void a(global int *y) { if (*y) { *y = low(*y); } }\n"
                             "kernel void b(global int *y) { *y = high (*y); }\n"
                             "kernel void c(global int *y) { *y = abs(*y); /* low(*y) */ }\n";

static const char *const kernels[] = {"a", "b", "c"};
static const lab_suite tasks[] = {{.name = "one"}, {.name = "two"}};
static case_data data[COUNT_OF(tasks)];
static case_run runs[COUNT_OF(tasks)];
static evidence e;
static verdict_list verdicts;

// Each task launches `a` from one line of the host.
static void start(void)
{
    static launch of_a = {.kernel = "a", .place = {.file = "host.c", .line = 3}};
    static const lab_case without_parameters = {.name = "case"};
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        data[i] = (case_data){.suite = &tasks[i], .spec = &without_parameters};
        runs[i] = (case_run){.data = &data[i], .launches = {&of_a, 1}};
    }
    e = (evidence){.kernel_file = {.name = "kernel.cl", .text = source},
                   .runs = {runs, COUNT_OF(runs)}};
    verdicts = (verdict_list){0};
}

static void add_check(void)
{
    verdict v = {p, &e, .result = {.name = "check", .status = STATUS_FAIL}};
    LIST_APPEND(p, verdicts, v);
}

// The subjects are numbered: the kernels, and then the tasks.
static void add(size_t subject, const char *id, unsigned line, bool shows_values)
{
    open_diagnosis d = {.told = {.id = id, .message = "", .line = line},
                        .shows_values = shows_values};
    if (subject < COUNT_OF(kernels)) {
        d.about = (diagnosis_subject){ABOUT_KERNEL, kernels[subject]};
    } else {
        d.run = &runs[subject - COUNT_OF(kernels)];
        d.about = (diagnosis_subject){ABOUT_TASK, d.run->data->suite->name};
    }
    LIST_APPEND(p, verdicts.items[verdicts.count - 1].drafts, d);
}

enum { A, B, C, ONE, TWO, SUBJECTS };

static void add_in_new_check(size_t subject, const char *id, unsigned line, bool shows_values)
{
    add_check();
    add(subject, id, line, shows_values);
}

static const char *folded(void)
{
    fold_diagnoses(p, verdicts);
    text_list all = {0};
    LIST_EACH(const verdict, v, verdicts)
        LIST_EACH(const open_diagnosis, d, v->drafts)
            text_list_format(p, &all, "%s%s%s", d->told.id, d->told.follows_from ? "<" : "",
                             d->told.follows_from ? d->told.follows_from : "");
    return text_join(p, all, " ");
}

START_TEST(a_kernel_on_the_same_functions_follows_the_first)
{
    add_in_new_check(A, "carry-lost", 0, true);
    add_in_new_check(B, "wrong-values", 0, true);
    add_in_new_check(C, "shifted-by-one", 0, true);
    ck_assert_str_eq(folded(), "carry-lost wrong-values<carry-lost shifted-by-one");
}
END_TEST

START_TEST(a_fault_in_a_kernels_own_lines_explains_no_other_kernel)
{
    add_in_new_check(A, "wrong-values", 0, true);
    add_in_new_check(A, "race-in-group", 6, false);
    add_in_new_check(B, "shifted-by-one", 0, true);
    ck_assert_str_eq(folded(), "wrong-values<race-in-group race-in-group shifted-by-one");
}
END_TEST

START_TEST(wrong_values_explain_the_next_kernels_faults)
{
    add_in_new_check(A, "carry-lost", 0, true);
    add_in_new_check(ONE, "out-of-range-write", 7, false);
    add(ONE, "leaked-object", 2, false);
    ck_assert_str_eq(folded(), "carry-lost out-of-range-write<carry-lost leaked-object");
}
END_TEST

START_TEST(one_mistake_in_two_tasks_is_told_once)
{
    add_in_new_check(ONE, "host-out-of-range", 0, false);
    add_in_new_check(TWO, "host-out-of-range", 9, false);
    ck_assert_str_eq(folded(), "host-out-of-range");
    ck_assert_uint_eq(verdicts.items[1].drafts.count, 1);
    start();
    add_in_new_check(ONE, "too-few-passes", 0, true);
    add_in_new_check(TWO, "wrong-values", 0, true);
    ck_assert_str_eq(folded(), "too-few-passes wrong-values<too-few-passes");
}
END_TEST

START_TEST(a_dropped_local_size_explains_the_tasks_that_share_its_launch)
{
    add_in_new_check(ONE, "local-size-lost", 0, true);
    add_in_new_check(TWO, "ids-mixed-up", 0, true);
    ck_assert_str_eq(folded(), "local-size-lost ids-mixed-up");
    const lab_case with_local = {.parameters = words_of(p, "local=8", NULL)};
    data[0].spec = &with_local;
    ck_assert_str_eq(folded(), "local-size-lost ids-mixed-up<local-size-lost");
}
END_TEST

START_TEST(an_early_use_explains_only_a_memory_error_without_a_line)
{
    add_in_new_check(ONE, "read-not-waited", 4, false);
    add(ONE, "host-memory-error", 0, false);
    ck_assert_str_eq(folded(), "read-not-waited host-memory-error<read-not-waited");
    verdicts.items[0].drafts.items[1].told.line = 9;
    ck_assert_str_eq(folded(), "read-not-waited host-memory-error");
}
END_TEST

START_TEST(the_accesses_of_one_stray_work_item_are_one_mistake)
{
    finding found[] = {
        {.id = "out-of-range-read", .message = "Work-item 0 reads a[-1]", .place.line = 4},
        {.id = "out-of-range-read", .message = "Work-item 8 reads b[8]", .place.line = 5},
        {.id = "out-of-range-write", .message = "Work-item 8 writes c[8]", .place.line = 6}};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        found[i].kernel = "a";
        add_in_new_check(ONE, found[i].id, found[i].place.line, false);
    }
    runs[0].findings = (finding_list){.items = found, .count = COUNT_OF(found)};
    ck_assert_str_eq(folded(),
                     "out-of-range-read out-of-range-read<out-of-range-write out-of-range-write");
}
END_TEST

START_TEST(the_leaks_of_one_run_are_told_as_one)
{
    add_in_new_check(ONE, "leaked-object", 4, false);
    add(ONE, "leaked-object", 5, false);
    add(ONE, "leaked-memory", 6, false);
    add(TWO, "leaked-object", 7, false);
    finding leak = {.id = "leaked-object"};
    runs[0].findings = (finding_list){.items = &leak, .count = 1};
    ck_assert_str_eq(folded(), "leaked-object leaked-memory leaked-object");
    ck_assert_str_eq(verdicts.items[0].drafts.items[0].told.message, " Also, on line 5: ");
    runs[1] = (case_run){.data = &data[0], .ending = RUN_EXITED};
    ck_assert_str_eq(folded(), "leaked-object leaked-memory<leaked-object leaked-object");
}
END_TEST

START_TEST(a_cost_explains_no_wrong_value)
{
    add_in_new_check(A, "narrow-accesses", 6, false);
    add_in_new_check(ONE, "wrong-values", 0, true);
    ck_assert_str_eq(folded(), "narrow-accesses wrong-values");
}
END_TEST

static const char *random_id(void)
{
    const char *id = catalogue[random_below(catalogue_size)].id;
    return id ? id : "of-the-lab";
}

// Few ids in a round make repeats and circles likely.
static void add_random_checks(void)
{
    const char *const ids[] = {random_id(),         random_id(),    random_id(), "unset-value",
                               "out-of-range-read", "wrong-values", "of-the-lab"};
    for (size_t checks = 1 + random_below(5); checks > 0; checks--) {
        add_check();
        for (size_t count = 1 + random_below(3); count > 0; count--) {
            add(random_below(SUBJECTS), ids[random_below(COUNT_OF(ids))], (unsigned)random_below(3),
                random_below(2) == 0);
            draft_list drafts = verdicts.items[verdicts.count - 1].drafts;
            if (random_below(4) == 0)
                drafts.items[drafts.count - 1].known_cause = ids[random_below(COUNT_OF(ids))];
        }
    }
}

START_TEST(every_consequence_names_another_id_that_is_shown_as_a_root)
{
    size_t consequences = 0;
    for (int round = 0; round < 2000; round++) {
        start();
        add_random_checks();
        fold_diagnoses(p, verdicts);
        text_list roots = {0};
        LIST_EACH(const verdict, v, verdicts)
            LIST_EACH(const open_diagnosis, d, v->drafts)
                if (!d->told.follows_from)
                    text_list_add(p, &roots, d->told.id);
        ck_assert_uint_gt(roots.count, 0);
        LIST_EACH(const verdict, v, verdicts) {
            ck_assert(v->drafts.count > 0 || v->result.reason);
            LIST_EACH(const open_diagnosis, d, v->drafts) {
                const char *cause = d->told.follows_from;
                ck_assert(!cause ||
                          (text_list_has(roots, cause) && !text_equal(cause, d->told.id)));
                consequences += cause != NULL;
            }
        }
    }
    ck_assert_uint_gt(consequences, 1000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/fold");
    TCase *tests = fixture_case(suite);
    tcase_add_checked_fixture(tests, start, NULL);
    tcase_add_test(tests, a_kernel_on_the_same_functions_follows_the_first);
    tcase_add_test(tests, a_fault_in_a_kernels_own_lines_explains_no_other_kernel);
    tcase_add_test(tests, wrong_values_explain_the_next_kernels_faults);
    tcase_add_test(tests, one_mistake_in_two_tasks_is_told_once);
    tcase_add_test(tests, a_dropped_local_size_explains_the_tasks_that_share_its_launch);
    tcase_add_test(tests, an_early_use_explains_only_a_memory_error_without_a_line);
    tcase_add_test(tests, the_accesses_of_one_stray_work_item_are_one_mistake);
    tcase_add_test(tests, the_leaks_of_one_run_are_told_as_one);
    tcase_add_test(tests, a_cost_explains_no_wrong_value);
    tcase_add_test(tests, every_consequence_names_another_id_that_is_shown_as_a_root);
    return suite;
}
