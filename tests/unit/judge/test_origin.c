// Whether an answer comes from the kernels, on evidence that is made by hand.
#include "base/fixture.h"
#include "judge/judge.h"
#include "run/steps.h"

enum { COUNT = 400 };

static int in[COUNT], out[COUNT], other[COUNT], zeros[COUNT];
static evidence e;
static const char *message;

static ocl_array array_of(int *values, size_t count)
{
    return (ocl_array){OCL_INT, 1, {count}, count, values};
}

static bytes first(const int *values, size_t count)
{
    return (bytes){(const char *)values, count * sizeof *values};
}

static const lab *lab_with(const char *keys)
{
    const char *text = file_read_text(p, "tests/unit/judge/fixtures/lab.ini", MIB, &f);
    const char *rest = text_after(text, "[task run]\n");
    ini_file ini = {0};
    text = text_format(p, "%.*s%s\n%s", (int)(rest - text), text, keys, rest);
    ck_assert(ini_file_parse(p, "lab.ini", text, &ini, &f));
    return lab_from_ini(p, "07-twice", &ini, &f);
}

static case_run *add_run(case_run r, int *output, bytes intake)
{
    r.data = e.cases.items;
    r.simulated = r.monitor_finished = r.simulator_watched = true;
    r.ending = RUN_EXITED;
    r.errors = "";
    r.intake = intake;
    r.outputs = pool_alloc(p, sizeof *r.outputs);
    r.outputs->values = array_of(output, r.data->answers.items->values.count);
    LIST_APPEND(p, e.runs, r);
    return &e.runs.items[e.runs.count - 1];
}

static void add_launch(const char *kernel)
{
    LIST_APPEND(p, e.runs.items->launches, ((launch){.kernel = kernel, .dimensions = 1}));
}

// One right run, with an answer of `answers` elements.
static void start(const char *keys, size_t answers, bytes intake)
{
    for (size_t i = 0; i < COUNT; i++) {
        in[i] = 1000 + 7 * (int)i;
        out[i] = -in[i];
        other[i] = in[i] + 1000000;
    }
    e = (evidence){.lab = lab_with(keys),
                   .conditions = {.device = "device", .platform = "platform"},
                   .host_file = {.name = "host.c", .text = ""},
                   .kernel_file = {.name = "kernel.cl", .text = ""}};
    ck_assert_msg(e.lab, "%s", f.message);
    const lab_suite *task = lab_find_suite(e.lab, false, "run");
    case_data data = {.suite = task, .spec = task->cases.items, .size = COUNT};
    LIST_APPEND(p, data.inputs, ((case_input){.name = "x", .values = array_of(in, COUNT)}));
    LIST_APPEND(p, data.answers, ((case_answer){.name = "y", .values = array_of(out, answers)}));
    LIST_APPEND(p, e.cases, data);
    add_run((case_run){0}, out, intake);
}

static const char *verdict(void)
{
    const result *r = judge_evidence(p, &e, &(replay_options){0});
    LIST_EACH(const check_result, check, r->checks) {
        if (!text_equal(check->name, "program-output"))
            continue;
        message = check->diagnoses.count > 0 ? check->diagnoses.items->message : "";
        return check->status == STATUS_PASS ? "pass" : check->diagnoses.items->id;
    }
    return "no such check";
}

static const struct {
    const char *keys;
    size_t answers, read;
    const char *verdict;
} shares[] = {
    {"reads = x", 1, COUNT, "pass"},
    {"reads = x", 1, 256, "pass"}, // the rest is less than a group
    {"reads = x", 1, COUNT / 2, "answer-from-host"},
    {"reads = x\nhost-tail = 200", 1, COUNT / 2, "pass"},
    {"reads = none", 1, 0, "pass"},
    {"", 1, COUNT / 2, "pass"},
    {"", 1, 20, "answer-from-host"},
    {"", 20, 20, "pass"}, // a crop
};

START_TEST(the_kernels_must_read_enough_of_the_input)
{
    start(shares[_i].keys, shares[_i].answers, first(in, shares[_i].read));
    ck_assert_str_eq(verdict(), shares[_i].verdict);
    if (!text_equal(shares[_i].verdict, "pass"))
        assert_has(message, text_format(p, "at most %zu of the 400", shares[_i].read));
}
END_TEST

START_TEST(input_in_another_order_or_form_counts_as_read)
{
    start("reads = x", 1, first(other, COUNT));
    ck_assert_str_eq(verdict(), "pass");
    for (size_t i = 0; i < COUNT; i++)
        other[i] = in[i * 3 % COUNT];
    ck_assert_uint_eq(intake_elements_of(e.runs.items, &e.cases.items->inputs.items->values),
                      COUNT);
}
END_TEST

START_TEST(padding_is_no_input_and_a_lost_record_proves_nothing)
{
    start("reads = x", 1, first(zeros, COUNT));
    ck_assert_str_eq(verdict(), "answer-from-host");
    e.runs.items->intake = (bytes){0};
    ck_assert_str_eq(verdict(), "pass");
}
END_TEST

START_TEST(an_output_may_be_sent_to_the_device_only_if_it_came_from_there)
{
    start("", COUNT, first(out, COUNT));
    const run_list planned = plan_wipes(p, &e);
    ck_assert_uint_eq(planned.count, 1);
    case_run *wiped = add_run(*planned.items, zeros, first(zeros, COUNT));
    ck_assert_str_eq(verdict(), "pass");
    wiped->intake = first(out, COUNT);
    ck_assert_str_eq(verdict(), "answer-from-host");
    ck_assert_uint_eq(plan_wipes(p, &e).count, 0);
}
END_TEST

START_TEST(a_launch_for_show_is_found_out)
{
    start("", 1, first(in, COUNT));
    add_launch("twice");
    ck_assert_uint_eq(plan_wipes(p, &e).count, 0);
    add_launch("twice");
    case_run *wiped = add_run(*plan_wipes(p, &e).items, zeros, (bytes){0});
    ck_assert_str_eq(verdict(), "pass");
    wiped->outputs->values.data = out;
    ck_assert_str_eq(verdict(), "answer-from-host");
}
END_TEST

START_TEST(a_required_kernel_must_be_launched_and_matter)
{
    start("requires = twice", 1, (bytes){0});
    add_launch("own");
    ck_assert_str_eq(verdict(), "kernel-not-used");
    assert_has(message, "never launches");
    add_launch("twice");
    case_run *wiped = add_run(*plan_wipes(p, &e).items, out, (bytes){0});
    ck_assert_str_eq(wiped->wipe.kernel, "twice");
    ck_assert_str_eq(verdict(), "kernel-not-used");
    assert_has(message, "to zero");
    add_run(*wiped, zeros, (bytes){0});
    ck_assert_str_eq(verdict(), "pass");
}
END_TEST

START_TEST(a_task_can_require_only_a_kernel_that_the_lab_has)
{
    ck_assert_ptr_null(lab_with("requires = twice thrice"));
    assert_has(f.message, "there is no [kernel thrice]");
    ck_assert_ptr_null(lab_with("launches = no\nreads = x"));
    assert_has(f.message, "launches nothing");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/origin");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, the_kernels_must_read_enough_of_the_input, shares);
    tcase_add_test(tests, input_in_another_order_or_form_counts_as_read);
    tcase_add_test(tests, padding_is_no_input_and_a_lost_record_proves_nothing);
    tcase_add_test(tests, an_output_may_be_sent_to_the_device_only_if_it_came_from_there);
    tcase_add_test(tests, a_launch_for_show_is_found_out);
    tcase_add_test(tests, a_required_kernel_must_be_launched_and_matter);
    tcase_add_test(tests, a_task_can_require_only_a_kernel_that_the_lab_has);
    return suite;
}
