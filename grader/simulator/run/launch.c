// Sets a launch up, and runs its groups.
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "simulator/run/execute.h"

enum { USUAL_WARP = 32, USUAL_BANKS = 32 };

// For a group's registers, and again for its private and local memory.
#define MOST_BYTES ((size_t)2 << 30)

static void fill_in(run *r)
{
    sim_launch *l = &r->launch;
    l->warp_width = l->warp_width == 0 ? USUAL_WARP : l->warp_width;
    l->warp_width = l->warp_width > SIM_WIDEST_WARP ? SIM_WIDEST_WARP : l->warp_width;
    l->banks = l->banks == 0 ? USUAL_BANKS : l->banks;
    r->group_count = r->group_size = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis >= l->dimensions) {
            l->offset[axis] = 0;
            l->global[axis] = l->local[axis] = 1;
        }
        r->group_counts[axis] = l->global[axis] / l->local[axis];
        r->group_count *= r->group_counts[axis];
        r->group_size *= l->local[axis];
    }
    r->warp_count = (unsigned)((r->group_size + l->warp_width - 1) / l->warp_width);
}

static bool fits(const run *r)
{
    const sim_kernel *kernel = r->launch.kernel;
    size_t local_bytes = kernel->local_bytes;
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].space == SPACE_LOCAL)
            local_bytes += r->launch.arguments[i].size;
    return r->group_size <= SIM_LARGEST_GROUP &&
           r->code->registers.count * r->warp_count * sizeof(lanes) <= MOST_BYTES &&
           2 * (kernel->private_bytes * r->group_size + local_bytes) <= MOST_BYTES;
}

static void give_own_memory(run *r, object *o, const unsigned char *initial)
{
    const size_t size = o->size * (o->space == SPACE_PRIVATE ? r->group_size : 1);
    o->memory = pool_alloc(r->pool, sizeof *o->memory);
    *o->memory = (sim_memory){
        .data = pool_alloc(r->pool, size), .size = size, .marks = pool_alloc(r->pool, size)};
    // The compiler keeps parts of an initialiser in private variables, which each work-item has.
    for (size_t at = 0; initial && at < size; at += o->size)
        memcpy(o->memory->data + at, initial, o->size);
}

static void take_argument(run *r, object *o, const sim_parameter *parameter)
{
    const sim_argument *given = &r->launch.arguments[o->argument];
    o->memory = given->memory;
    o->start = given->offset;
    o->size = given->memory ? given->size : 0;
    o->is_read_only = given->is_read_only;
    o->is_write_only = given->is_write_only;
    if (parameter->kind == PARAMETER_POINTER || !given->memory)
        return;
    o->image = &given->image;
    layout *pixels = pool_alloc(r->pool, sizeof *pixels);
    *pixels = *o->layout;
    pixels->element_bytes = given->image.pixel_bytes;
    o->layout = pixels;
}

static void make_objects(run *r)
{
    const sim_kernel *kernel = r->launch.kernel;
    const size_t count = kernel->parameters.count;
    r->objects = pool_alloc(r->pool, r->code->variables.count * sizeof(object));
    for (size_t i = 0; i < r->code->variables.count; i++) {
        const variable *v = &r->code->variables.items[i];
        object *o = &r->objects[i];
        const bool is_parameter = i >= 1 && i <= count;
        *o = (object){.layout = &v->layout,
                      .space = v->space,
                      .argument = is_parameter ? (int)i - 1 : -1,
                      .size = v->size,
                      .may_be_written = v->may_be_written};
        if (is_parameter && v->space == SPACE_LOCAL)
            o->size = r->launch.arguments[o->argument].size;
        if (is_parameter && (v->space == SPACE_GLOBAL || v->space == SPACE_CONSTANT))
            take_argument(r, o, &kernel->parameters.items[o->argument]);
        else if (i > 0 && (o->size > 0 || v->space == SPACE_LOCAL))
            give_own_memory(r, o, v->initial);
    }
    for (object *o = r->objects + 1; o <= r->objects + count; o++)
        for (size_t other = 1; o->memory && other <= count; other++)
            o->may_be_written |=
                r->objects[other].memory == o->memory && r->objects[other].may_be_written;
}

static void make_warps(run *r)
{
    const size_t count = r->code->registers.count;
    char *room = pool_alloc(r->pool, count * r->warp_count * sizeof(lanes) + alignof(lanes));
    lanes *registers = (lanes *)(room + (0 - (uintptr_t)room) % alignof(lanes));
    r->warps = pool_alloc(r->pool, r->warp_count * sizeof(warp));
    for (unsigned i = 0; i < r->warp_count; i++) {
        r->warps[i].first_item = i * r->launch.warp_width;
        r->warps[i].registers = registers + i * count;
    }
    r->warp = r->warps;
    r->copies_made = pool_alloc(r->pool, r->group_size * sizeof(size_t));
    r->site_origins = pool_alloc(r->pool, r->code->sites.count);
}

static void begin_watching(run *r)
{
    watching *all = r->watching = pool_alloc(r->pool, sizeof *all);
    for (const watcher *const *w = all_watchers; *w; w++) {
        all->selves[all->count] = (*w)->begin(r);
        if (!all->selves[all->count])
            continue;
        all->watchers[all->count++] = *w;
        all->wants_blocks = all->wants_blocks || (*w)->entered;
        all->wants_instructions = all->wants_instructions || (*w)->executing;
    }
}

static sim_ending run_groups(run *r)
{
    make_objects(r);
    make_warps(r);
    begin_watching(r);
    hang_watch *hangs = hang_watch_new(r);
    sim_ending ending = SIM_FINISHED;
    while (ending == SIM_FINISHED && r->groups_done < r->group_count) {
        r->group = r->launch.backwards ? r->group_count - 1 - r->groups_done : r->groups_done;
        ending = group_run(r, hangs);
        if (ending == SIM_FINISHED && ++r->groups_done < r->group_count)
            ending = hang_watch_between_groups(hangs);
    }
    // What the watchers have found comes first, since it may be the cause.
    TELL_OF(r, end);
    if (ending == SIM_HUNG)
        hang_watch_report(hangs);
    return ending;
}

sim_outcome sim_run(simulator *sim, const sim_launch *launch)
{
    if (launch->kernel->native)
        return launch->kernel->native(sim, launch);
    run r = {.pool = pool_new(), .sim = sim, .launch = *launch, .code = launch->kernel->code};
    fill_in(&r);
    // The host may have set the processor to round another way, or to flush small numbers to 0.
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    const sim_ending ending = fits(&r) ? run_groups(&r) : SIM_TOO_LARGE;
    fesetenv(&hosts);
    pool_free(r.pool);
    free(r.staging);
    return (sim_outcome){ending, r.steps};
}
