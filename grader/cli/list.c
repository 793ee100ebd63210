// clkit list: the labs, and where the student stands in each.
#include <inttypes.h>

#include "base/encoding.h"
#include "cli/cli.h"

enum { WIDTH = 80, MARK_WIDTH = 2, GAP = 2, NARROWEST_TITLE = 12 };

static const char *state_text(pool *p, const lab_status *s)
{
    if (s->problem)
        return "progress unreadable";
    if (s->state == LAB_NOT_STARTED)
        return "not started";
    if (s->state == LAB_DONE)
        return result_has_status(s->last, STATUS_WAITING) ? "done, waiting for a mark" : "done";
    if (!s->last)
        return "edited, not checked yet";
    if (s->state == LAB_EDITED)
        return "edited since the last check";
    return text_format(p, "%u/%u%s", result_score(s->last), result_max_score(s->last),
                       s->last->incomplete ? ", incomplete" : "");
}

// Pads or cuts by characters, where printf would count bytes.
static const char *fitted(pool *p, const char *text, size_t width)
{
    const char *shown = encoding_one_line(p, text, KIB);
    for (size_t limit = 4 * width; encoding_width(shown) > width && limit > 0; limit--)
        shown = encoding_one_line(p, text, limit);
    return text_format(p, "%s%*s", shown, (int)(width - encoding_width(shown)), "");
}

static void print_rows(FILE *out, pool *p, const lab_status *labs, size_t count,
                       const lab_status *next)
{
    size_t name_width = 0;
    size_t state_width = 0;
    for (size_t i = 0; i < count; i++) {
        size_t name = encoding_width(labs[i].lab->name);
        size_t state = encoding_width(state_text(p, &labs[i]));
        name_width = name > name_width ? name : name_width;
        state_width = state > state_width ? state : state_width;
    }
    size_t used = MARK_WIDTH + name_width + state_width + 2 * GAP;
    size_t title_width = used + NARROWEST_TITLE < WIDTH ? WIDTH - used : NARROWEST_TITLE;
    for (const lab_status *s = labs; s < labs + count; s++)
        fprintf(out, "%s %s  %s  %s\n", s == next ? ">" : " ", fitted(p, s->lab->name, name_width),
                fitted(p, s->lab->title, title_width), state_text(p, s));
}

static void print_total(FILE *out, const lab_status *labs, size_t count)
{
    size_t done = 0;
    unsigned points = 0;
    for (size_t i = 0; i < count; i++) {
        done += labs[i].state == LAB_DONE;
        points += labs[i].last ? result_score(labs[i].last) : 0;
    }
    fprintf(out, "\nTotal: %zu of %zu lab%s done, %u/%zu points.\n", done, count,
            text_plural(count), points, count * LAB_POINTS);
}

// A cost from before the lab or the cost model changed is left out.
static void print_costs(FILE *out, pool *p, const lab_status *labs, size_t count)
{
    enum { NAME_WIDTH = 36 };
    bool has_heading = false;
    for (const lab_status *s = labs; s < labs + count; s++) {
        LIST_EACH(const lowest_cost, cost, s->costs) {
            const lab_check *check = lab_find_check(s->lab, cost->check);
            if (!check || check->solution != cost->solution)
                continue;
            if (!has_heading)
                fprintf(out, "\n  %-*s %12s %12s %12s\n", NAME_WIDTH, "Lowest cost so far", "yours",
                        "solution", "best known");
            has_heading = true;
            fprintf(out, "  %s %12" PRIu64 " %12" PRIu64 " %12s\n",
                    fitted(p, text_format(p, "%s, %s", s->lab->name, check->name), NAME_WIDTH),
                    cost->lowest, check->solution,
                    check->best ? text_format(p, "%" PRIu64, check->best) : "-");
        }
    }
}

bool list_print(FILE *out, pool *p, const course *c, fault *f)
{
    size_t count = c->labs.count;
    lab_status *labs = pool_alloc(p, count * sizeof *labs);
    const lab_status *next = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!work_status(p, c, c->labs.items[i], &labs[i], f))
            return false;
        if (!next && labs[i].state != LAB_DONE)
            next = &labs[i];
    }
    print_rows(out, p, labs, count, next);
    print_costs(out, p, labs, count);
    print_total(out, labs, count);
    if (c->is_installed)
        fputs("These are the installed labs. 'clkit handout DIR' makes a copy to work in.\n", out);
    else if (next)
        fprintf(out, "Next: %s. Its lesson is labs/%s/README.md.\n", next->lab->name,
                next->lab->name);
    for (size_t i = 0; i < count; i++)
        if (labs[i].problem)
            fprintf(out, "%s\n", encoding_printable(p, labs[i].problem, 8 * KIB));
    return true;
}

static exit_status run_list(cli_call *call)
{
    const course *c = work_recover(call->pool, course_open(call->pool, &call->fault));
    return c && list_print(stdout, call->pool, c, &call->fault) ? EXIT_OK : cli_fail(call);
}

static const cli_option options[] = {{0}};

const cli_command list_command = {
    "list", "", 0, "Show the labs, your progress and what is next", options, run_list};
