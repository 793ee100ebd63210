// The simulator remarks on code that is legal and only looks like a mistake. A remark costs nothing,
// and is told only as the cause of something that has failed.
#include "course/catalogue.h"
#include "judge/compare.h"
#include "judge/verdict.h"

static bool can_explain(pool *p, const case_run *r, const finding *remark, const diagnosis *effect)
{
    const catalogue_entry *entry = catalogue_find(effect->id);
    if (!entry || !catalogue_find(remark->id) || remark_is_about_values(remark->id))
        return false;
    const text_list words = text_split(p, entry->follows, " ");
    if (text_list_has(words, remark->id))
        return true;
    return entry->role == ROLE_SYMPTOM && effect->samples.count > 0 && !run_has_unsafe_kernel(r);
}

diagnosis_list remarks_explaining(pool *p, const case_run *r, const diagnosis *effect)
{
    diagnosis_list causes = {0};
    LIST_EACH(const finding, remark, r->remarks) {
        if (!can_explain(p, r, remark, effect))
            continue;
        // In a whole program it is the host that chose the arguments and the grid.
        const launch *l = r->data->suite->is_kernel ? NULL : run_first_launch(r, remark->kernel);
        LIST_APPEND(p, causes,
                    diagnosis_at(remark->id, remark->message, l ? &l->place : &remark->place));
    }
    return causes;
}

// The remark that bears on most of the wrong cells, or NULL. One that bears on as many right cells
// is at work on purpose.
static const finding *remark_on_wrong_cells(const case_run *r, const cell_comparison *c,
                                            const cell_store *stores)
{
    const finding *best = NULL;
    size_t most = 0;
    unsigned suspects = 0;
    for (size_t k = 0; k < r->remarks.count && k < MOST_STORE_REMARKS; k++) {
        size_t bad = 0;
        size_t right = 0;
        for (size_t i = 0; i < c->count; i++)
            *(c->cells[i] == CELL_RIGHT ? &right : &bad) += (stores[i].remarks >> k & 1) != 0;
        suspects |= (unsigned)(bad > right) << k;
        if (bad > right && bad > most) {
            most = bad;
            best = &r->remarks.items[k];
        }
    }
    size_t explained = 0;
    for (size_t i = 0; i < c->count; i++)
        explained += c->cells[i] != CELL_RIGHT && (stores[i].remarks & suspects) != 0;
    return 4 * explained >= 3 * (c->wrong + c->unwritten) ? best : NULL;
}

void remarks_place_output(pool *p, const case_run *r, const cell_comparison *c,
                          const cell_store *stores, diagnosis *d)
{
    if (!stores)
        return;
    if (c->unwritten == 0 || text_equal(d->id, ID_WRONG_VALUES))
        d->line = stores[c->first_bad].line;
    const catalogue_entry *entry = catalogue_find(d->id);
    const finding *cause = remark_on_wrong_cells(r, c, stores);
    if (!cause)
        return;
    // A lab's own diagnosis keeps its name. Right code so rarely widens late that it gains the line.
    if (entry ? entry->role != ROLE_SYMPTOM : !text_equal(cause->id, ID_WIDENED_TOO_LATE))
        return;
    if (entry)
        d->id = cause->id;
    d->line = cause->place.line;
    d->column = cause->place.column;
    d->message = text_format(p, "%s %s That is the likely cause.", d->message, cause->message);
}
