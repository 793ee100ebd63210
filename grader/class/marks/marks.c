// Lays stored marks over a record.
#include "class/marks/marks.h"

#include <string.h>

#include "class/folder/attempts.h"
#include "class/marks/store.h"

static bool has_line(pool *p, const char *place, const char *file, uint64_t line)
{
    const char *text =
        file_read_text(p, path_join(p, place, file), 3 * SUBMISSION_FILE_LIMIT, NULL);
    return text && *text && line >= 1 && line <= text_line_at(text, strlen(text) - 1);
}

// "kernel.cl:24: words". If the student's files have no such line, all of it is the text.
static mark_comment comment_of(pool *p, const char *place, const char *written)
{
    const mark_comment whole = {.text = written};
    const size_t length = strcspn(written, ": ");
    if (written[length] != ':')
        return whole;
    const char *number = written + length + 1;
    const char *rest = number + strspn(number, DIGITS);
    const char *file = submission_resolve(p, ".", text_copy(p, written, length));
    uint64_t line = 0;
    if (!file || (*rest != ':' && *rest != ' ') ||
        !text_to_number(text_copy(p, number, (size_t)(rest - number)), &line))
        return whole;
    if (!path_exists(path_join(p, place, file)))
        file = text_lower(p, file);
    return has_line(p, place, file, line)
               ? (mark_comment){file, (unsigned)line, text_trim(p, rest + 1)}
               : whole;
}

static void lay_over(pool *p, check_result *check, const hand_mark *m, const char *place)
{
    check->score = (unsigned)m->hundredths / 100;
    check->hundredths = (unsigned)m->hundredths % 100;
    check->status = check->score == check->max_score ? STATUS_PASS : STATUS_FAIL;
    check->reason = NULL;
    const text_list lines = text_split(p, m->comment, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const mark_comment comment = comment_of(p, place, text_trim(p, lines.items[i]));
        if (comment.file || *comment.text)
            LIST_APPEND(p, check->comments, comment);
    }
}

const result *marks_apply(pool *p, const result *r, const char *place, fault *f)
{
    hand_marks marks = {0};
    attempt_log log = {0};
    if (!result_has_status(r, STATUS_WAITING))
        return r;
    if (!marks_load(p, place, &marks, f) || !attempt_log_load(p, place, &log, f))
        return NULL;
    if (log.counts == 0)
        return r;
    result *marked = pool_alloc(p, sizeof *marked);
    *marked = *r;
    marked->checks.items = NULL;
    marked->checks.count = 0;
    LIST_EACH(const check_result, stored, r->checks) {
        check_result check = *stored;
        const hand_mark m =
            marks_find(marks, check.name, check.max_score, attempt_at(&log, log.counts)->digest);
        if (check.status == STATUS_WAITING && m.hundredths != NO_POINTS)
            lay_over(p, &check, &m, place);
        LIST_APPEND(p, marked->checks, check);
    }
    return marked;
}

typedef struct {
    graded_visitor *visit;
    void *context;
} marked_visit;

static bool visit_marked(const result *r, const char *place, void *context, fault *f)
{
    const marked_visit *v = context;
    LOCAL_POOL(p);
    const result *marked = marks_apply(p, r, place, f);
    return marked && v->visit(marked, place, v->context, f);
}

bool marks_visit(const char *folder, const char *lab_name, graded_visitor *visit, void *context,
                 fault *f)
{
    return graded_visit(folder, lab_name, visit_marked, &(marked_visit){visit, context}, f);
}
