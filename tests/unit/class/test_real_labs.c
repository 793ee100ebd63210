// Intake with the course's own labs: which lab a download is for, and which files are the work.
#include "class/source.h"

#define LAB_4 "04-grid-rounding"

static const char *course_text(const char *path)
{
    const char *text = file_read_text(p, path, MIB, &f);
    ck_assert_msg(text, "%s", f.message);
    return text;
}

static text_list names_in(const char *folder)
{
    text_list names = {0};
    ck_assert(folder_list(p, folder, &names, &f));
    return names;
}

static const char *starter_folder(const char *lab)
{
    return text_format(p, "labs/%s/.starter", lab);
}

static void hand_in(const char *student, const char *lab, bool solved)
{
    const char *folder = solved ? path_join(p, "solutions", lab) : starter_folder(lab);
    text_list files = names_in(starter_folder(lab));
    for (size_t i = 0; i < files.count; i++)
        put_file(path_join(p, student, files.items[i]),
                 bytes_of(course_text(path_join(p, folder, files.items[i]))));
}

// "ID:" and a letter for each file, then the headers' names and the review.
static bool take_work(const intake_student *s, void *context, fault *unused)
{
    (void)unused;
    const submission *starter = context;
    const char *line = text_format(p, "%s:", s->id);
    for (size_t i = 0; i < s->files.count; i++) {
        const submission_file *file = &s->files.items[i];
        if (i >= starter->count)
            line = text_format(p, "%s %s=%s", line, file->name, file->text ? file->text : "-");
        else
            line = text_format(p, "%s%c", line,
                               !file->text                                      ? '-'
                               : text_equal(file->text, starter->items[i].text) ? 's'
                                                                                : 'w');
    }
    text_list_add(p, &lines, s->review ? text_format(p, "%s review: %s", line, s->review) : line);
    return true;
}

static const char *graded_as(const char *source, const char *lab)
{
    submission starter = {0};
    text_list wanted = names_in(starter_folder(lab));
    ck_assert(submission_read(p, starter_folder(lab), wanted, LINKS_FOLLOWED, &starter, &f));
    intake_request request = {.source = in_scratch(source),
                              .lab = lab,
                              .wanted = wanted,
                              .starter = &starter,
                              .course = ".",
                              .context = &starter,
                              .take = take_work,
                              .remark = remark};
    const char *kind = NULL;
    lines = (text_list){0};
    if (intake_read(&request, &kind, &f))
        return text_join(p, lines, "|");
    ck_assert_uint_eq(lines.count, 0);
    return f.message;
}

START_TEST(every_lab_takes_its_own_work_and_names_any_other)
{
    text_list labs = names_in("labs");
    ck_assert_uint_ge(labs.count, 18);
    for (size_t i = 0; i < labs.count; i++) {
        const char *lab = labs.items[i];
        const bool has_one_file = names_in(starter_folder(lab)).count == 1;
        hand_in(path_join(p, lab, "a"), lab, true);
        hand_in(path_join(p, lab, "b"), lab, false);
        for (size_t as = 0; as < labs.count; as++) {
            const char *got = graded_as(lab, labs.items[as]);
            if (as == i)
                ck_assert_str_eq(got, has_one_file ? "a:w|b:s" : "a:ww|b:ss");
            else
                assert_has(
                    got, text_format(p, "is work for %s, not for %s: 2 of 2", lab, labs.items[as]));
        }
    }
}

START_TEST(a_stray_student_does_not_refuse_a_class)
{
    hand_in("in/a", LAB_4, true);
    hand_in("in/b", "09-transpose", true);
    ck_assert_str_eq(
        graded_as("in", LAB_4),
        "a:ww|b:ww review: host.c looks like work for 09-transpose, not for 04-grid-rounding");
    hand_in("in/c/09-transpose", "09-transpose", true);
    put_file("in/d/report.pdf", BYTES("%PDF"));
    assert_has(graded_as("in", LAB_4), "is work for 09-transpose");
}

// In a source, these stand for files of lab 4.
static bytes contents_for(const char *word)
{
    const char *files[][2] = {
        {"HOST", "solutions/%/host.c"},     {"KERNEL", "solutions/%/kernel.cl"},
        {"host", "labs/%/.starter/host.c"}, {"kernel", "labs/%/.starter/kernel.cl"},
        {"main", "labs/%/main.c"},          {"given", "labs/%/host.h"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (text_starts(word, files[i][0]))
            return bytes_of(text_format(p, "%s%s", course_text(replaced(files[i][1], "%", LAB_4)),
                                        word + strlen(files[i][0])));
    return bytes_of(word);
}

#define BOTH "a/host.c=HOST|a/kernel.cl=KERNEL|"
#define STARTERS "a/host.c=host|a/kernel.cl=kernel|"
#define MAY_BE "review: host.c is the untouched starter, and the answer may be in "
#define MINE "#include \"mine.h\"\n"
#define ATTEMPT "L_a_attempt_2026-03-02-21-14-05_"

static const char *const uploads[][2] = {
    {"a/host.c=HOST|a/saxpy.cl=KERNEL", "a:ww"},
    {"a/lab4.c=HOST|a/main.c=main|a/test.c=int main(void) {}|a/x/SAXPY.cl.txt=KERNEL", "a:ww"},
    {"a_1_10_host.c=HOST|a_1_11_saxpy.cl=KERNEL;|a_1_12_saxpy-1.cl=KERNEL;", "1:ww"},
    {"a/host.c=HOST|a/kernels/transpose.cl=KERNEL", "a:ww"},
    {"a/host.c=HOST|a/x.cl=KERNEL|a/y.cl=KERNEL;",
     "a:w- review: kernel.cl is missing, and the answer may be in x.cl, y.cl"},
    {"a/host.c=HOST|a/kernel.c=KERNEL",
     "a:w- review: kernel.cl is missing, and the answer may be in kernel.c"},
    {"a_1_10_kernel.cl=KERNEL|a_1_11_main-1.c=main", "1:-w"},
    {"a/kernel.cl=KERNEL|a/main.c=main;",
     "a:-w review: host.c is missing, and the answer may be in main.c"},

    {STARTERS "a/host_final.c=HOST", "a:ss " MAY_BE "host_final.c"},
    {STARTERS "a/answer.docx=PK", "a:ss " MAY_BE "answer.docx"},
    {STARTERS "a/code.txt=HOST", "a:ss " MAY_BE "code.txt"},
    {STARTERS "a/where.txt=https://example.edu/a", "a:ss " MAY_BE "where.txt"},
    {STARTERS "a/solutions/host.c=HOST", "a:ss " MAY_BE "solutions/host.c"},
    {"a/host.c=host// Ana|a/kernel.cl=kernel|a/r.pdf=%PDF", "a:ws " MAY_BE "r.pdf"},
    {"a/labs/04-grid-rounding/host.c=host|a/mine/host.c=HOST", "a:s- " MAY_BE "mine/host.c"},
    {"a/lab.docx=PK", "a:-- review: host.c is missing, and the answer may be in lab.docx"},
    {"a_1_text.html=<p>x</p>",
     "1:-- review: host.c is missing, and the answer may be in text.html"},
    {STARTERS "a/main.c=main|a/host.h=given|a/README.md=x|a/n.txt=No time.|a/host.o=x|a/c.c=host",
     "a:ss"},

    {BOTH "a/host_final.c=HOST;", "a:ww review: host_final.c may be meant in place of host.c"},
    {BOTH "a/saxpy.cl=KERNEL;", "a:ww review: saxpy.cl may be meant in place of kernel.cl"},
    {BOTH "a/host_old.c=HOST;|a/host2.c=HOST|a/r.pdf=%PDF|a/try.c=int main(void) {}", "a:ww"},

    {"a/x/host.c=HOST" MINE "|a/x/kernel.cl=KERNEL|a/x/mine.h=A|a/mine.h=X|a/x/spare.h=X",
     "a:ww mine.h=A"},
    {"a/host.c=HOST|a/kernel.cl=KERNEL#include \"ocl_array.c\"|a/ocl_array.c=X|a/host.h=given",
     "a:ww"},
    {"a/host.c=HOST|a/kernel.cl=#include \"saxpy.cl\"|a/saxpy.cl=void saxpy() {}",
     "a:ww saxpy.cl=void saxpy() {}"},
    {"a_1_10_host.c=HOST" MINE "|a_1_11_kernel.cl=KERNEL|a_1_9_mine.h=X|a_1_12_mine-1.h=A",
     "1:ww mine.h=A"},
    {ATTEMPT "host.c=HOST#include <sys/time.h>|" ATTEMPT
             "kernel.cl=KERNEL#include \"x/m.h\"|" ATTEMPT "m.h=A|" ATTEMPT "time.h=X",
     "a:ww x/m.h=A"},
    {"a/host.c=HOST" MINE "#include \"mine-2.h\"|a/kernel.cl=KERNEL|a/mine.h=|a/mine-2.h=B",
     "a:ww mine.h= mine-2.h=B"},
    {"a/host.c=HOST" MINE "|a/kernel.cl=KERNEL|a/mine.h=A|a/mine (1).h=B",
     "a:ww mine.h=- review: mine.h and mine (1).h differ, and each could be mine.h"},
    {"a/host.c=HOST" MINE "|a/kernel.cl=KERNEL|a/mine_v2.h=A",
     "a:ww review: mine.h is included but missing, and may be mine_v2.h"},
};

START_TEST(the_right_files_are_taken_or_a_person_looks)
{
    member_list members = members_of(uploads[_i][0]);
    for (size_t i = 0; i < members.count; i++) {
        members.items[i].contents = contents_for(members.items[i].contents.data);
        put_file(path_join(p, "in", members.items[i].path), members.items[i].contents);
    }
    put_file("d.zip", packed(".zip", "", members));
    ck_assert_str_eq(graded_as("in", LAB_4), uploads[_i][1]);
    ck_assert_str_eq(graded_as("d.zip", LAB_4), uploads[_i][1]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/real_labs");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, every_lab_takes_its_own_work_and_names_any_other);
    tcase_add_test(tests, a_stray_student_does_not_refuse_a_class);
    add_table_test(tests, the_right_files_are_taken_or_a_person_looks, uploads);
    return suite;
}
