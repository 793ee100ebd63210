#include "simulator/run/findings.h"

#include <inttypes.h>

#include "base/event.h"

simulator *sim_new(sim_listener listener)
{
    pool *p = pool_new();
    simulator *sim = pool_alloc(p, sizeof *sim);
    *sim = (simulator){.pool = p, .listener = listener};
    return sim;
}

void sim_free(simulator *sim)
{
    if (sim)
        pool_free(sim->pool);
}

// A pair of racing lines is one finding, whichever comes first and whatever its kind.
static bool is_same_place(const sim_finding *a, const sim_finding *b)
{
    const bool same_lines = a->line == b->line && a->other_line == b->other_line;
    const bool swapped_lines = a->line == b->other_line && a->other_line == b->line;
    if ((!same_lines && !swapped_lines) || !text_equal(a->kernel, b->kernel))
        return false;
    return (text_starts(a->id, RACE_ID_PREFIX) && text_starts(b->id, RACE_ID_PREFIX)) ||
           (same_lines && text_equal(a->id, b->id));
}

static bool is_new(const simulator *sim, const sim_finding *finding)
{
    for (size_t i = 0; i < sim->reported.count; i++)
        if (is_same_place(&sim->reported.items[i], finding))
            return false;
    return true;
}

static void tell(simulator *sim, sim_finding finding)
{
    if (!is_new(sim, &finding))
        return;
    sim->listener.found(sim->listener.context, &finding);
    finding.kernel = text_format(sim->pool, "%s", finding.kernel);
    finding.message = NULL;
    LIST_APPEND(sim->pool, sim->reported, finding);
}

bool finding_is_new(const run *r, const char *id, unsigned line, unsigned other_line)
{
    return is_new(
        r->sim, &(sim_finding){id, r->launch.kernel->name, NULL, line, other_line, 0, SIM_PROVEN});
}

bool finding_exists(const run *r, const char *prefix)
{
    for (size_t i = 0; i < r->sim->reported.count; i++) {
        const sim_finding *old = &r->sim->reported.items[i];
        if (text_starts(old->id, prefix) && text_equal(old->kernel, r->launch.kernel->name))
            return true;
    }
    return false;
}

void finding_report(const run *r, const char *id, source_point at, unsigned other_line,
                    const char *message)
{
    tell(r->sim, (sim_finding){id, r->launch.kernel->name, message, at.line, other_line, at.column,
                               SIM_PROVEN});
}

void finding_remark(const run *r, const char *id, source_point at, sim_certainty certainty,
                    const char *message)
{
    tell(r->sim,
         (sim_finding){id, r->launch.kernel->name, message, at.line, 0, at.column, certainty});
}

// A variable with no first value is one mistake, however many lines read it.
static bool is_known_variable(const simulator *sim, const origin *o)
{
    LIST_EACH(const origin, other, sim->origins)
        if (o->is_variable && other->is_variable && other->is_reported &&
            text_equal(other->array, o->array) && text_equal(other->kernel, o->kernel))
            return true;
    return false;
}

void sim_native_report(simulator *sim, const char *id, const char *kernel, const char *message)
{
    tell(sim, (sim_finding){.id = id, .kernel = kernel, .message = message});
}

void finding_report_unset(simulator *sim, mark from, unsigned use_line, const char *use)
{
    if (from < FIRST_ORIGIN || (size_t)(from - FIRST_ORIGIN) >= sim->origins.count)
        return;
    origin *o = &sim->origins.items[from - FIRST_ORIGIN];
    if (o->has_raced || o->is_reported || is_known_variable(sim, o))
        return;
    o->is_reported = true;
    if (!o->array) {
        tell(sim, (sim_finding){ID_DIVISION_BY_ZERO, o->kernel, o->text, o->line, 0, o->column,
                                SIM_PROVEN});
        return;
    }
    const char *message = text_format(sim->pool, "%s %s depends on such a value.", o->text, use);
    tell(sim, (sim_finding){ID_UNSET_VALUE, o->kernel, message, o->line, use_line, o->column,
                            SIM_PROVEN});
}

static const char *id_text(const run *r, const size_t id[3])
{
    if (r->launch.dimensions == 1)
        return text_format(r->pool, "%zu", id[0]);
    if (r->launch.dimensions == 2)
        return text_format(r->pool, "(%zu, %zu)", id[0], id[1]);
    return text_format(r->pool, "(%zu, %zu, %zu)", id[0], id[1], id[2]);
}

static void spread_out(size_t number, const size_t sizes[3], size_t id[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        id[axis] = number % sizes[axis];
        number /= sizes[axis];
    }
}

const char *words_for_group(const run *r, size_t group)
{
    size_t id[3];
    spread_out(group, r->group_counts, id);
    return id_text(r, id);
}

const char *words_for_item(const run *r, size_t group, uint64_t item)
{
    size_t group_id[3];
    size_t id[3];
    spread_out(group, r->group_counts, group_id);
    spread_out(item, r->launch.local, id);
    for (size_t axis = 0; axis < 3; axis++)
        id[axis] += group_id[axis] * r->launch.local[axis] + r->launch.offset[axis];
    return id_text(r, id);
}

const char *words_for_lane(const run *r, uint64_t lane)
{
    return text_format(r->pool, "Work-item %s",
                       words_for_item(r, r->group, r->warp->first_item + lane));
}

const char *words_for_actor(const run *r, const memory_access *a, uint64_t lane)
{
    return a->is_by_group ? text_format(r->pool, "A copy by group %s", words_for_group(r, r->group))
                          : words_for_lane(r, lane);
}

int64_t element_index(const object *o, int64_t offset)
{
    const int64_t step = (int64_t)o->layout->element_bytes;
    const int64_t found = offset / step - (offset % step < 0 ? 1 : 0);
    const int64_t wrap = INT64_C(1) << 32;
    const int64_t near = INT64_C(1) << 24;
    return found >= wrap - near && found < wrap ? found - wrap : found;
}

const char *words_for_element(const run *r, const object *o, int64_t offset)
{
    const layout *l = o->layout;
    const int64_t flat = element_index(o, offset);
    if (l->is_scalar && flat == 0)
        return l->name;
    if (flat < 0)
        return text_format(r->pool, "%s[%" PRId64 "]", l->name, flat);
    size_t rest = (size_t)flat;
    const size_t *extent = o->image ? o->image->extent : NULL;
    if (extent && extent[2] > 1)
        return text_format(r->pool, "pixel (%zu, %zu, %zu) of %s", rest % extent[0],
                           rest / extent[0] % extent[1], rest / extent[0] / extent[1], l->name);
    if (extent)
        return text_format(r->pool, "pixel (%zu, %zu) of %s", rest % extent[0], rest / extent[0],
                           l->name);
    // A parameter points to many of its type. A variable is one, so its first extent is implied.
    const char *inner = "";
    for (size_t i = l->extents.count; i > (o->argument < 0 ? 1U : 0U); i--) {
        const size_t extent = l->extents.items[i - 1] > 0 ? l->extents.items[i - 1] : 1;
        inner = text_format(r->pool, "[%zu]%s", rest % extent, inner);
        rest /= extent;
    }
    return text_format(r->pool, "%s[%zu]%s", l->name, rest, inner);
}
