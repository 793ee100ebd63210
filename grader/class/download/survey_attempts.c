// Linking the attempts that share a student, so that they can be handed over oldest first.
#include <string.h>

#include "class/download/survey.h"

typedef struct {
    const char *student;
    attempt *attempt;
} share;

static int by_student(const void *a, const void *b)
{
    return strcmp(((const share *)a)->student, ((const share *)b)->student);
}

static int oldest_first(const void *a, const void *b)
{
    const attempt *x = *(attempt *const *)a;
    const attempt *y = *(attempt *const *)b;
    int order = strcmp(x->order ? x->order : "", y->order ? y->order : "");
    return order ? order : strcmp(x->members.items[0].id, y->members.items[0].id);
}

static history *whole_of(history *h)
{
    for (; h->merged_into; h = h->merged_into)
        if (h->merged_into->merged_into)
            h->merged_into = h->merged_into->merged_into;
    return h;
}

void survey_link_attempts(survey *s)
{
    LIST_OF(share) shares = {0};
    LIST_SORT(s->attempts, oldest_first); // NOLINT(bugprone-sizeof-expression)
    for (size_t i = 0; i < s->attempts.count; i++) {
        attempt *a = s->attempts.items[i];
        a->history = pool_alloc(s->pool, sizeof *a->history);
        for (size_t m = 0; m < a->members.count; m++)
            LIST_APPEND(s->pool, shares, ((share){a->members.items[m].id, a}));
    }
    LIST_SORT(shares, by_student);
    for (size_t i = 1; i < shares.count; i++) {
        history *x = whole_of(shares.items[i - 1].attempt->history);
        history *y = whole_of(shares.items[i].attempt->history);
        if (x != y && by_student(&shares.items[i - 1], &shares.items[i]) == 0)
            y->merged_into = x;
    }
    for (size_t i = 0; i < s->attempts.count; i++) {
        attempt *a = s->attempts.items[i];
        history *h = a->history = whole_of(a->history);
        if (h->attempts.count == 0)
            LIST_APPEND(s->pool, s->histories, h); // NOLINT(bugprone-sizeof-expression)
        LIST_APPEND(s->pool, h->attempts, a);      // NOLINT(bugprone-sizeof-expression)
        h->entries += a->entries;
    }
}
