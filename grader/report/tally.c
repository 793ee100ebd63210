#include "report/tally.h"

#include <string.h>

static tally_entry *entry_named(pool *p, tally_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].name, name))
            return &list->items[i];
    tally_entry entry = {.name = text_format(p, "%s", name)};
    LIST_APPEND(p, *list, entry);
    return &list->items[list->count - 1];
}

static void add_score(pool *p, tally *t, const result *r)
{
    double most = result_max_score(r);
    double percent = result_score(r) < most ? 100.0 * result_score(r) / most : 100;
    LIST_APPEND(p, t->percents, percent);
    t->bins[(size_t)percent / 10]++;
}

static const char *why_of(const result *r, const char *id)
{
    for (size_t i = 0; i < r->checks.count; i++) {
        const diagnosis_list *list = &r->checks.items[i].diagnoses;
        for (size_t d = 0; d < list->count; d++)
            if (list->items[d].why && text_equal(list->items[d].id, id))
                return list->items[d].why;
    }
    return NULL;
}

static void add_causes(pool *p, tally *t, const result *r)
{
    pool *scratch = pool_new();
    text_list ids = result_causes(scratch, r);
    for (size_t i = 0; i < ids.count; i++) {
        tally_entry *cause = entry_named(p, &t->causes, ids.items[i]);
        const char *why = why_of(r, cause->name);
        cause->students++;
        if (why && !cause->why)
            cause->why = text_format(p, "%s", why);
    }
    pool_free(scratch);
}

void tally_add(pool *p, tally *t, const result *r)
{
    if (!text_equal(result_standing(r), "graded"))
        return;
    add_score(p, t, r);
    add_causes(p, t, r);
    for (size_t i = 0; i < r->checks.count; i++) {
        tally_entry *check = entry_named(p, &t->checks, r->checks.items[i].name);
        check->students += r->checks.items[i].status == STATUS_PASS;
        check->out_of++;
    }
}

static int by_value(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

static int commonest_first(const void *left, const void *right)
{
    const tally_entry *a = left;
    const tally_entry *b = right;
    if (a->students != b->students)
        return a->students > b->students ? -1 : 1;
    return strcmp(a->name, b->name);
}

void tally_finish(tally *t)
{
    size_t n = t->percents.count;
    if (n == 0)
        return;
    LIST_SORT(t->causes, commonest_first);
    LIST_SORT(t->percents, by_value);
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += t->percents.items[i];
    t->mean = sum / (double)n;
    t->median = (t->percents.items[(n - 1) / 2] + t->percents.items[n / 2]) / 2;
}
