// Each student's total for the term so far, and who is falling behind.
#include "base/ini_file.h"
#include "class/export/term.h"

enum { USUAL_BEHIND = 60 };

// Weights may be 2 and 3 or 0.2 and 0.3, so once there is one, no default would be safe.
static bool read_weights(pool *p, const term *t, double *weights, fault *f)
{
    const policy_rule *any = NULL;
    LIST_EACH(const policy_rule, rule, t->all_rules.rules)
        any = !any && rule->kind == POLICY_WEIGHT ? rule : any;
    for (size_t i = 0; i < t->labs.count; i++) {
        const term_lab *l = &t->labs.items[i];
        const policy_rule *own = policy_rule_for(p, &l->rules, POLICY_WEIGHT, (text_list){0});
        if (any && !own)
            return ini_fault(f, t->all_rules.path, any->line,
                             "there are weights, but %s has none; give it one, or add a 'weight' "
                             "rule that names no lab",
                             l->name);
        weights[i] = own ? own->points : 1;
    }
    return true;
}

static cell_kind without_work(pool *p, const term_lab *l, text_list ids, int64_t now)
{
    return now < policy_due(p, &l->rules, ids) ? CELL_NOT_DUE : CELL_MISSING;
}

static total_cell cell_of(pool *p, const term_lab *l, size_t row, int64_t now)
{
    const row_match *match = &l->matches[row];
    total_cell cell = {.kind = CELL_GRADE, .grade = &l->finals[row], .work = match->grade};
    if (l->roster->students.items[row].excused)
        cell.kind = CELL_EXCUSED;
    else if (cell.grade->has_score)
        cell.score = cell.grade->score;
    else
        cell.kind =
            match->grade || match->doubt ? CELL_PENDING : without_work(p, l, match->ids, now);
    if (cell.kind == CELL_PENDING)
        cell.why_pending = match->grade ? match->grade->no_grade : match->doubt;
    return cell;
}

static void fill_cells(pool *p, term_totals *totals, size_t lab, int64_t now)
{
    const term_lab *l = &totals->term->labs.items[lab];
    LIST_EACH(student_total, s, totals->students)
        s->cells[lab].kind =
            l->roster_is_guess ? without_work(p, l, s->student->ids, now) : CELL_EXCUSED;
    for (size_t row = 0; row < l->roster->students.count; row++)
        totals->students.items[l->students[row]].cells[lab] = cell_of(p, l, row, now);
}

static bool counts(const term_totals *totals, const student_total *s, size_t lab)
{
    const total_cell *cell = &s->cells[lab];
    return (cell->kind == CELL_GRADE || cell->kind == CELL_MISSING) && !cell->dropped &&
           totals->weights[lab] > 0;
}

// Of equal grades the heavier goes. The last lab that counts always stays.
static bool drop_lowest(const term_totals *totals, student_total *s)
{
    size_t lowest = 0;
    size_t counted = 0;
    for (size_t i = 0; i < totals->term->labs.count; i++) {
        if (!counts(totals, s, i))
            continue;
        double gap = s->cells[i].score - s->cells[lowest].score;
        if (counted++ == 0 || gap < 0 || (gap == 0 && totals->weights[i] > totals->weights[lowest]))
            lowest = i;
    }
    if (counted > 1)
        s->cells[lowest].dropped = true;
    return counted > 1;
}

// A missed lab shows early who is in trouble, even while it is dropped from the total.
static const char *why_behind(pool *p, const term_totals *totals, const student_total *s)
{
    text_list reasons = {0};
    const char *missed = NULL;
    const term_lab *labs = totals->term->labs.items;
    // Labs without a deadline stand last, but are the latest only if no lab has one.
    for (size_t i = 0; i < totals->term->labs.count && (labs[i].due || !labs[0].due); i++)
        if (totals->weights[i] > 0 && s->cells[i].kind != CELL_NOT_DUE &&
            s->cells[i].kind != CELL_EXCUSED)
            missed = s->cells[i].kind == CELL_MISSING ? labs[i].name : NULL;
    if (s->has_total && s->total < totals->behind - 1e-9)
        text_list_format(p, &reasons, "the total is under %g", totals->behind);
    if (missed)
        text_list_format(p, &reasons, "nothing is handed in for %s", missed);
    return reasons.count > 0 ? text_join(p, reasons, ", and ") : NULL;
}

static void add_up(pool *p, const term_totals *totals, student_total *s)
{
    for (unsigned i = 0; i < totals->dropped; i++)
        if (!drop_lowest(totals, s))
            break;
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < totals->term->labs.count; i++) {
        s->is_pending =
            s->is_pending || (s->cells[i].kind == CELL_PENDING && totals->weights[i] > 0);
        if (counts(totals, s, i)) {
            sum += totals->weights[i] * s->cells[i].score;
            weight += totals->weights[i];
        }
    }
    s->has_total = weight > 0;
    s->total = s->has_total ? sum / weight : 0;
    s->behind = why_behind(p, totals, s);
}

bool term_add_up(pool *p, const term *t, int64_t now, term_totals *totals, fault *f)
{
    const policy_rule *drop = policy_rule_for(p, &t->rules, POLICY_DROP_LOWEST, (text_list){0});
    const policy_rule *behind = policy_rule_for(p, &t->rules, POLICY_BEHIND, (text_list){0});
    *totals = (term_totals){.term = t,
                            .weights = pool_alloc(p, (t->labs.count + 1) * sizeof(double)),
                            .dropped = drop ? drop->count : 0,
                            .behind = behind ? behind->points : USUAL_BEHIND};
    if (!read_weights(p, t, totals->weights, f))
        return false;
    LIST_EACH(const term_student, student, t->students) {
        student_total row = {student, .cells = pool_alloc(p, t->labs.count * sizeof(total_cell))};
        LIST_APPEND(p, totals->students, row);
    }
    for (size_t lab = 0; lab < t->labs.count; lab++)
        fill_cells(p, totals, lab, now);
    LIST_EACH(student_total, s, totals->students)
        add_up(p, totals, s);
    return true;
}
