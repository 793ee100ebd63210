// From a source to each student's answer: layouts, messes, doubts and limits.
#include <sys/stat.h>
#include <unistd.h>

#include "class/download/upload.h"
#include "class/source.h"

#define UUID "0f8fad5b-d9cb-469f-a165-70867728950e"
#define ATTEMPT "_attempt_2026-03-02-21-14-05"
#define GROUP                                                                                      \
    "submission_7:\n  :submitters:\n  - :name: Á\n    :sid: 007\n    :email: a@example.edu\n"     \
    "  - :name: B\n    :sid:\n  :created_at: &1 2026-03-02 21:14:05.120 -08:00\n...\n"

// The source, what is taken from it, and something that must be said.
static const char *const sources[][3] = {
    {"a/k.cl=A|b/x/y/K.CL=B|c/r.pdf=|n.txt=", "a=A|b=B|c=-", "handed in: r.pdf"},
    {"top/in/a/k.cl=A|top/in/b/k.cl=B|n.txt=", "a=A|b=B", "n.txt is outside top/"},
    {"a/src/k.cl=A|a/doc/r.pdf=", "a=A", "k.cl was taken from src/k.cl"},
    {"a/.git/k.cl=X|.b/k.cl=B|__MACOSX/a/._k.cl=X", "a=-", ".b is hidden"},
    {"学生/k.cl=A|b/k.cl=B", "b=B|学生=A", ""},
    {"a/k.cl=A\n|a/k (1).cl=A\r\n", "a=A\n", ""},
    {"a/k.cl=starter|a/k (1).cl=A", "a=A", "k.cl is the untouched starter"},
    {"a/k.cl=A|a/k (1).cl=B", "a=- review: k.cl and k (1).cl differ, and each could be k.cl", ""},
    {"a/k.cl=A|a/k-1.cl=B", "a=- review: k.cl and k-1.cl differ, and each could be k.cl", ""},
    {"a/labs/04-grid/k.cl=starter|a/solutions/04-grid/k.cl=X|a/tests/k.cl=X", "a=starter",
     "tests/k.cl is outside"},
    {"a/labs/04-grid/k.cl=starter|a/lab4-final/k.cl=A", "a=A", ""},
    {"a/labs/04-grid/.starter/k.cl=starter|a/labs/03-sum/k.cl=X|a/build/k.cl=X", "a=-",
     "handed in"},
    {"a/labs/04-grid/.starter/k.cl=A|a/labs/04-grid/k.cl=starter",
     "a=starter review: k.cl is the untouched starter, and the answer may be in "
     "labs/04-grid/.starter/k.cl",
     ""},
    {"a/labs/04-grid/.starter/k.cl=X|a/labs/04-grid/k.cl=A", "a=A", ""},
    {"a/labs/03-sum/.starter/k.cl=X|a/labs/04-grid/k.cl=starter", "a=starter", ""},
    {"a/labs/07-grid/k.cl=A",
     "a=- review: k.cl is missing, and the answer may be in labs/07-grid/k.cl", ""},
    {"a/labs/04-grid/k.cl=starter|a/solutions/07-grid/k.cl=X", "a=starter", ""},
    {"a/labs/04-grid/k.cl=starter|a/k.cl=A", "a=A", ""},
    {"a/labs/04-grid/k.cl=A|a/k.cl=X", "a=A", "k.cl is outside the lab's folder"},
    {"a/Lab 3/k.cl=X|a/lab4/k.cl=A", "a=A", ""},
    {"a/lab3/k.cl=A", "a=A", ""},
    {"a/solutions/k.cl=A",
     "a=- review: the only k.cl is solutions/k.cl, which may not be their answer to this lab", ""},
    {"a/w.zip=junk|b/k.cl=B",
     "a=- review: w.zip is damaged, or is not a zip, tar or 7z archive|b=B", ""},

    {"t/a_LATE_1_10_k.cl=X|t/a_LATE_1_11_k-1.cl=A", "1=A", "1;a;;;late;k.cl is an earlier upload"},
    {"a_1_9_k (1).cl=X|a_1_10_k.cl=A|stray/k.cl=X|b_2_text.html=", "1=A|2=-", "stray is not named"},
    {"a_1_10_k-7.cl=X|a_1_10_k-" UUID ".cl=A|anon_x9_11_k.cl=B", "1=A|x9=B", "cannot be exported"},
    {"team_3_5101_880042_k.cl=A|team_4_LATE_5102_880050_k.cl=B", "5101=A|5102=B", "5101;team_3;"},
    {"team_2026_5101_880042_k.cl=A|team_2026_5101_880043_r.o=", "5101=A", "5101;team_2026;"},
    {"team_2026_5101_880042_k.cl=A|b_5102_880050_20260302_r.o=|b_5102_880051_k.cl=B",
     "5101=A|5102=B", ""},
    {"g_9_5101_880042_k.cl=A|g_100_5102_880043_k.cl=B", "5101=A|5102=B", "5102;g_100;"},
    {"a_5101_880042_b_LATE_5102_880099_k.cl=X|b_5102_880043_k.cl=B",
     "5101=X review: the id in a_5101_880042_b_LATE_5102_880099_k.cl could be 5101 or 5102|5102=B",
     ""},
    {"g_3_1_5101_880042_k.cl=A|g_3_2_5102_880043_k.cl=B", "5101=A|5102=B", "5102;g_3_2;"},
    {"g_2026_5101_880042_r.o=",
     "2026=- review: the id in g_2026_5101_880042_r.o could be 2026 or 5101", ""},
    {"A B_1_assignsubmission_file/k.cl=A|A B_1_assignsubmission_onlinetext/t.html=|"
     "C_2_assignsubmission_file_k.cl=C",
     "1=A|2=C", "1;A B;"},
    {"L_4_a_x" ATTEMPT "_k.cl=A|L_4_a_x" ATTEMPT ".txt=Name: A (B) C (a_x)\r\n|"
     "L_4_b_x" ATTEMPT "_k.cl=B",
     "a_x=A|b_x=B", "a_x;A (B) C;;2026-03-02T21:14:05;"},
    {"L_a_x" ATTEMPT "_k.cl=A|L_b_x" ATTEMPT "_k.cl=B", "a_x=A|b_x=B", ""},
    {"L_a" ATTEMPT "_k.cl=X|L_a_attempt_2026-03-03-00-00-00.txt=",
     "a=- review: this attempt has no file, and its .txt may hold work that was typed in|a=X", ""},
    {"e/submission_7/k.cl=A|e/submission_metadata.yml=" GROUP, "7-2=A|a@example.edu=A",
     "Á;007,a@example.edu,7;2026-03-02T21:14:05-08:00;;handed in by a group of 2;\n7-2;B;;2026"},
    {"submission_7/k.cl=A", "7=A", "submission_metadata.yml is missing"},
    {"submission_8/k.cl=A|submission_metadata.yml=" GROUP, "8=A", "(Á) is in the metadata but"},
    {"submission_6/k.cl=B|submission_7/k.cl=A|submission_metadata.yml=submission_6: [}\n" GROUP,
     "6=B|7-2=A|a@example.edu=A", "submission_6 is not YAML"},
};

START_TEST(a_source_reads_the_same_zipped_and_unpacked)
{
    member_list members = members_of(sources[_i][0]);
    for (size_t i = 0; i < members.count; i++)
        put_file(path_join(p, "in", members.items[i].path), members.items[i].contents);
    const char *paths[] = {in_scratch("in"), put_file("d.zip", packed(".zip", "", members))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *got = taken(paths[i]);
        ck_assert_str_eq(got, sources[_i][1]);
        assert_has(said(), sources[_i][2]);
    }
}

#define RECORD(number, submitters) "submission_" number ":\n  :submitters:\n" submitters
#define ANA "  - :sid: S1\n    :email: Ana@example.edu\n"
#define BEN "  - :sid: S2\n"

// Each source lists a later attempt before an earlier one.
static const char *const histories[][2] = {
    {"L_a_attempt_2026-03-03-00-00-00_k.cl=B|L_b" ATTEMPT "_k.cl=C|L_a" ATTEMPT "_k.cl=A",
     "b#2026-03-02T21:14:05@2026-03-02T21:14:05=C|a#2026-03-02T21:14:05@2026-03-02T21:14:05=A|"
     "a#2026-03-03T00:00:00@2026-03-03T00:00:00=B"},
    {"submission_10/k.cl=B|submission_11/k.cl=C|submission_9/"
     "k.cl=A|submission_metadata.yml=" RECORD("10", BEN ANA) RECORD("11", BEN) RECORD("9", ANA),
     "ana@example.edu#9@00000000000000000009=A|S2#10@00000000000000000010=B|"
     "ana@example.edu#10@00000000000000000010=B|S2#11@00000000000000000011=C"},
    {"a_1_100_k-1.cl=B|a_1_99_k.cl=A", "1#100@00000000000000000100=B"},
    {"A_1_assignsubmission_file/k.cl=A", "1#@=A"},
    {"a/k.cl=A", "a#@=A"},
};

START_TEST(attempts_come_oldest_first)
{
    taken(put_file("d.zip", packed(".zip", "", members_of(histories[_i][0]))));
    ck_assert_str_eq(text_join(p, attempts, "|"), histories[_i][1]);
}

static const char *one_student(const char *name, bytes contents)
{
    put_file(path_join(p, "in/a", name), contents);
    return taken(in_scratch("in"));
}

static const char *const archives[] = {"w.zip",     "w.tar",    "w.tar.gz",
                                       "w.tar.bz2", "w.tar.xz", "w.7z"};

START_TEST(every_archive_is_read_and_a_cut_one_is_noticed)
{
    bytes whole = packed(archives[_i], "", members_of("x/k.cl=A|r.txt=text"));
    ck_assert_str_eq(one_student(archives[_i], whole), "a=A");
    whole.size = text_ends(archives[_i], ".tar") ? 1024 : whole.size / 2;
    assert_has(one_student(archives[_i], whole), "is damaged");
}

START_TEST(names_in_a_zip_from_windows)
{
    bytes zip = packed(".zip", "", members_of("M\x81ller\\k.cl=A|b\\k.cl=B"));
    ck_assert_str_eq(taken(put_file("d.zip", zip)), "Müller=A|b=B");
}

START_TEST(a_large_style_zip_is_read)
{
    ck_assert_str_eq(one_student("w.zip", packed(".zip", "zip64", members_of("k.cl=A"))), "a=A");
}

START_TEST(a_cut_download_does_not_pass_for_a_zip_inside_it)
{
    bytes inner = packed(".zip", "", members_of("x/k.cl=A|y/k.cl=B"));
    bytes outer = packed(".zip", "compression=store", one_member("a.zip", inner));
    outer.size -= 30;
    assert_has(taken(put_file("d.zip", outer)), "d.zip is damaged or cut short");
}

START_TEST(a_changed_byte_is_noticed)
{
    bytes zip = packed(".zip", "compression=store", members_of("k.cl=answer"));
    *(char *)memmem(zip.data, zip.size, "answer", 6) = 'A';
    ck_assert_str_eq(one_student("w.zip", zip), "a=- review: w.zip/k.cl is damaged or cut short");
}

START_TEST(links_and_paths_that_leave_are_not_followed)
{
    member members[] = {{"a/k.cl", BYTES("../b/k.cl"), "s"},
                        {"b/k.cl", BYTES("B"), NULL},
                        {"c/k.cl", BYTES("b/k.cl"), "h"},
                        {"c/../a/k.cl", BYTES("X"), NULL},
                        {"/d/k.cl", BYTES("X"), NULL}};
    bytes tar = packed(".tar", "", (member_list){members, COUNT_OF(members)});
    ck_assert_str_eq(taken(put_file("d.tar", tar)),
                     "a=- review: k.cl is a symbolic link, and links are not followed|b=B|"
                     "c=- review: k.cl is a hard link, and links are not followed");
    assert_has(said(), "/d/k.cl leaves its folder");
    ck_assert_str_eq(one_student("w.zip", packed(".zip", "", members_of("../k.cl=X"))),
                     "a=- review: k.cl is missing, and the answer may be in ../k.cl");
    assert_has(said(), "../k.cl in w.zip leaves its folder");
    put_file("elsewhere/k.cl", BYTES("X"));
    ck_assert_int_eq(symlink(in_scratch("elsewhere"), in_scratch("in/a/link")), 0);
    ck_assert_str_eq(taken(in_scratch("in")),
                     "a=- review: k.cl is missing, and the answer may be in ../k.cl, link");
}

START_TEST(an_unreadable_folder_is_for_review)
{
    put_file("in/a/k.cl", BYTES("A"));
    put_file("in/b/k.cl", BYTES("B"));
    bool root = geteuid() == 0;
    ck_assert(chmod(scratch, 0755) == 0 && chmod(in_scratch("in/a"), 0) == 0);
    ck_assert(!root || seteuid(65534) == 0);
    const char *got = taken(in_scratch("in"));
    ck_assert((!root || seteuid(0) == 0) && chmod(in_scratch("in/a"), 0700) == 0);
    assert_has(got, "a=- review: cannot open the folder");
    assert_has(got, "|b=B");
}

static bytes letters(size_t size)
{
    return (bytes){memset(pool_alloc(p, size + 1), 'x', size), size};
}

static member_list many(const char *before, size_t count, const char *after, bytes contents)
{
    member_list list = {0};
    for (size_t i = 0; i < count; i++)
        LIST_APPEND(p, list,
                    ((member){text_format(p, "%s%zu%s", before, i, after), contents, NULL}));
    return list;
}

START_TEST(the_limit_on_a_source_file)
{
    ck_assert_str_eq(one_student("k.cl", letters(SUBMISSION_FILE_LIMIT)), "a=xxxxxxxxxxxxxxxxxxxx");
    assert_has(one_student("k.cl", letters(SUBMISSION_FILE_LIMIT + 1)),
               "a=- review: k.cl has 262145 bytes, and the limit is 262144");
}

START_TEST(the_limit_on_an_archive)
{
    ck_assert_int_eq(truncate(put_file("in/a.zip", BYTES("")), UPLOAD_ARCHIVE_LIMIT + 1), 0);
    assert_has(taken(in_scratch("in")), "review: a.zip has 67108865 bytes, and the limit is");
    assert_has(said(), "a.zip is read as one student's work");
}

START_TEST(the_limit_on_nesting)
{
    bytes zip = packed(".zip", "", members_of("k.cl=A"));
    for (int depth = 1; depth <= UPLOAD_NESTING_LIMIT; depth++) {
        ck_assert_str_eq(one_student("w.zip", zip), "a=A");
        zip = packed(".zip", "", one_member("w.zip", zip));
    }
    assert_has(one_student("w.zip", zip), "archives nest deeper than the limit of 4");
}

START_TEST(archives_in_an_archive_share_the_limits)
{
    bytes inner = packed(".zip", "", many("", 500, "", BYTES("")));
    assert_has(one_student("w.zip", packed(".zip", "", many("", 41, ".zip", inner))),
               "has more entries than the limit of 20000");
    inner = packed(".zip", "", one_member("big", letters(8 * MIB)));
    assert_has(one_student("w.zip", packed(".zip", "", many("", 33, ".zip", inner))),
               "expands past the limit of 256 MiB");
}

START_TEST(the_limit_on_candidates)
{
    member_list copies = many("k-", UPLOAD_CANDIDATE_LIMIT + 1, ".cl", BYTES("A"));
    assert_has(one_student("w.zip", packed(".zip", "", copies)), "than the limit of 64");
}

START_TEST(students_whose_entries_are_mixed_are_each_taken_once)
{
    member_list members = many("s", 80, "/k.cl", letters(SUBMISSION_FILE_LIMIT));
    member_list later = many("s", 80, "/r.txt", BYTES(""));
    for (size_t i = 0; i < later.count; i++)
        LIST_APPEND(p, members, later.items[i]);
    taken(put_file("d.tar", packed(".tar", "", members)));
    ck_assert_uint_eq(lines.count, 80);
    for (size_t i = 0; i < later.count; i++)
        ck_assert(text_list_has(lines, text_format(p, "s%zu=xxxxxxxxxxxxxxxxxxxx", i)));
}

START_TEST(damaged_metadata_loses_no_submission)
{
    put_file("in/submission_7/k.cl", BYTES("A"));
    for (int i = 0; i < 300; i++) {
        put_file("in/submission_metadata.yml", bytes_of(corrupted(GROUP)));
        taken(in_scratch("in"));
        ck_assert(lines.count > 0 && text_ends(lines.items[0], "=A"));
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/intake");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 120);
    add_table_test(tests, a_source_reads_the_same_zipped_and_unpacked, sources);
    add_table_test(tests, attempts_come_oldest_first, histories);
    add_table_test(tests, every_archive_is_read_and_a_cut_one_is_noticed, archives);
    tcase_add_test(tests, names_in_a_zip_from_windows);
    tcase_add_test(tests, a_large_style_zip_is_read);
    tcase_add_test(tests, a_cut_download_does_not_pass_for_a_zip_inside_it);
    tcase_add_test(tests, a_changed_byte_is_noticed);
    tcase_add_test(tests, links_and_paths_that_leave_are_not_followed);
    tcase_add_test(tests, an_unreadable_folder_is_for_review);
    tcase_add_test(tests, the_limit_on_a_source_file);
    tcase_add_test(tests, the_limit_on_an_archive);
    tcase_add_test(tests, the_limit_on_nesting);
    tcase_add_test(tests, archives_in_an_archive_share_the_limits);
    tcase_add_test(tests, the_limit_on_candidates);
    tcase_add_test(tests, students_whose_entries_are_mixed_are_each_taken_once);
    tcase_add_test(tests, damaged_metadata_loses_no_submission);
    return suite;
}
