// Names what is wrong with an output from where its bad elements lie and what they hold.
// Each pattern is a function that returns its message, or NULL if the output does not show it.
#include "judge/compare.h"

#include <math.h>

typedef struct {
    pool *pool;
    const cell_comparison *c;
    const char *name;
    size_t rows; // 1 for an output in one dimension
    size_t columns;
    size_t group[2];  // columns and rows; 0 if unknown
    size_t global[2]; // likewise
} output_shape;

// What is known of a cell that looks written: that it was, or only that it changed.
static const char *written(const output_shape *v)
{
    return v->c->unchanged > 0 ? "changed" : "written";
}

static const char *never_written(const output_shape *v)
{
    return v->c->unchanged > 0 ? "left unchanged" : "never written";
}

// Whether the unwritten elements are exactly those outside the top-left corner of this size.
static bool only_corner_written(const output_shape *v, size_t columns, size_t rows)
{
    for (size_t i = 0; i < v->c->count; i++) {
        bool inside = i % v->columns < columns && i / v->columns < rows;
        if (inside ? v->c->cells[i] == CELL_UNWRITTEN : !compare_may_be_untouched(v->c, i))
            return false;
    }
    size_t corner =
        (columns < v->columns ? columns : v->columns) * (rows < v->rows ? rows : v->rows);
    return corner > 0 && v->c->unwritten > 0 && 10 * v->c->unwritten >= 9 * (v->c->count - corner);
}

static const char *nothing_written(const output_shape *v)
{
    if (v->c->unwritten != v->c->count)
        return NULL;
    if (v->c->count == 1)
        return text_format(v->pool, "%s was %s.", v->name, never_written(v));
    return text_format(v->pool, "None of the %zu elements of %s was %s.", v->c->count, v->name,
                       written(v));
}

static const char *first_group_only(const output_shape *v)
{
    size_t group = v->group[0] * v->group[1];
    size_t items = v->global[0] * v->global[1];
    bool one_cell_an_item = items >= v->c->count && v->c->count > group;
    if (group < 2 || items <= group || !one_cell_an_item ||
        !only_corner_written(v, v->group[0], v->group[1]))
        return NULL;
    if (v->rows > 1)
        return text_format(v->pool,
                           "Only the top-left %zu x %zu of the %zu x %zu cells of %s were %s. "
                           "That is the size of one group, and %zu groups ran.",
                           v->group[0], v->group[1], v->columns, v->rows, v->name, written(v),
                           items / group);
    return text_format(v->pool,
                       "Only the first %zu of %zu cells of %s were %s. That is the size of "
                       "one group, and %zu groups ran.",
                       group, v->c->count, v->name, written(v), items / group);
}

static bool is_transposed(const output_shape *v, size_t rows, size_t columns)
{
    for (size_t i = 0; i < v->c->count; i++)
        if (!compare_matches(v->c, i % columns * rows + i / columns, &v->c->answer->values, i))
            return false;
    return true;
}

static const char *axes_swapped(const output_shape *v)
{
    if (v->rows < 2 || v->columns < 2)
        return NULL;
    if (is_transposed(v, v->rows, v->columns) || is_transposed(v, v->columns, v->rows))
        return text_format(v->pool,
                           "%s holds the right values, but column by column instead of "
                           "row by row.",
                           v->name);
    if (v->global[0] != v->global[1] && only_corner_written(v, v->global[1], v->global[0]))
        return text_format(v->pool,
                           "The grid is %zu wide and %zu high, but the part of %s that was %s "
                           "fits a grid %zu wide and %zu high.",
                           v->global[0], v->global[1], v->name, written(v), v->global[1],
                           v->global[0]);
    return NULL;
}

static const char *tail_unwritten(const output_shape *v)
{
    const cell_comparison *c = v->c;
    size_t tail = c->count - c->first_bad;
    if (c->wrong > 0 || c->first_bad == 0 || c->last_bad + 1 != c->count ||
        10 * c->unwritten < 9 * tail)
        return NULL;
    for (size_t i = c->first_bad; i < c->count; i++)
        if (!compare_may_be_untouched(c, i))
            return NULL;
    if (tail == 1)
        return text_format(v->pool, "%s was %s: the last of %zu elements.",
                           compare_element_name(v->pool, c, c->first_bad), never_written(v),
                           c->count);
    if (v->rows > 1)
        return text_format(v->pool, "The last %zu of %zu elements were %s, from %s on.", tail,
                           c->count, never_written(v),
                           compare_element_name(v->pool, c, c->first_bad));
    return text_format(v->pool, "%s[%zu..%zu] were %s: the last %zu of %zu elements.", v->name,
                       c->first_bad, c->last_bad, never_written(v), tail, c->count);
}

static bool is_shifted(const output_shape *v, size_t from, size_t to)
{
    for (size_t i = 0; i + 1 < v->c->count; i++)
        if (!compare_matches(v->c, i + to, &v->c->answer->values, i + from))
            return false;
    return true;
}

static const char *shifted(const output_shape *v)
{
    if (v->c->count < 4 || 2 * v->c->wrong < v->c->count)
        return NULL;
    bool late = is_shifted(v, 0, 1);
    if (!late && !is_shifted(v, 1, 0))
        return NULL;
    return text_format(v->pool, "%s[i] holds the value that belongs in %s[i %c 1].", v->name,
                       v->name, late ? '-' : '+');
}

static const char *cells_unwritten(const output_shape *v)
{
    const cell_comparison *c = v->c;
    if (c->unwritten == 0 || c->unwritten * 20 < c->wrong)
        return NULL;
    size_t first = c->first_bad;
    while (c->cells[first] != CELL_UNWRITTEN)
        first++;
    return text_format(v->pool, "%zu of the %zu elements of %s %s %s. The first is %s.%s",
                       c->unwritten, c->count, v->name, c->unwritten == 1 ? "was" : "were",
                       never_written(v), compare_element_name(v->pool, c, first),
                       c->wrong ? text_format(v->pool, " Of the others, %zu %s wrong.", c->wrong,
                                              c->wrong == 1 ? "is" : "are")
                                : "");
}

static const char *not_a_number(const output_shape *v)
{
    for (size_t i = v->c->first_bad; i < v->c->count; i++)
        if (v->c->cells[i] == CELL_WRONG && !isfinite(ocl_array_get(v->c->actual, i)))
            return text_format(v->pool, "%s is not a finite number.",
                               compare_element_name(v->pool, v->c, i));
    return NULL;
}

static const char *last_group_wrong(const output_shape *v)
{
    const cell_comparison *c = v->c;
    size_t groups = v->group[0] ? v->global[0] / v->group[0] : 0;
    if (v->rows > 1 || groups < 2 || v->global[1] > 1)
        return NULL;
    bool one_cell_a_group = c->count == groups && v->group[0] > 1;
    size_t start = one_cell_a_group ? groups - 1 : (groups - 1) * v->group[0];
    if (c->first_bad < start || (!one_cell_a_group && c->count > v->global[0]))
        return NULL;
    return text_format(v->pool, "%s is right for the first %s and wrong for the last.", v->name,
                       groups == 2 ? "group" : text_format(v->pool, "%zu groups", groups - 1));
}

static const char *group_edges_wrong(const output_shape *v)
{
    const cell_comparison *c = v->c;
    size_t group = v->group[0];
    if (v->rows > 1 || group < 8 || c->count < 2 * group || c->wrong < 2)
        return NULL;
    size_t reach = 0;
    for (size_t i = c->first_bad; i <= c->last_bad; i++) {
        size_t from_start = i % group;
        size_t distance = from_start < group / 2 ? from_start : group - 1 - from_start;
        if (c->cells[i] != CELL_RIGHT && distance >= reach)
            reach = distance + 1;
    }
    // One wrong stretch beside one edge could be anything.
    if (reach > group / 4 || c->last_bad - c->first_bad < reach)
        return NULL;
    return text_format(v->pool,
                       "%zu elements of %s are wrong, all within %zu of the edge of a "
                       "group of %zu.",
                       c->wrong, v->name, reach, group);
}

static const char *imprecise(const output_shape *v)
{
    const cell_comparison *c = v->c;
    if (c->actual->type != OCL_FLOAT && c->actual->type != OCL_DOUBLE)
        return NULL;
    long double worst = 0;
    for (size_t i = c->first_bad; i <= c->last_bad; i++) {
        long double expected = ocl_array_get(&c->answer->values, i);
        if (c->cells[i] != CELL_RIGHT && !isfinite(expected))
            return NULL;
        if (c->cells[i] != CELL_RIGHT)
            worst = fmaxl(worst, fabsl((ocl_array_get(c->actual, i) - expected) / expected));
    }
    if (worst > 1e-3L)
        return NULL;
    return text_format(v->pool, "%s is off by up to %.1Le of its value.", v->name, worst);
}

static const char *wrong_single_value(const output_shape *v)
{
    const ocl_array *actual = v->c->actual;
    const ocl_array *expected = &v->c->answer->values;
    const bool is_whole = actual->type != OCL_FLOAT && actual->type != OCL_DOUBLE;
    const long double excess = is_whole ? ocl_array_get(actual, 0) - ocl_array_get(expected, 0) : 0;
    return text_format(v->pool, "%s is %s, and should be %s.%s", v->name,
                       compare_value_text(v->pool, actual, 0),
                       compare_value_text(v->pool, expected, 0),
                       excess == 1    ? " That is one too many."
                       : excess == -1 ? " That is one too few."
                                      : "");
}

static const char *wrong_values(const output_shape *v)
{
    size_t bad = v->c->wrong + v->c->unwritten;
    if (v->c->count == 1)
        return wrong_single_value(v);
    return text_format(v->pool, "%zu of the %zu elements of %s %s wrong.", bad, v->c->count,
                       v->name, bad == 1 ? "is" : "are");
}

// The first that fits is taken.
static const struct {
    const char *id;
    const char *(*find)(const output_shape *v);
} patterns[] = {
    {ID_OUTPUT_NEVER_WRITTEN, nothing_written},
    {ID_ONLY_FIRST_GROUP_WRITTEN, first_group_only},
    {ID_AXES_SWAPPED, axes_swapped},
    {ID_TAIL_NEVER_WRITTEN, tail_unwritten},
    {ID_SHIFTED_BY_ONE, shifted},
    {ID_CELLS_NEVER_WRITTEN, cells_unwritten},
    {ID_NOT_A_NUMBER, not_a_number},
    {ID_LAST_GROUP_WRONG, last_group_wrong},
    {ID_GROUP_EDGES_WRONG, group_edges_wrong},
    {ID_IMPRECISE_RESULT, imprecise},
    {ID_WRONG_VALUES, wrong_values},
};

void pattern_name(pool *p, const cell_comparison *c, const launch *l, diagnosis *d)
{
    const ocl_array *shape = &c->answer->values;
    output_shape v = {.pool = p, .c = c, .name = c->answer->name, .rows = 1, .columns = c->count};
    if (shape->rank == 2) {
        v.rows = shape->shape[0];
        v.columns = shape->shape[1];
    }
    // With channels, an element is not a work-item's cell, so the launch explains nothing.
    for (size_t axis = 0; l && shape->rank < 3 && axis < 2; axis++) {
        v.group[axis] = l->has_local ? l->local[axis] : 0;
        v.global[axis] = l->global[axis];
    }
    d->message = NULL;
    for (size_t i = 0; i < COUNT_OF(patterns) && !d->message; i++) {
        d->id = patterns[i].id;
        d->message = patterns[i].find(&v);
    }
    if (c->unchanged > 0 &&
        (text_equal(d->id, ID_OUTPUT_NEVER_WRITTEN) || text_equal(d->id, ID_CELLS_NEVER_WRITTEN)))
        d->id = ID_OUTPUT_UNCHANGED;
}

// ---- The mistakes that a lab expects ----

// A suspect that holds the poison says that those cells were never written.
static bool shows_suspect(const cell_comparison *c, const case_suspect *suspect, bool lost_stores)
{
    for (size_t i = 0; i < c->count; i++) {
        if (!compare_matches(c, i, &suspect->values, i))
            return false;
        const bool left_out = c->cells[i] != CELL_RIGHT && compare_is_poison(&suspect->values, i) &&
                              ocl_type_size(c->actual->type) > 1;
        if (left_out && (lost_stores || c->cells[i] != CELL_UNWRITTEN))
            return false;
    }
    return true;
}

typedef enum { SILENT, CONFIRMS, CONTRADICTS } testimony;

// What another case says of the idea that this mistake spoilt the output of that name.
static testimony ask_run(pool *p, const case_run *r, const char *output, const char *id)
{
    testimony said = SILENT;
    for (size_t n = 0; run_succeeded(r) && !r->knocked_out && n < r->data->answers.count; n++) {
        const case_answer *answer = &r->data->answers.items[n];
        if (!text_equal(answer->name, output) || !output_is_comparable(answer, &r->outputs[n]))
            continue;
        const cell_comparison c = compare(p, answer, &r->outputs[n].values);
        LIST_EACH(const case_suspect, suspect, answer->suspects) {
            if (c.first_bad == c.count || !text_equal(suspect->diagnosis, id))
                continue;
            if (shows_suspect(&c, suspect, false))
                return CONFIRMS;
            said = CONTRADICTS;
        }
    }
    return said;
}

// A few wrong values can match by luck. They did, if the other wrong cases all look different.
static bool matches_by_chance(pool *p, const cell_comparison *c, const case_suspect *suspect,
                              const case_run *r, run_list runs)
{
    enum { TELLING_VALUES = 4, TELLING_RUNS = 2 };
    if (c->wrong + c->unwritten >= TELLING_VALUES)
        return false;
    size_t against = 0;
    LIST_EACH(const case_run, other, runs) {
        if (other->data == r->data)
            continue;
        const testimony said = ask_run(p, other, c->answer->name, suspect->diagnosis);
        if (said == CONFIRMS)
            return false;
        against += said == CONTRADICTS;
    }
    return against >= TELLING_RUNS;
}

const case_suspect *pattern_find_suspect(pool *p, const cell_comparison *c, const case_run *r,
                                         run_list runs)
{
    // The simulator drops all of a store that is partly out of range.
    const bool lost_stores = run_find(r, ID_OUT_OF_RANGE_WRITE) != NULL;
    LIST_EACH(const case_suspect, suspect, c->answer->suspects)
        if (shows_suspect(c, suspect, lost_stores) && !matches_by_chance(p, c, suspect, r, runs))
            return suspect;
    return NULL;
}
