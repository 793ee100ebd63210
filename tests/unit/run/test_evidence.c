// The readers of what comes out of the sandbox: events, sanitizers' reports and compilers' logs.
#include <unistd.h>

#include "base/fixture.h"
#include "run/events.h"
#include "run/steps.h"

static const char events[] =
    "{\"event\":\"finding\",\"id\":\"race-in-group\",\"message\":\"a\\u001bb\","
    "\"kernel\":\"sum\",\"line\":9,\"other_line\":4}\n"
    "not JSON\n[1]\n{\"event\":\"finding\",\"id\":7}\n{\"event\":\"launch\",\"global\":[]}\n"
    "{\"event\":\"call-failed\",\"id\":\"empty-launch\",\"message\":\"m\","
    "\"frames\":[{\"module\":\"/program\",\"offset\":4660}]}\n"
    "{\"event\":\"launch\",\"kernel\":\"sum\",\"global\":[64,4],\"local\":[8,2],\"status\":0}\n"
    "{\"event\":\"launch\",\"kernel\":\"sum\",\"global\":[9],\"local\":null,\"status\":-54}\n"
    "{\"event\":\"transfer\",\"direction\":\"read\",\"bytes\":40}\n"
    "{\"event\":\"counts\",\"counts\":{\"launches\":2,\"bytes-read\":-1}}\n"
    "{\"event\":\"finding\",\"id\":\"cut";

static const char overflow[] =
    "=================================================================\n"
    "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x604000000038 at pc 0x55d1\n"
    "WRITE of size 4 at 0x604000000038 thread T0\n"
    "    #0 0x55d1c1a011d6  (/job/program+0x11d6)\n"
    "    #1 0x7f3a5e245249  (/lib/x86_64-linux-gnu/libc.so.6+0x27249)\n\n"
    "0x604000000038 is located 0 bytes to the right of 40-byte region "
    "[0x604000000010,0x604000000038)\n"
    "allocated by thread T0 here:\n"
    "    #0 0x7f3a5e4b89cf  (/lib/x86_64-linux-gnu/libasan.so.8+0xb89cf)\n";

static const char undefined[] =
    "hello\nhost.c:12:5: runtime error: signed integer overflow: 2147483647 + 1 cannot be "
    "represented in type 'int'\n";

static const char gcc_log[] = "host.c: In function 'twice':\n"
                              "host.c:3:9: warning: unused variable 'a' [-Wunused-variable]\n"
                              "    3 |     int a;\n"
                              "host.c:3:9: warning: unused variable 'a' [-Wunused-variable]\n"
                              "/kit/ocl.h:8:1: warning: not the student's\n"
                              "host.c:7:5: error: 'b' undeclared (first use in this function)\n"
                              "    7 |     b = 1;\n"
                              "host.c:9:1: error: expected ';' before '}' token\n";

START_TEST(reads_the_events_among_garbage)
{
    case_run r = {0};
    run_read_events(p, events, &r);
    ck_assert(r.findings.count == 1 && r.failed_calls.count == 1 && r.launches.count == 2);
    const finding *race = run_find(&r, "race-in-group");
    ck_assert_str_eq(race->message, "a?b");
    ck_assert_str_eq(race->place.file, "kernel.cl");
    ck_assert(race->place.line == 9 && race->other_line == 4);
    ck_assert_uint_eq(r.failed_calls.items[0].place.stack.items[0].offset, 4660);
    const launch *l = r.launches.items;
    ck_assert(launch_items(l) == 256 && launch_group_size(l) == 16 && !l->refused);
    ck_assert(launch_group_size(l + 1) == 0 && l[1].refused);
    ck_assert(r.transfers.items[0].to_host && r.transfers.items[0].bytes == 40);
    ck_assert(run_measurement(&r, "launches") == 2 && run_measurement(&r, "bytes-read") == 0);
}
END_TEST

static finding report_of(const char *errors)
{
    case_run r = {0};
    run_read_sanitizer_report(p, errors, &r);
    return r.findings.count == 1 ? r.findings.items[0] : (finding){0};
}

START_TEST(reads_address_sanitizer_reports)
{
    finding found = report_of(overflow);
    ck_assert_str_eq(found.id, "host-out-of-range");
    assert_has(found.message,
               "writes 4 bytes outside an array on the heap. The array has 40 bytes");
    ck_assert(found.place.stack.count == 2 && found.place.stack.items[0].offset == 0x11d6);
    const char *const kinds[][2] = {{"heap-use-after-free", "host-use-after-free"},
                                    {"attempting double-free", "host-use-after-free"},
                                    {"stack-buffer-overflow", "host-out-of-range"},
                                    {"stack-overflow", "crash"},
                                    {"SEGV", "crash"},
                                    {"memcpy-param-overlap", "host-memory-error"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ck_assert_str_eq(report_of(replaced(overflow, "heap-buffer-overflow", kinds[i][0])).id,
                         kinds[i][1]);
    ck_assert_ptr_null(report_of("ERROR: my own message\n").id);
}
END_TEST

START_TEST(reads_undefined_behaviour_reports)
{
    finding found = report_of(undefined);
    ck_assert_str_eq(found.id, "host-undefined-behaviour");
    assert_has(found.message, "signed integer overflow");
    ck_assert(text_equal(found.place.file, "host.c") && found.place.line == 12);
    ck_assert_str_eq(report_of("host.c:1:1: runtime error: load of null pointer").id, "crash");
}
END_TEST

static build log_of(const char *log, const char *file)
{
    build b = {0};
    build_read_log(p, log, file, &b);
    return b;
}

START_TEST(reads_the_host_compiler_and_linker)
{
    build b = log_of(gcc_log, "host.c");
    ck_assert(b.line == 7 && text_starts(b.problem, "'b' undeclared"));
    ck_assert(b.warnings.count == 1 && b.warnings.items[0].line == 3);
    assert_has(b.log, "b = 1;");
    assert_lacks(b.log, "unused");
    b = log_of("/usr/bin/ld: /kit/main.o: in function `run':\n"
               "/job/main.c:6: undefined reference to `twice'\n"
               "collect2: error: ld returned 1 exit status\n",
               "host.c");
    ck_assert_str_eq(b.problem, "undefined reference to `twice'");
}
END_TEST

START_TEST(reads_both_kernel_compilers)
{
    const char *const logs[] = {
        "input.cl:4:18: error: use of undeclared identifier 'j'\n",
        "error: /cache/tempfile_Ab12Cd.cl:4:18: use of undeclared identifier 'j'\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        build b = log_of(logs[i], "kernel.cl");
        ck_assert_uint_eq(b.line, 4);
        ck_assert_uint_eq(b.column, 18);
        ck_assert_str_eq(b.log, "kernel.cl:4:18: error: use of undeclared identifier 'j'");
    }
}
END_TEST

static void assert_printable(const char *text)
{
    ck_assert(!text || !strpbrk(text, "\033\r\a\xff"));
}

START_TEST(garbage_gives_only_printable_text)
{
    const char *const samples[] = {events, overflow, undefined, gcc_log};
    for (size_t i = 0; i < 2000; i++) {
        const char *text = i % 5 < 4 ? corrupted(samples[i % 5]) : random_text(NULL, 200);
        case_run r = {0};
        run_read_events(p, text, &r);
        run_read_sanitizer_report(p, text, &r);
        for (size_t n = 0; n < r.findings.count; n++) {
            assert_printable(r.findings.items[n].message);
            assert_printable(r.findings.items[n].place.file);
        }
        build b = log_of(text, i % 2 ? "host.c" : "kernel.cl");
        assert_printable(b.log);
        assert_printable(b.problem);
    }
}
END_TEST

START_TEST(a_run_cannot_link_to_a_file_outside)
{
    const lab_suite task = {0};
    case_data data = {.suite = &task};
    case_run r = {.data = &data};
    put_file("job/run/ending.txt", BYTES("exit 3\n"));
    ck_assert_int_eq(symlink(put_file("secret", BYTES("secret")), in_scratch("job/run/stderr.txt")),
                     0);
    ck_assert(run_read(p, in_scratch("job"), "run", &r));
    ck_assert(r.ending == RUN_EXITED && r.code == 3);
    ck_assert_str_eq(r.errors, "");
    put_file("job/run/ending.txt", BYTES("nonsense"));
    ck_assert(!run_read(p, in_scratch("job"), "run", &r));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run/evidence");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, reads_the_events_among_garbage);
    tcase_add_test(tests, reads_address_sanitizer_reports);
    tcase_add_test(tests, reads_undefined_behaviour_reports);
    tcase_add_test(tests, reads_the_host_compiler_and_linker);
    tcase_add_test(tests, reads_both_kernel_compilers);
    tcase_add_test(tests, garbage_gives_only_printable_text);
    tcase_add_test(tests, a_run_cannot_link_to_a_file_outside);
    return suite;
}
