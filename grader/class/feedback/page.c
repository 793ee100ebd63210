// Gathers what one returned page says, and leaves out what is another student's.
#include "class/feedback/feedback.h"
#include "class/feedback/files.h"
#include "class/marks/marks.h"
#include "report/feedback_page.h"

const char *feedback_change_label(change_kind kind)
{
    static const char *const labels[] = {[CHANGE_LATE_DAYS] = "Late days",
                                         [CHANGE_LATE] = "Late penalty",
                                         [CHANGE_ADJUST] = "Adjustment",
                                         [CHANGE_LIMIT] = "Limit",
                                         [CHANGE_OVERRIDE] = "Set by the instructor"};
    return labels[kind];
}

static const shown_grade *show_grade(pool *p, const exported_grade *grade, const roster *r)
{
    shown_grade *shown = pool_alloc(p, sizeof *shown);
    *shown = (shown_grade){.cell = grade->cell,
                           .cell_points = r->points,
                           .work_score = grade->grade.work_score,
                           .score = grade->grade.score};
    LIST_EACH(const grade_change, change, grade->grade.changes) {
        grade_step step = {feedback_change_label(change->kind), change->points, change->reason};
        LIST_APPEND(p, shown->steps, step);
    }
    return shown;
}

// The work may be a teammate's, whose name, ids and folders are then in its facts.
static handin_facts reader_of(const planned_page *page, handin_facts work)
{
    const roster_student *student = page->grade->student;
    handin_facts reader = {.submitted = work.submitted, .late = work.late};
    if (page->kind != PAGE_OWN) {
        reader.student = work.name;
        return reader;
    }
    reader.student = student->ids.items[0];
    reader.name = student->name[0] ? student->name : NULL;
    if (text_list_has(student->ids, work.student ? work.student : ""))
        reader.notes = work.notes;
    return reader;
}

static const result *load_work(pool *p, const export_grade *work, fault *f)
{
    const result *r = result_load(p, graded_record_path(p, work->place), f);
    r = r ? marks_apply(p, r, work->place, f) : NULL;
    if (!r)
        return NULL;
    double change = 100 * result_points(r) / result_max_score(r) - work->score;
    if (result_is_final(r) && change > -1e-6 && change < 1e-6)
        return r;
    fault_input(f, "%s changed during the export; export again", work->place);
    return NULL;
}

bool feedback_page(pool *p, const exported_lab *exported, const lab *l, const planned_page *page,
                   const char *preface, bytes *html, fault *f)
{
    const export_grade *work = page->grade->work;
    result shown = {.lab = exported->name, .title = exported->title};
    feedback_extras extras = {.preface = preface};
    // Work without a grade is not shown: the reason for a review may name another student.
    if (work && !work->no_grade) {
        const result *r = load_work(p, work, f);
        if (!r)
            return false;
        shown = *r;
        extras.files = feedback_files(p, work->place, l);
    }
    shown.handin = reader_of(page, work ? work->handin : (handin_facts){0});
    if (page->kind == PAGE_TEAM_WORK)
        extras.grade_note = "This page goes to the whole team, so it has only the score of the "
                            "work. Your own grade may differ; look for it in the gradebook.";
    else
        extras.grade = show_grade(p, page->grade, exported->roster);
    memory_file file;
    report_feedback_page_with(memory_file_open(&file), &shown, &extras);
    *html = memory_file_close(p, &file);
    return true;
}
