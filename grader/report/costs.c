// A kernel's cost beside the solution's, the best known and the rest of the class's.
#include <inttypes.h>
#include <string.h>

#include "report/html.h"
#include "report/report.h"

enum { RANKS_UNFOLDED = 10 };

static const char *ratio(pool *p, uint64_t value, uint64_t other)
{
    return text_format(p, "%.2f times", (double)value / (double)other);
}

const char *report_comparison(pool *p, const check_count *count)
{
    const char *best = count->best == 0
                           ? ""
                           : text_format(p, ", and %s the best known, %" PRIu64,
                                         ratio(p, count->value, count->best), count->best);
    return text_format(p, "Your %s, %" PRIu64 ", is %s the solution's %" PRIu64 "%s.",
                       count->measure, count->value, ratio(p, count->value, count->solution),
                       count->solution, best);
}

void report_keep_costs(pool *p, ranked_costs *costs, const result *r, const char *link)
{
    LIST_EACH(const check_result, check, r->checks) {
        if (!result_check_has_cost(check))
            continue;
        ranked_cost cost = {text_keep(p, check->name), text_keep(p, report_student(p, r)),
                            text_keep(p, link), check->count};
        cost.count.measure = MEASURE_COST;
        LIST_APPEND(p, *costs, cost);
    }
}

static int by_check_and_cost(const void *left, const void *right)
{
    const ranked_cost *a = left;
    const ranked_cost *b = right;
    if (!text_equal(a->check, b->check))
        return strcmp(a->check, b->check);
    if (a->count.value != b->count.value)
        return a->count.value < b->count.value ? -1 : 1;
    return strcmp(a->student, b->student);
}

static void put_card(FILE *out, const ranked_cost *costs, size_t count)
{
    LOCAL_POOL(p);
    const check_count *first = &costs[0].count;
    html_put(out,
             "<div class=\"card ranks\">\n<h3>Costs <small>check <code>%s</code>, lowest first",
             costs[0].check);
    fprintf(out, "; the solution has %" PRIu64, first->solution);
    if (first->best > 0)
        fprintf(out, " and the best known %" PRIu64, first->best);
    fputs("</small></h3>\n<table>\n", out);
    for (size_t i = 0, rank = 1; i < count; i++) {
        const check_count *cost = &costs[i].count;
        if (i > 0 && cost->value != costs[i - 1].count.value)
            rank = i + 1;
        if (i == RANKS_UNFOLDED)
            html_put(out, "</table>\n<details><summary>%zu more</summary>\n<table>\n", count - i);
        html_put(out,
                 "<tr><td class=\"number\">%zu<th scope=\"row\"><a href=\"%s\"><bdi>%s</bdi></a>"
                 "<td class=\"number\">%s<td class=\"number\">%s\n",
                 rank, costs[i].link, costs[i].student, text_format(p, "%" PRIu64, cost->value),
                 ratio(p, cost->value, cost->solution));
    }
    fputs(count > RANKS_UNFOLDED ? "</table>\n</details>\n</div>\n" : "</table>\n</div>\n", out);
}

void report_cost_ranks(FILE *out, ranked_costs costs)
{
    LIST_SORT(costs, by_check_and_cost);
    for (size_t start = 0, end = 0; start < costs.count; start = end) {
        while (end < costs.count && text_equal(costs.items[end].check, costs.items[start].check))
            end++;
        put_card(out, costs.items + start, end - start);
    }
}
