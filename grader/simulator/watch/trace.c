// Records what a launch did, for the trace page, and chooses the groups to keep of a large one.
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/watch/trace.h"
#include "simulator/watch/watchers.h"

enum {
    // In bytes of the file. The grader adds the answers and the page's code to that.
    MOST_BYTES = 2400000,
    LEAST_ROOM = 1000000,
    // Groups are recorded in case they go wrong, up to this much. The last one always is.
    MOST_EFFORT = 40000000,
    STEP_BYTES = 70,
    RUN_BYTES = 12,
    MOST_SIGNS = 1000,
};

enum { END_OF_KERNEL = 0, STOPPED = -1 };

// Arguments in their order, and then variables by name.
static int compare_arrays(const void *a, const void *b)
{
    const object *x = *(const object *const *)a, *y = *(const object *const *)b;
    if (x->argument != y->argument)
        return (unsigned)x->argument < (unsigned)y->argument ? -1 : 1;
    const int by_name = strcmp(x->layout->name, y->layout->name);
    return by_name ? by_name : (x > y) - (x < y);
}

static void find_arrays(recorder *t)
{
    const run *r = t->r;
    t->array_of = pool_alloc(r->pool, r->code->variables.count * sizeof *t->array_of);
    for (size_t i = 0; i < r->code->variables.count; i++) {
        const object *o = &r->objects[i];
        t->array_of[i] = NOT_DRAWN;
        if (i > 0 && o->memory && o->space != SPACE_PRIVATE && !is_compilers_constant(o))
            LIST_APPEND(r->pool, t->arrays, o);
    }
    LIST_SORT(t->arrays, compare_arrays);
    for (size_t i = 0; i < t->arrays.count; i++)
        t->array_of[t->arrays.items[i] - r->objects] = (int)i;
}

// A buffer is in the page up to three times: before, after and as expected.
static void keep_first_contents(recorder *t)
{
    size_t taken = 0;
    t->before = pool_alloc(t->r->pool, t->arrays.count * sizeof *t->before);
    for (size_t i = 0; i < t->arrays.count; i++) {
        if (t->arrays.items[i]->space == SPACE_LOCAL)
            continue;
        t->before[i] = trace_snapshot(t->r->pool, t->arrays.items[i]);
        taken += 3 * strlen(t->before[i].hex);
    }
    t->room = taken < MOST_BYTES - LEAST_ROOM ? MOST_BYTES - taken : LEAST_ROOM;
}

static void *begin(run *r)
{
    if (!r->launch.trace)
        return NULL;
    recorder *t = pool_alloc(r->pool, sizeof *t);
    t->r = r;
    t->first_finding = t->findings_seen = r->sim->reported.count;
    find_arrays(t);
    keep_first_contents(t);
    t->moves = moves_new(r);
    t->flow = flow_new(r);
    t->accesses = accesses_new(t);
    return t;
}

// ---- Signs of faults ----

static void add_sign(recorder *t, sign_kind kind, unsigned line, unsigned other_line, int item)
{
    LIST_EACH(const fault_sign, old, t->signs)
        if (old->kind == kind && old->line == line && old->other_line == other_line)
            return;
    if (t->signs.count == MOST_SIGNS)
        return;
    const int64_t move = trace_is_on(t) ? (int64_t)t->group->moves.count - 1 : -1;
    LIST_APPEND(t->r->pool, t->signs,
                ((fault_sign){kind, line, other_line, t->r->group, move, item}));
    if (t->group)
        t->group->is_suspect = true;
}

static int first_item_of(const recorder *t, lane_mask mask)
{
    return (int)(t->r->warp->first_item + first_lane(mask));
}

static void notice_findings(recorder *t)
{
    const simulator *sim = t->r->sim;
    for (; t->findings_seen < sim->reported.count; t->findings_seen++)
        add_sign(t, SIGN_FINDING, sim->reported.items[t->findings_seen].line, 0, UNKNOWN_ITEM);
}

static void check_failed(void *self, const instruction *check, lane_mask failed)
{
    add_sign(self, SIGN_STRAY, check->line, 0, first_item_of(self, failed));
}

static void used_unset(void *self, const instruction *in, mark from, const char *use)
{
    (void)from, (void)use;
    add_sign(self, SIGN_UNSET, in->line, 0, UNKNOWN_ITEM);
}

static void conflicted(void *self, const conflict *c)
{
    recorder *t = self;
    add_sign(t, SIGN_RACE, c->later.line, c->earlier.line,
             c->later.item == WHOLE_GROUP ? UNKNOWN_ITEM : (int)c->later.item);
    if (trace_is_on(t))
        accesses_add_race(t, c);
}

// ---- A group ----

static void group_began(void *self)
{
    recorder *t = self;
    t->step = 0;
    if (t->effort > MOST_EFFORT && t->r->groups_done + 1 < t->r->group_count)
        return;
    pool *own = pool_new();
    t->group = pool_alloc(own, sizeof *t->group);
    *t->group = (group_record){.pool = own, .number = t->r->group};
    moves_begin_group(t);
    flow_begin_group(t);
}

static void entered(void *self, const block *b)
{
    recorder *t = self;
    if (!trace_is_on(t))
        return;
    moves_entered(t, b);
    accesses_entered(t, b);
}

static void executing(void *self, const instruction *in)
{
    recorder *t = self;
    notice_findings(t);
    if (trace_is_on(t) && t->group->bytes > t->room) {
        moves_close(t);
        t->group->is_cut = true;
    }
    if (!trace_is_on(t))
        return;
    moves_executing(t, in);
    flow_executing(t, in);
}

static void executed(void *self, const instruction *in)
{
    if (in->kind >= DO_LOAD && trace_is_on(self))
        accesses_settle(self);
}

static void accessed(void *self, const memory_access *a)
{
    recorder *t = self;
    if (a->strays)
        add_sign(t, SIGN_STRAY, a->instruction->line, 0,
                 a->is_by_group ? UNKNOWN_ITEM : first_item_of(t, a->strays));
    // One wait may complete copies of any size.
    if (trace_is_on(t) && a->is_by_group && t->group->bytes > t->room) {
        accesses_settle(t);
        t->group->is_cut = true;
    }
    if (trace_is_on(t) && a->size > 0)
        accesses_add(t, a);
}

static void end_step(recorder *t, int64_t line, size_t arrived)
{
    notice_findings(t);
    accesses_end_step(t);
    t->step++;
    if (!trace_is_on(t))
        return;
    moves_close(t);
    group_record *g = t->group;
    trace_step step = {line, .arrived = arrived};
    for (size_t i = 0; i < t->arrays.count; i++) {
        if (t->arrays.items[i]->space != SPACE_LOCAL)
            continue;
        const snapshot now = trace_snapshot(g->pool, t->arrays.items[i]);
        LIST_APPEND(g->pool, step.memory, now);
        g->bytes += STEP_BYTES + strlen(now.hex) + RUN_BYTES * now.unset.count;
    }
    if (step.memory.count > 0)
        LIST_APPEND(g->pool, g->steps, step);
}

static void met(void *self, const meeting *m)
{
    end_step(self, m->barrier->line, m->arrived);
}

static size_t waiting_items(const run *r)
{
    size_t count = 0;
    for (unsigned w = 0; w < r->warp_count; w++)
        for (unsigned i = 0; i < r->warps[w].waiting_count; i++)
            count += lane_count(r->warps[w].waiting[i].mask);
    return count;
}

// Drops the latest groups in which nothing went wrong, if that makes enough room.
static bool make_room(recorder *t, const group_record *g)
{
    size_t taken = 0;
    size_t spare = 0;
    for (size_t i = 0; i < t->kept.count; i++) {
        taken += t->kept.items[i]->bytes;
        spare += g->is_suspect && !t->kept.items[i]->is_suspect ? t->kept.items[i]->bytes : 0;
    }
    if (taken > spare && taken - spare + g->bytes > t->room)
        return false;
    for (size_t i = t->kept.count; i-- > 0 && taken + g->bytes > t->room;) {
        const group_record *old = t->kept.items[i];
        if (old->is_suspect)
            continue;
        taken -= old->bytes;
        pool_free(old->pool);
        for (size_t k = i + 1; k < t->kept.count; k++)
            t->kept.items[k - 1] = t->kept.items[k];
        t->kept.count--;
        t->is_cut = true;
    }
    return true;
}

static void group_ended(void *self, bool has_finished)
{
    recorder *t = self;
    if (!has_finished)
        add_sign(t, SIGN_HANG, 0, 0, UNKNOWN_ITEM);
    end_step(t, has_finished ? END_OF_KERNEL : STOPPED, has_finished ? 0 : waiting_items(t->r));
    group_record *g = t->group;
    t->group = NULL;
    const bool is_kept = g && (g->is_suspect || !t->is_cut) && make_room(t, g);
    t->is_cut = t->is_cut || !is_kept || g->is_cut;
    t->effort += g ? g->bytes : 0;
    if (is_kept)
        LIST_APPEND(t->r->pool, t->kept, g);
    else if (g)
        pool_free(g->pool);
}

static void end(void *self)
{
    const recorder *t = self;
    trace_write(t);
    for (size_t i = 0; i < t->kept.count; i++)
        pool_free(t->kept.items[i]->pool);
}

const watcher trace_watcher = {
    .begin = begin,
    .group_began = group_began,
    .entered = entered,
    .executing = executing,
    .executed = executed,
    .accessed = accessed,
    .check_failed = check_failed,
    .used_unset = used_unset,
    .met = met,
    .conflicted = conflicted,
    .group_ended = group_ended,
    .end = end,
};
