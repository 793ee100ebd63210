// An event is read, or else the run says that one was not.
#include "base/fixture.h"
#include "lab.h"
#include "run/events.h"

_Static_assert((int)HOST_POISON == LAB_UNWRITTEN_BYTE, "the labs cannot include base/event.h");

#define WATCHING "{\"event\":\"watching\"}\n"
#define LEAK "{\"event\":\"finding\",\"id\":\"leaked-object\",\"message\":\"m\",\"frames\":[]}\n"
#define LAUNCH "{\"event\":\"launch\",\"kernel\":\"k\",\"global\":[9],\"status\":0}\n"
#define COUNTS "{\"event\":\"counts\",\"findings\":1,\"counts\":{\"launches\":1}}\n"

static const char whole[] = WATCHING LAUNCH LEAK COUNTS;

static case_run after(run_ending ending, const char *events)
{
    case_run r = {.ending = ending};
    run_read_events(p, events, &r);
    return r;
}

START_TEST(a_record_is_whole_only_with_all_that_it_counts)
{
    case_run r = after(RUN_EXITED, whole);
    ck_assert(r.simulator_watched && r.monitor_finished && !r.events_unreadable);
    ck_assert(!after(RUN_EXITED, LAUNCH LEAK COUNTS).simulator_watched);
    ck_assert(!after(RUN_EXITED, WATCHING LEAK COUNTS).monitor_finished);
    ck_assert(!after(RUN_EXITED, WATCHING LAUNCH COUNTS).monitor_finished);
}
END_TEST

static const char *const unreadable[] = {
    "not JSON",
    "[1]",
    "{}",
    "{\"event\":\"fnding\"}",
    "{\"event\":\"first-call\"}",
    "{\"event\":\"finding\",\"id\":7,\"message\":\"m\"}",
    "{\"event\":\"finding\",\"id\":\"a\",\"message\":\"caf\xe9\"}",
    "{\"event\":\"launch\",\"global\":[]}",
    "{\"event\":\"counts\"}",
    "{\"event\":\"transfer\",\"bytes\":18446744073709551615}",
};

START_TEST(an_unreadable_line_marks_the_run_and_hides_no_other)
{
    case_run r = after(RUN_SIGNALED, text_format(p, "%s\n%s", unreadable[_i], whole));
    ck_assert(r.events_unreadable && run_find(&r, "leaked-object"));
}
END_TEST

START_TEST(only_a_run_that_was_stopped_may_end_in_mid_line)
{
    for (size_t length = 1; length < strlen(COUNTS) - 1; length++) {
        const char *cut = text_format(p, LEAK "%.*s", (int)length, COUNTS);
        case_run stopped = after(RUN_CPU_LIMIT, cut);
        ck_assert(!stopped.events_unreadable && stopped.findings.count == 1);
        ck_assert(after(RUN_EXITED, cut).events_unreadable);
    }
}
END_TEST

START_TEST(a_flood_cannot_push_a_finding_out_unnoticed)
{
    text_list lines = {0};
    for (size_t i = 0; i < 5000; i++)
        text_list_add(p, &lines, WATCHING);
    text_list_add(p, &lines, LEAK);
    ck_assert(after(RUN_EXITED, text_join(p, lines, "")).events_unreadable);
}
END_TEST

START_TEST(a_path_keeps_every_byte)
{
    for (size_t round = 0; round < 100; round++) {
        const char *path = random_text(NULL, 40);
        const char *escaped = "";
        for (const unsigned char *c = (const unsigned char *)path; *c; c++)
            escaped = text_format(p, "%s\\u%s%02x", escaped, *c < 0x80 ? "00" : "ef", *c);
        case_run r = after(RUN_EXITED,
                           replaced(LEAK, "[]", text_format(p, "[{\"module\":\"%s\"}]", escaped)));
        ck_assert_str_eq(r.findings.items[0].place.stack.items[0].module, path);
    }
}
END_TEST

static const char *as_line(const probe_event *e)
{
    const char *path = path_join(p, scratch, "events.jsonl");
    fault unread = {0};
    bytes line = {0};
    remove(path);
    ck_assert(event_append(path, e) && file_read(p, path, MIB, &line, &unread));
    ck_assert_ptr_eq(strchr(line.data, '\n'), line.data + line.size - 1);
    return line.data;
}

static probe_event random_event(event_kind kind)
{
    probe_event e = {.kind = kind,
                     .line = (unsigned)random_below(99),
                     .other_line = (unsigned)random_below(99),
                     .has_frames = random_below(2),
                     .dimensions = 1 + random_below(3),
                     .has_local = random_below(2),
                     .limit = random_below(99),
                     .asked_limit = random_below(2),
                     .status = -(int64_t)random_below(3),
                     .offset = random_below(99),
                     .bytes = SIZE_MAX,
                     .buffer_bytes = random_below(99),
                     .findings = random_below(99),
                     .process = (int64_t)random_below(99)};
#define RANDOM_TEXT(member) e.member = random_text(NULL, 20);
    EVENT_TEXTS(RANDOM_TEXT)
    e.message = random_text(NULL, 5000); // often too long for the writer's usual room
    for (size_t i = 0; i < e.dimensions; i++) {
        e.global[i] = random_below(99);
        e.local[i] = random_below(99);
        LIST_APPEND(p, e.frames, ((stack_frame){random_text(NULL, 20), random_below(99)}));
        LIST_APPEND(p, e.counts, ((measurement){text_format(p, "m%zu", i), random_below(99)}));
    }
    e.totals = e.counts;
    LIST_APPEND(p, e.lines, ((line_measurements){e.line, e.counts}));
    return e;
}

START_TEST(every_kind_is_read_as_it_was_written)
{
    for (size_t round = 0; round < 4 * EVENT_KIND_COUNT; round++) {
        const probe_event written = random_event(round % EVENT_KIND_COUNT);
        const char *line = as_line(&written);
        probe_event read;
        ck_assert(event_read(p, line, strlen(line), &read));
        ck_assert(read.kind == written.kind && text_equal(read.message, written.message));
        ck_assert(text_equal(as_line(&read), line));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run/events");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_record_is_whole_only_with_all_that_it_counts);
    add_table_test(tests, an_unreadable_line_marks_the_run_and_hides_no_other, unreadable);
    tcase_add_test(tests, only_a_run_that_was_stopped_may_end_in_mid_line);
    tcase_add_test(tests, a_flood_cannot_push_a_finding_out_unnoticed);
    tcase_add_test(tests, a_path_keeps_every_byte);
    tcase_add_test(tests, every_kind_is_read_as_it_was_written);
    return suite;
}
