// A grade reaches the right student and the right column, or none.
#include "base/fixture.h"
#include "class/export/term.h"

#define LAB "04-grid-rounding"

static const struct {
    const char *a;
    const char *b;
    name_match match;
} names[] = {
    {"Ana Rivera", "Rivera, Ana", NAMES_AGREE},
    {"riveraana", "Rivera, Ana María", NAMES_AGREE},
    {"riveraanamaria", "Ana Rivera", NAMES_AGREE},
    {"arivera Ana Rivera", "Ana Rivera", NAMES_AGREE},
    {"A. Rivera", "ANA RIVERA", NAMES_AGREE},
    {"Jose\xcc\x81 Nun\xcc\x83"
     "ez",
     "José Núñez", NAMES_AGREE},
    {"mllerjrgen", "Müller, Jürgen", NAMES_AGREE},
    {"Juergen Mueller", "Jürgen Müller", NAMES_AGREE},
    {"Lukasz Soren", "Łukasz Søren", NAMES_AGREE},
    {"obriensmithjo", "O’Brien-Smith, Jo", NAMES_AGREE},
    {"ивановиван", "Иванов, Иван", NAMES_AGREE},
    {"李伟", "伟 李", NAMES_AGREE},
    {"", "Ana Rivera", NAMES_AGREE},
    {"Bob Smith", "Robert Smith", NAMES_OVERLAP},
    {"Li Li", "Li Wei", NAMES_OVERLAP},
    {"riveraben", "Rivera, Ana", NAMES_OVERLAP},
    {"李伟", "Wei Li", NAMES_OVERLAP},
    {"team_3", "Rivera, Ana", NAMES_DIFFER},
    {"Team A", "Ana Tan", NAMES_DIFFER},
    {"A", "Ana Rivera", NAMES_DIFFER},
    {"okaforben", "Rivera, Ana", NAMES_DIFFER},
    {"王芳", "李伟", NAMES_DIFFER},
    {"Пётр Петров", "Иван Иванов", NAMES_DIFFER},
};

START_TEST(two_names_agree_overlap_or_differ)
{
    ck_assert_int_eq(matching_names(names[_i].a, names[_i].b), names[_i].match);
    ck_assert_int_eq(matching_names(names[_i].b, names[_i].a), names[_i].match);
}
END_TEST

START_TEST(a_group_is_known_by_its_folder)
{
    ck_assert_str_eq(matching_group_key(p, "R amp; D 1"), matching_group_key(p, "R & D_1"));
    ck_assert_str_eq(matching_group_key(p, "Equipe AB"), matching_group_key(p, "Équipe: A/B"));
    ck_assert_str_ne(matching_group_key(p, "Team 1.1"), matching_group_key(p, "Team 11"));
    ck_assert_str_ne(matching_group_key(p, "第一组"), matching_group_key(p, "第二组"));
}
END_TEST

static const struct {
    const char *title;
    bool certain;
} titles[] = {{"Lab 4", true},
              {"LAB04", true},
              {"Lab #4", true},
              {"Lab 04 – Grid-rounding", true},
              {"Lab 4 (Grid rounding)", true},
              {LAB, true},
              {"Grid rounding", true},
              {"Lab 4: Rounding up", true},
              {"Pre-Lab 4", false},
              {"Lab 4 Quiz", false},
              {"Lab 4 (Quiz)", false},
              {"Lab 4 [bonus]", false},
              {"Lab 4b", false},
              {"Lab 4.1", false},
              {"Lab 40", false},
              {"Collab 4", false},
              {"Grid rounding quiz", false},
              {"Lab 5: Grid rounding", false},
              {"Midterm", false}};

static bool reads(const char *system, const char *column, const char *book, roster *r)
{
    roster_options options = {system, LAB, column, .lab_title = "Rounding up"};
    return roster_parse(p, "book.csv", bytes_of(book), &options, r, &f);
}

START_TEST(only_a_certain_column_is_guessed)
{
    const char *title = titles[_i].title;
    const char *canvas = text_format(p, "Student,ID,Section,%s (7)\n,,,5\nS,1,A,\n", title);
    const char *blackboard = text_format(p, "Username,%s [Total Pts: 5] |7\ns,\n", title);
    roster r = {0};
    ck_assert_int_eq(reads("canvas", NULL, canvas, &r), titles[_i].certain);
    ck_assert_int_eq(reads("blackboard", NULL, blackboard, &r), titles[_i].certain);
    if (!titles[_i].certain)
        assert_has(f.message, title);
}
END_TEST

START_TEST(a_whole_title_wins_over_longer_ones)
{
    const char *book = "Student,ID,Pre-Lab 4 (1),Lab 4 (2),Lab 4 Quiz (3)\n,,5,5,5\nS,1,,,\n";
    roster r = {0};
    ck_assert(reads("canvas", NULL, book, &r) && r.column == 3);
    ck_assert(reads("canvas", "lab 4", book, &r) && r.column == 3);
    ck_assert(reads("canvas", "quiz", book, &r) && r.column == 4);
}
END_TEST

static const char *const unfit_columns[][4] = {
    {"canvas", "Lab 4", "Student,ID,Lab 4 (1)\n,,5\nS,1,incomplete\n", "complete/incomplete"},
    {"canvas", "Final", "Student,ID,Final Score\n,,(read only)\nS,1,3\n", "read-only"},
    {"canvas", "Section", "Student,ID,Section\n,,5\nS,1,3\n", "who a student is"},
    {"blackboard", NULL, "Username,Lab 4 [Total Pts: 5 Complete/Incomplete] |1\ns,\n",
     "complete/incomplete"},
    {"moodle", NULL, "Identifier,Grade,Scale\nParticipant 1,,\"No\nYes\"\n", "a scale"},
    {"moodle", "Maximum", "Identifier,Grade,Maximum Grade\nParticipant 1,,5\n", "'Grade'"},
};

START_TEST(a_column_that_takes_no_points_is_refused)
{
    const char *const *row = unfit_columns[_i];
    roster r = {0};
    ck_assert(!reads(row[0], row[1], row[2], &r));
    assert_has(f.message, row[3]);
}
END_TEST

// Groups and participants are numbered from one range, as in Moodle.
START_TEST(every_member_gets_their_own_teams_grade_or_their_own_override)
{
    enum { PEOPLE = 12, TEAMS = 5 };
    for (int round = 0; round < 50; round++) {
        export_grade_list grades = {0};
        const char *team_grade[TEAMS] = {0};
        size_t shift = random_below(PEOPLE);
        for (size_t team = 0; team < TEAMS; team++) {
            size_t score = random_below(101);
            export_grade grade = {.handin = {text_format(p, "%zu", (team + shift) % PEOPLE),
                                             text_format(p, "Team %zu", team)},
                                  .score = (double)score};
            if (random_below(4) == 0)
                continue;
            LIST_APPEND(p, grades, grade);
            team_grade[team] = text_format(p, "%zu.00", score);
        }
        const char *book = "Identifier,Full name,Group,Grade,Maximum Grade\n";
        const char *text = "rule,student,value,reason\n";
        const char *wanted[PEOPLE];
        for (size_t i = 0; i < PEOPLE; i++) {
            size_t team = random_below(TEAMS);
            book = text_format(p, "%sParticipant %zu,Made Up,Team %zu,,100\n", book, i, team);
            wanted[i] = random_below(4) == 0 ? "55.50" : team_grade[team];
            if (text_equal(wanted[i], "55.50"))
                text = text_format(p, "%soverride,%zu,55.5,seen\n", text, i);
        }
        roster r = {0};
        term_lab lab = {.name = LAB, .grades = grades, .roster = &r};
        term t = {.labs = {&lab, 1}};
        ck_assert_msg(reads("moodle", NULL, book, &r) &&
                          policy_parse(p, "p", bytes_of(text), (text_list){0}, &t.all_rules, &f) &&
                          term_grade(p, &t, &f) &&
                          export_fill(p, &lab, &r, &(exported_grade_list){0}, &(text_list){0}, &f),
                      "%s", f.message);
        for (size_t i = 0; i < PEOPLE; i++)
            ck_assert_pstr_eq(sheet_new_text(&r.sheet, i + 1, r.column), wanted[i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/matching");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, two_names_agree_overlap_or_differ, names);
    tcase_add_test(tests, a_group_is_known_by_its_folder);
    add_table_test(tests, only_a_certain_column_is_guessed, titles);
    tcase_add_test(tests, a_whole_title_wins_over_longer_ones);
    add_table_test(tests, a_column_that_takes_no_points_is_refused, unfit_columns);
    tcase_add_test(tests, every_member_gets_their_own_teams_grade_or_their_own_override);
    return suite;
}
