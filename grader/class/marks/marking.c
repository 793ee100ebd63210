// Loads a class's marks, and writes the sheet.
#include "class/marks/marking.h"

#include "report/html.h"
#include "report/report.h"

static bool add_student(marking *m, const char *place, fault *f)
{
    LOCAL_POOL(scratch);
    pool *p = m->pool;
    handin_facts facts = {0};
    marked_student s = {.place = place};
    if (!graded_load_facts(scratch, place, &facts, f) || !attempt_log_load(p, place, &s.log, f) ||
        !marks_load(p, place, &s.marks, f))
        return false;
    // A folder of an earlier release has no list of attempts yet.
    if (s.log.counts == 0) {
        attempts a = {0};
        if (!attempts_open(p, place, m->lab, &a, f))
            return false;
        s.log = a.log;
    }
    s.id = text_keep(p, facts.student ? facts.student : path_base(path_parent(p, place)));
    s.name = text_keep(p, facts.name);
    LIST_APPEND(p, m->students, s);
    return true;
}

bool marking_open(pool *p, const char *folder, const lab *l, marking *m, fault *f)
{
    *m = (marking){.pool = p, .folder = folder, .lab = l};
    LIST_EACH(const lab_check, check, l->checks)
        if (check->kind == CHECK_MANUAL)
            LIST_APPEND(p, m->checks, *check);
    if (m->checks.count == 0)
        return fault_input(f,
                           "%s has no check of kind manual. To change a grade without one, use "
                           "'adjust' in policy.csv",
                           l->manifest);
    text_list places = {0};
    bool ok = graded_places(p, folder, l->name, &places, f);
    for (size_t i = 0; ok && i < places.count; i++)
        ok = add_student(m, places.items[i], f);
    return ok && (places.count > 0 || fault_input(f, "%s holds no work for %s", folder, l->name));
}

static hand_mark current_mark(const marked_student *s, const lab_check *check)
{
    return marks_find(s->marks, check->name, check->points,
                      attempt_at(&s->log, s->log.counts)->digest);
}

// For each unmarked check, the last points that it had on other files or out of another maximum.
static const char *earlier_marks(pool *p, const marking *m, const marked_student *s)
{
    text_list parts = {0};
    LIST_EACH(const lab_check, check, m->checks) {
        const hand_mark now = current_mark(s, check);
        const hand_mark *last = NULL;
        LIST_EACH(const hand_mark, mark, s->marks)
            if (text_equal(mark->check, check->name) &&
                (!text_equal(mark->digest, now.digest) || mark->out_of != now.out_of))
                last = mark;
        if (now.hundredths == NO_POINTS && last && last->hundredths != NO_POINTS)
            text_list_format(p, &parts, "%s had %s of %u for attempt %u", check->name,
                             marks_points_text(p, last->hundredths), last->out_of, last->attempt);
    }
    return text_join(p, parts, ", ");
}

text_list marking_unmarked(const marking *m)
{
    text_list unmarked = {0};
    LIST_EACH(const marked_student, s, m->students) {
        bool waits = false;
        LIST_EACH(const lab_check, check, m->checks)
            waits = waits || current_mark(s, check).hundredths == NO_POINTS;
        const char *earlier = earlier_marks(m->pool, m, s);
        if (waits)
            text_list_add(m->pool, &unmarked,
                          *earlier ? text_format(m->pool, "%s (%s)", s->id, earlier) : s->id);
    }
    return unmarked;
}

const char *marking_page(pool *p, const marked_student *s)
{
    return html_link(p, text_format(p, "students/%s/%s.html", path_base(path_parent(p, s->place)),
                                    path_base(s->place)));
}

static void put_row(FILE *out, const marking *m, const marked_student *s, const char *root)
{
    LOCAL_POOL(p);
    report_csv_cell(out, s->id, ',');
    report_csv_cell(out, s->name, ',');
    report_csv_cell(out, m->lab->name, ',');
    fprintf(out, "%u,", s->log.counts);
    report_csv_cell(out, text_format(p, "file://%s/%s", root, marking_page(p, s)), ',');
    LIST_EACH(const lab_check, check, m->checks) {
        const hand_mark mark = current_mark(s, check);
        report_csv_cell(out, marks_points_text(p, mark.hundredths), ',');
        report_csv_cell(out, mark.comment, ',');
    }
    report_csv_cell(out, earlier_marks(p, m, s), ',');
    fprintf(out, "%zu\n", s->marks.count);
}

bytes marking_sheet(const marking *m)
{
    pool *p = m->pool;
    const char *real = path_real(p, m->folder);
    const char *root = html_link(p, real ? real : m->folder);
    memory_file file;
    FILE *out = memory_file_open(&file);
    // Without a byte-order mark, Excel would garble names.
    fputs("\xef\xbb\xbfstudent,name,lab,attempt,page,", out);
    LIST_EACH(const lab_check, check, m->checks) {
        report_csv_cell(out, text_format(p, "%s points (of %u)", check->name, check->points), ',');
        report_csv_cell(out, text_format(p, "%s comment", check->name), ',');
    }
    fputs("earlier,version\n", out);
    LIST_EACH(const marked_student, s, m->students)
        put_row(out, m, s, root);
    return memory_file_close(p, &file);
}
