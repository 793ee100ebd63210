// Finds barriers that the work-items of a group do not all reach together.
#include "base/event.h"
#include "simulator/run/findings.h"
#include "simulator/watch/watchers.h"

static void *begin(run *r)
{
    return r;
}

static void met(void *self, const meeting *m)
{
    const run *r = self;
    if (m->arrived == r->group_size && m->has_same_operands)
        return;
    const unsigned line = m->barrier->line;
    size_t reached = 0;
    unsigned other_line = 0;
    for (const warp *w = r->warps; w < r->warps + r->warp_count; w++) {
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
            if (p->barrier->line == line)
                reached += lane_count(p->mask);
            else if (other_line == 0 || p->barrier->line < other_line)
                other_line = p->barrier->line;
        }
    }
    if (!finding_is_new(r, ID_DIVERGENT_BARRIER, line, other_line))
        return;
    const char *group = words_for_group(r, r->group);
    const char *message =
        reached == r->group_size
            ? text_format(r->pool,
                          "The %zu work-items of group %s reach line %u, but not all by the same "
                          "calls and with the same arguments.",
                          reached, group, line)
            : text_format(r->pool,
                          "Only %zu of the %zu work-items of group %s reach%s the barrier on line "
                          "%u.",
                          reached, r->group_size, group, reached == 1 ? "es" : "", line);
    if (other_line != 0)
        message =
            text_format(r->pool, "%s Others wait at the one on line %u.", message, other_line);
    finding_report(r, ID_DIVERGENT_BARRIER, point_of(m->barrier), other_line, message);
}

const watcher barriers_watcher = {.begin = begin, .met = met};
