// Random terms, against the rules worked out in the plainest way.
#include <math.h>

#include "base/fixture.h"
#include "class/export/term.h"

enum { LABS = 4, PEOPLE = 6, PENALTY = 15, ABSENT = -1 };

static const char *const lab_names[LABS] = {"01-a", "02-b", "03-c", "04-d"};

// Students 0 and 1 are a team, for which 0 hands in.
typedef struct {
    size_t first; // the lab that is due first; the others follow round the list
    int budget[PEOPLE];
    int score[LABS][PEOPLE];
    int days_late[LABS][PEOPLE];
    int adjustment[LABS][PEOPLE];
    int weight[LABS];
    term term;
} made_up;

static int below(int limit)
{
    return (int)random_below((size_t)limit);
}

static void add_lab(made_up *m, size_t lab, const roster *r, text_list *rules)
{
    int due = 1 + 5 * (int)((lab + LABS - m->first) % LABS);
    term_lab l = {.name = lab_names[lab], .roster = r};
    m->weight[lab] = 1 + below(3);
    text_list_format(p, rules, "due,%s,,2026-03-%02d,\nweight,%s,,%d,", l.name, due, l.name,
                     m->weight[lab]);
    for (size_t i = 0; i < PEOPLE; i++) {
        m->score[lab][i] = i == 1 ? m->score[lab][0] : below(5) == 0 ? ABSENT : below(101);
        m->days_late[lab][i] = i == 1 ? m->days_late[lab][0] : below(4);
        for (int left = below(3); left > 0; left--) {
            int points = below(41) - 20;
            m->adjustment[lab][i] += points;
            text_list_format(p, rules, "adjust,%s,s%zu,%d,why", l.name, i, points);
        }
        export_grade grade = {.handin = {text_format(p, "s%zu", i),
                                         .submitted = text_format(p, "2026-03-%02dT12:00:00",
                                                                  due + m->days_late[lab][i])},
                              .score = m->score[lab][i]};
        if (i != 1 && m->score[lab][i] != ABSENT)
            LIST_APPEND(p, l.grades, grade);
    }
    LIST_APPEND(p, m->term.labs, l);
}

static void make_up(made_up *m)
{
    roster *r = pool_alloc(p, sizeof *r);
    text_list rules = words_of(p, "rule,lab,student,value,reason", "team,,s0,red,", "team,,s1,red,",
                               "drop-lowest,,,1,", NULL);
    int usual = below(4);
    m->first = random_below(LABS);
    text_list_format(p, &rules, "penalty,,,%d,\nlate-days,,,%d,", PENALTY, usual);
    for (size_t i = 0; i < PEOPLE; i++) {
        const char *id = text_format(p, "s%zu", i);
        LIST_APPEND(p, r->students, roster_plain_student(words_of(p, id, NULL), ""));
        m->budget[i] = usual + below(2) * below(5);
        if (m->budget[i] > usual)
            text_list_format(p, &rules, "late-days,,%s,%d,", id, m->budget[i]);
    }
    for (size_t lab = 0; lab < LABS; lab++)
        add_lab(m, lab, r, &rules);
    text_list known = {0};
    for (size_t lab = 0; lab < LABS; lab++)
        text_list_add(p, &known, lab_names[lab]);
    ck_assert_msg(
        policy_parse(p, "p", bytes_of(text_join(p, rules, "\n")), known, &m->term.all_rules, &f) &&
            term_grade(p, &m->term, &f),
        "%s", f.message);
}

static double expected_grade(const made_up *m, size_t lab, size_t i, int *budget)
{
    if (m->score[lab][i] == ABSENT)
        return 0;
    int score = m->score[lab][i];
    for (int day = 0; day < m->days_late[lab][i]; day++) {
        if (*budget > 0)
            --*budget;
        else
            score = score > PENALTY ? score - PENALTY : 0;
    }
    return fmin(100, fmax(0, score + m->adjustment[lab][i]));
}

static void check_changes_add_up(const final_grade *grade)
{
    double score = grade->work_score;
    LIST_EACH(const grade_change, change, grade->changes) {
        ck_assert_str_ne(change->reason, "");
        score += change->points;
    }
    ck_assert_double_eq_tol(score, grade->score, 1e-9);
}

static void check_student(const made_up *m, size_t i, const student_total *total)
{
    int budget = m->budget[i];
    double sum = 0;
    double weights = 0;
    double lowest = 101;
    double its_weight = 0;
    for (size_t turn = 0; turn < LABS; turn++) {
        size_t lab = (m->first + turn) % LABS;
        const final_grade *grade = &term_find_lab(&m->term, lab_names[lab])->finals[i];
        double wanted = expected_grade(m, lab, i, &budget);
        ck_assert_int_eq(grade->has_score, m->score[lab][i] != ABSENT);
        ck_assert_double_eq_tol(grade->score, wanted, 1e-9);
        check_changes_add_up(grade);
        sum += wanted * m->weight[lab];
        weights += m->weight[lab];
        if (wanted < lowest || (wanted == lowest && m->weight[lab] > its_weight)) {
            lowest = wanted;
            its_weight = m->weight[lab];
        }
    }
    ck_assert_int_eq((int)total->student->late_days_spent, m->budget[i] - budget);
    ck_assert_double_eq_tol(total->total, (sum - lowest * its_weight) / (weights - its_weight),
                            1e-9);
}

START_TEST(grades_late_days_and_totals_follow_the_rules)
{
    for (int round = 0; round < 60; round++) {
        made_up m = {0};
        term_totals totals = {0};
        make_up(&m);
        ck_assert(term_add_up(p, &m.term, INT64_MAX, &totals, &f));
        ck_assert_uint_eq(totals.students.count, PEOPLE);
        for (size_t i = 0; i < PEOPLE; i++)
            check_student(&m, i, &totals.students.items[i]);
    }
}
END_TEST

START_TEST(a_lab_is_not_missing_before_its_deadline)
{
    made_up m = {0};
    term_totals totals = {0};
    size_t absent = 0;
    make_up(&m);
    ck_assert(term_add_up(p, &m.term, 0, &totals, &f));
    for (size_t turn = 0; turn < LABS; turn++) {
        for (size_t i = 0; i < PEOPLE; i++) {
            bool is_absent = m.score[(m.first + turn) % LABS][i] == ABSENT;
            ck_assert_int_eq(totals.students.items[i].cells[turn].kind,
                             is_absent ? CELL_NOT_DUE : CELL_GRADE);
            absent += is_absent;
        }
    }
    ck_assert_uint_gt(absent, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/term");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, grades_late_days_and_totals_follow_the_rules);
    tcase_add_test(tests, a_lab_is_not_missing_before_its_deadline);
    return suite;
}
