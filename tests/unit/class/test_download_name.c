// The names in a download, and students' names for their files.
#include "base/fixture.h"
#include "class/download/names.h"

#define UUID "0f8fad5b-d9cb-469f-a165-70867728950e"

static const char *spelled(download_name d)
{
    if (d.kind == DOWNLOAD_NONE)
        return "none";
    return text_format(p, "%c|%s|%s|%s|%s", " CMBG"[d.kind], d.id, d.name, d.file,
                       d.submitted ? d.submitted
                       : d.late    ? "late"
                                   : "");
}

static const char *const names[][2] = {
    {"de_la_cruz_5101_880042_my_2_kernel.cl", "C|5101|de_la_cruz|my_2_kernel.cl|"},
    {"学生_LATE_5102_880077_kernel-1.cl", "C|5102|学生|kernel-1.cl|late"},
    {"anon_k3Xp9_880090_kernel.cl", "C|k3Xp9||kernel.cl|"},
    {"LATE_anon_k3Xp9_880090_kernel.cl", "C|k3Xp9||kernel.cl|late"},
    {"team_3_5101_880042_kernel.cl", "C|5101|team_3|kernel.cl|"},
    {"lab_4_team_12_b_5101_880042_1_2_k.cl", "C|5101|lab_4_team_12_b|1_2_k.cl|"},
    {"team_2026_10_LATE_5101_880042_k.cl", "C|5101|team_2026_10|k.cl|late"},
    {"a_5101_880042_b_LATE_5102_880043_k.cl", "C|5101|a|b_LATE_5102_880043_k.cl|"},
    {"team_3_5101_text.html", "C|5101|team_3|text.html|"},
    {"anon_team_5101_880042_k.cl", "C|5101|anon_team|k.cl|"},
    {"a_5101_880042_04_k.cl", "C|5101|a|04_k.cl|"},
    {"a_5103_text.html", "C|5103|a|text.html|"},
    {"A_1_B_3107_assignsubmission_file", "M|3107|A_1_B||"},
    {"A B_3107_assignsubmission_file_", "M|3107|A B||"},
    {"A_3107_assignsubmission_file_1_2_k.cl", "M|3107|A|1_2_k.cl|"},
    {"Default group_assignsubmission_file", "M|Default group|Default group||"},
    {"Default group__assignsubmission_file_k.cl", "M|Default group|Default group|k.cl|"},
    {"L_4_u_attempt_2026-03-02-21-14-05_k.cl", "B|u|L_4_u|k.cl|2026-03-02T21:14:05"},
    {"L_u_attempt_2026-03-02-21-14-05.txt", "B|u|L_u||2026-03-02T21:14:05"},
    {"submission_9001", "G|9001|||"},
    {"submission_metadata.yml", "none"},
    {"ana_2026_final.zip", "none"},
    {"", "none"},
};

START_TEST(parses_each_system)
{
    ck_assert_str_eq(spelled(download_name_parse(p, names[_i][0])), names[_i][1]);
}

START_TEST(any_name_and_file_come_back)
{
    for (int i = 0; i < 500; i++) {
        const char *who = text_format(p, "x%s", random_text("ab _-.'\xc3\xa9", 12));
        const char *file = text_format(p, "k%s", random_text("ab_019 ().", 12));
        size_t id = random_below(1000000);
        ck_assert_str_eq(
            spelled(download_name_parse(p, text_format(p, "%s_LATE_%zu_7_%s", who, id, file))),
            text_format(p, "C|%zu|%s|%s|late", id, who, file));
        ck_assert_str_eq(spelled(download_name_parse(
                             p, text_format(p, "%s_%zu_assignsubmission_file_%s", who, id, file))),
                         text_format(p, "M|%zu|%s|%s|", id, who, file));
        ck_assert_str_eq(
            spelled(download_name_parse(
                p, text_format(p, "%s_%zu_attempt_2026-03-02-21-14-05_%s", who, id, file))),
            text_format(p, "B|%zu|%s_%zu|%s|2026-03-02T21:14:05", id, who, id, file));
    }
}

START_TEST(a_damaged_name_gives_only_its_own_pieces)
{
    for (int i = 0; i < 5000; i++) {
        const char *name = corrupted(names[random_below(COUNT_OF(names))][0]);
        download_name d = download_name_parse(p, name);
        ck_assert(d.kind == DOWNLOAD_NONE ? !d.id
                                          : *d.id && strstr(name, d.id) && strstr(name, d.name) &&
                                                text_ends(name, d.file));
    }
}

static const char *const copies[][2] = {
    {"Kernel.CL", "kernel.cl"},
    {"kernel (1).cl", "kernel.cl"},
    {"kernel-3.cl", "kernel.cl"},
    {"kernel-" UUID ".cl", "kernel.cl"},
    {"kernel - Copy (2).cl", "kernel.cl"},
    {"kernel.cl-1.txt", "kernel.cl"},
    {"kernel.cl.cl", "kernel.cl"},
    {"kernel-2.cl", "kernel-2.cl"},
    {"kernel-2-1.cl", "kernel-2.cl"},
    {"kernel2.cl", NULL},
    {"kernel.cl~", NULL},
    {"kernel.c", NULL},
    {"kernel-old.cl", NULL},
    {"k", NULL},
};

START_TEST(knows_a_copy_of_a_wanted_file)
{
    const char *wanted[] = {"kernel.cl", "kernel-2.cl"};
    ck_assert_pstr_eq(name_wanted(copies[_i][0], (text_list){wanted, 2}), copies[_i][1]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/download_name");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, parses_each_system, names);
    tcase_add_test(tests, any_name_and_file_come_back);
    tcase_add_test(tests, a_damaged_name_gives_only_its_own_pieces);
    add_table_test(tests, knows_a_copy_of_a_wanted_file, copies);
    return suite;
}
