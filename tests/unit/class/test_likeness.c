// Which files count as alike, on the course's own labs and on made-up ones.
#include "base/fixture.h"
#include "class/likeness.h"
#include "course/course.h"

static submission one_file(const char *name, const char *text)
{
    submission files = {0};
    LIST_APPEND(p, files, ((submission_file){.name = name, .text = text}));
    return files;
}

static void add(likeness *l, const char *student, submission files)
{
    likeness_add(l, files, (alike_student){student, student}, &(handin_facts){.student = student});
}

// As in "solution host.c: a b; each other kernel.cl: c d".
static const char *told(likeness *l)
{
    static const char *const kinds[] = {"solution", "fences", "each other"};
    const alike_groups groups = likeness_groups(l, &(policy){0});
    text_list lines = {0};
    LIST_EACH(const alike_group, group, groups) {
        text_list names = {0};
        LIST_EACH(const alike_student, who, group->students)
            text_list_add(p, &names, who->name);
        text_list_format(p, &lines, "%s %s: %s", kinds[group->kind],
                         text_join(p, group->files, " "), text_join(p, names, " "));
    }
    return text_join(p, lines, "; ");
}

// ---- The course's labs ----

static submission files_in(const lab *l, const char *folder)
{
    submission files = {0};
    ck_assert(submission_read(p, folder, l->files, LINKS_FOLLOWED, &files, &f));
    return files;
}

static submission without_fences(submission files)
{
    submission plain = {0};
    LIST_EACH(const submission_file, file, files) {
        const char *text = file->text ? text_replace(p, file->text, "SOLUTION", "mine") : NULL;
        LIST_APPEND(p, plain, ((submission_file){.name = file->name, .text = text}));
    }
    return plain;
}

static const struct {
    const char *lab;
    const char *told;
} real_labs[] = {
    {"00-first-kernels", "solution kernel.cl: fenced"},
    {"02-vector-add", "solution kernel.cl: fenced; solution host.c: fenced plain"},
    {"04-grid-rounding", "solution kernel.cl: fenced; solution host.c: fenced plain"},
    {"10-reduction", "solution host.c kernel.cl: fenced plain"},
};

START_TEST(a_solution_is_named_unless_it_is_short_and_has_no_fences)
{
    const lab *l = lab_load(p, path_join(p, "labs", real_labs[_i].lab), &f);
    ck_assert_msg(l, "%s", f.message);
    const submission starter = files_in(l, path_join(p, l->folder, STARTER_FOLDER));
    const submission solution = files_in(l, path_join(p, "solutions", l->name));
    likeness *all = likeness_new(p, starter, solution, lab_has_puzzles(l));
    add(all, "fenced", solution);
    add(all, "plain", without_fences(solution));
    add(all, "idle", starter);
    add(all, "idle-too", starter);
    ck_assert_str_eq(told(all), real_labs[_i].told);
}
END_TEST

// ---- Made-up work ----

static likeness *without_a_lab(void)
{
    return likeness_new(p, (submission){0}, (submission){0}, false);
}

static const char *long_text(const char *ending, bool with_noise)
{
    static const char *const gaps[] = {" ",     "\n\n\t",      "/* it's \"a\" // */",
                                       " \\\n", "// a /* b\n", "/**/"};
    text_list pieces = {0};
    for (size_t i = 0; i < LIKENESS_LEAST_ADDED; i++)
        text_list_format(p, &pieces, "v%zu%s;", i,
                         with_noise ? gaps[random_below(COUNT_OF(gaps))] : "");
    text_list_add(p, &pieces, ending);
    return text_join(p, pieces, "");
}

static const struct {
    const char *file;
    const char *one;
    const char *other;
    bool is_alike;
} endings[] = {
    {"a.c", "x=y+1;", "x = y + 1 ; /* never closed", true},
    {"a.c", "c = '\"'; // one", "c = '\"'; // other", true},
    {"a.c", "s = \"never closed\\", "s=\"never closed\\", true},
    {"a.c", "x = 1;", "x = 2;", false},
    {"a.c", "int x;", "intx;", false},
    {"a.c", "puts(\"a b\");", "puts(\"a  b\");", false},
    {"a.c", "puts(\"\\\"//a\");", "puts(\"\\\"//b\");", false},
    {"answers.md", "It's  a\nrace.", "It's a race.", true},
    {"answers.md", "See //one", "See //other", false},
};

START_TEST(only_comments_and_spacing_are_set_aside)
{
    const char *file = endings[_i].file;
    likeness *l = without_a_lab();
    add(l, "a", one_file(file, long_text(endings[_i].one, false)));
    add(l, "b", one_file(file, long_text(endings[_i].other, text_ends(file, ".c"))));
    add(l, "missing", one_file(file, NULL));
    ck_assert_str_eq(told(l),
                     endings[_i].is_alike ? text_format(p, "each other %s: a b", file) : "");
}
END_TEST

START_TEST(fences_in_edited_work_are_named)
{
    likeness *l = without_a_lab();
    add(l, "a", one_file("a.c", STARTER_FENCE_BEGIN "\nx = 1;"));
    add(l, "b", one_file("a.c", "x = 1;"));
    ck_assert_str_eq(told(l), "fences a.c: a");
}
END_TEST

static void add_member(likeness *l, const char *id, const char *alias, const char *submitted)
{
    const handin_facts h = {
        .student = id, .aliases = words_of(p, alias, NULL), .submitted = submitted};
    likeness_add(l, one_file("a.c", long_text("", false)), (alike_student){id, id}, &h);
}

START_TEST(a_team_is_named_only_with_an_outsider)
{
    const char *time = "2026-03-02T21:14:05Z";
    likeness *l = without_a_lab();
    add_member(l, "a", "9001", time);
    add_member(l, "b", "9001-2", time);
    add_member(l, "9001-3", NULL, time);
    ck_assert_str_eq(told(l), "");
    add_member(l, "c", "9002", time);
    ck_assert_str_eq(told(l), "each other a.c: a b 9001-3 c");

    likeness *folders = without_a_lab();
    add_member(folders, "2026-17", NULL, NULL);
    add_member(folders, "2026-18", NULL, NULL);
    ck_assert_str_eq(told(folders), "each other a.c: 2026-17 2026-18");
}
END_TEST

START_TEST(a_large_class_falls_into_the_groups_that_it_was_made_from)
{
    enum { STUDENTS = 3000, ANSWERS = 2000 };
    size_t copies[ANSWERS] = {0};
    const char *common = long_text("", true);
    likeness *l = without_a_lab();
    for (size_t i = 0; i < STUDENTS; i++) {
        const size_t answer = random_below(ANSWERS);
        copies[answer]++;
        const char *text = text_format(p, "%s %zu // %zu", common, answer, i);
        const alike_student who = {text_format(p, "%zu", answer), ""};
        likeness_add(l, one_file("a.c", text), who,
                     &(handin_facts){.student = text_format(p, "%zu", i)});
    }
    size_t shared = 0;
    for (size_t i = 0; i < ANSWERS; i++)
        shared += copies[i] > 1;
    const alike_groups groups = likeness_groups(l, &(policy){0});
    ck_assert_uint_eq(groups.count, shared);
    LIST_EACH(const alike_group, group, groups) {
        const char *answer = group->students.items[0].name;
        ck_assert_uint_eq(group->students.count, copies[strtoul(answer, NULL, 10)]);
        LIST_EACH(const alike_student, who, group->students)
            ck_assert_str_eq(who->name, answer);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/likeness");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 60);
    add_table_test(tests, a_solution_is_named_unless_it_is_short_and_has_no_fences, real_labs);
    add_table_test(tests, only_comments_and_spacing_are_set_aside, endings);
    tcase_add_test(tests, fences_in_edited_work_are_named);
    tcase_add_test(tests, a_team_is_named_only_with_an_outsider);
    tcase_add_test(tests, a_large_class_falls_into_the_groups_that_it_was_made_from);
    return suite;
}
