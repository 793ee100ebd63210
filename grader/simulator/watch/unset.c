// Finds unset values that decide a branch or are used as an index. The findings wait for the launch
// to end, since a race may turn out to explain them. Only an access out of range hurries them, so
// that the order of the findings shows which of the two came first.
#include "simulator/run/findings.h"
#include "simulator/watch/watchers.h"

typedef struct {
    run *run;
    bool has_strayed;
    struct {
        const char *use; // the first, or NULL
        unsigned line;
    } by_origin[LAST_ORIGIN + 1];
} uses;

static void *begin(run *r)
{
    uses *u = pool_alloc(r->pool, sizeof *u);
    u->run = r;
    return u;
}

static void used_unset(void *self, const instruction *in, mark from, const char *use)
{
    uses *u = self;
    if (u->by_origin[from].use)
        return;
    u->by_origin[from].use = use;
    u->by_origin[from].line = in->line;
}

static void report_use(const uses *u, size_t origin_number)
{
    const mark from = (mark)(FIRST_ORIGIN + origin_number);
    const unsigned line = u->by_origin[from].line;
    if (u->by_origin[from].use)
        finding_report_unset(
            u->run->sim, from, line,
            text_format(u->run->pool, "%s on line %u", u->by_origin[from].use, line));
}

// A race in this launch can explain only a read of what this launch may write.
static void accessed(void *self, const memory_access *a)
{
    uses *u = self;
    if (a->strays == 0 || u->has_strayed)
        return;
    u->has_strayed = true;
    for (size_t i = 0; i < u->run->sim->origins.count; i++) {
        const object *source = u->run->sim->origins.items[i].object;
        if (!source || source->space == SPACE_PRIVATE || !source->may_be_written)
            report_use(u, i);
    }
}

static void end(void *self)
{
    const uses *u = self;
    simulator *sim = u->run->sim;
    for (size_t i = 0; i < sim->origins.count; i++) {
        origin *o = &sim->origins.items[i];
        o->has_raced = o->has_raced || (o->object && o->object->has_raced);
        o->object = NULL;
        report_use(u, i);
    }
}

const watcher unset_watcher = {
    .begin = begin, .accessed = accessed, .used_unset = used_unset, .end = end};
