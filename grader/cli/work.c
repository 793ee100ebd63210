// A student's work on the labs: how far each has got, which is next, and its files.
#include <string.h>

#include "base/digest.h"
#include "cli/cli.h"
#include "report/report.h"
#include "result/progress.h"
#include "ship/moves.h"

// Of the text as it is graded, so that a change of line endings is no edit.
static const char *digest_of(pool *p, const submission *files)
{
    const char *all = "";
    LIST_EACH(const submission_file, file, *files)
        all = text_format(p, "%s%s %s\n", all, file->name,
                          file->text ? digest_hex(p, bytes_of(file->text)) : "none");
    return digest_hex(p, bytes_of(all));
}

static const char *digest_folder(pool *p, const lab *l, const char *folder)
{
    submission files = {0};
    read_own_files(p, l, folder, &files, NULL);
    return digest_of(p, &files);
}

bool work_is_started(pool *p, const lab *l, const char *folder)
{
    return !text_equal(digest_folder(p, l, folder),
                       digest_folder(p, l, path_join(p, l->folder, STARTER_FOLDER)));
}

static lab_state state_of(pool *p, const lab *l, const progress *saved)
{
    const char *digest = digest_folder(p, l, l->folder);
    if (saved->result && text_equal(saved->digest, digest))
        return result_has_full_marks(saved->result) ? LAB_DONE : LAB_SCORED;
    return work_is_started(p, l, l->folder) ? LAB_EDITED : LAB_NOT_STARTED;
}

bool work_status(pool *p, const course *c, const char *name, lab_status *s, fault *f)
{
    *s = (lab_status){.lab = course_load_lab(p, c, name, f)};
    if (!s->lab)
        return false;
    progress saved = {0};
    fault unreadable = {0};
    if (!progress_load(p, c->root, name, &saved, &unreadable))
        s->problem = text_format(p, "%s.", unreadable.message);
    s->costs = saved.costs;
    s->state = state_of(p, s->lab, &saved);
    s->last = s->state == LAB_NOT_STARTED ? NULL : saved.result;
    return true;
}

bool work_next_lab(pool *p, const course *c, const char *after, const char **name, fault *f)
{
    size_t start = 0;
    for (size_t i = 0; i < c->labs.count; i++)
        if (text_equal(c->labs.items[i], after))
            start = i + 1;
    *name = NULL;
    for (size_t i = 0; i < c->labs.count && !*name; i++) {
        lab_status s = {0};
        const char *candidate = c->labs.items[(start + i) % c->labs.count];
        if (!work_status(p, c, candidate, &s, f))
            return false;
        if (s.state != LAB_DONE && !text_equal(candidate, after))
            *name = candidate;
    }
    return true;
}

static bool is_check_of(const lab *l, const lab_suite *puzzle, const check_result *outcome)
{
    const lab_check *check = lab_find_check(l, outcome->name);
    return check && lab_check_covers(check, puzzle);
}

const lab_suite *work_current_puzzle(const lab *l, const result *r)
{
    LIST_EACH(const lab_suite, suite, l->suites)
        LIST_EACH(const check_result, check, r->checks)
            if (suite->puzzle && check->status != STATUS_PASS && is_check_of(l, suite, check))
                return suite;
    return NULL;
}

const result *work_puzzle_result(pool *p, const lab *l, const lab_suite *puzzle, const result *r)
{
    result *part = pool_alloc(p, sizeof *part);
    *part = *r;
    memset(&part->checks, 0, sizeof part->checks);
    LIST_EACH(const check_result, check, r->checks)
        if (is_check_of(l, puzzle, check))
            LIST_APPEND(p, part->checks, *check);
    return part;
}

const char *work_record(pool *p, const course *c, const submission *files, const result *r)
{
    // An error is no grade, so it must not replace one.
    if (result_has_status(r, STATUS_ERROR) || c->is_installed)
        return NULL;
    fault f = {0};
    return progress_record(p, c->root, r, digest_of(p, files), &f)
               ? NULL
               : text_format(p, "This check is not recorded: %s.", f.message);
}

const course *work_recover(pool *p, const course *c)
{
    if (c)
        report_notice(p, moves_recover_work(p, c->root));
    return c;
}

const course *work_open_course(cli_call *call)
{
    pool *p = call->pool;
    const char *from = cli_value(call, "from");
    const course *c =
        from ? course_open_trusted(p, from, &call->fault) : course_open(p, &call->fault);
    if (c && c->passed_over)
        report_notice(p, text_format(p, "Using the course in %s, not the handout in %s.", c->root,
                                     c->passed_over));
    return c;
}

const lab *work_choose_lab(cli_call *call, const course *c)
{
    pool *p = call->pool;
    const char *name = cli_operand(call, 0);
    if (name || course_current_lab(p, c) || c->labs.count == 0)
        return course_load_lab(p, c, name, &call->fault);
    if (!work_next_lab(p, c, NULL, &name, &call->fault))
        return NULL;
    if (name) {
        report_notice(p,
                      text_format(p, "Your current lab is %s, the first that is not done.", name));
    } else {
        name = c->labs.items[c->labs.count - 1];
        report_notice(p, text_format(p, "Every lab is done. This is the last, %s.", name));
    }
    return course_load_lab(p, c, name, &call->fault);
}

const lab *work_read(cli_call *call, const course *c, const lab *l, const char *from,
                     submission *files)
{
    pool *p = call->pool;
    const char *warning = NULL;
    const lab *unedited = originals_lab(p, c, l, from, &warning, &call->fault);
    report_notice(p, warning);
    bool ok = unedited && read_own_files(p, unedited, from ? from : l->folder, files, &call->fault);
    return ok ? unedited : NULL;
}
