// Finds data races in local and global memory, by the memory model and not by the order that ran.
//
// Two accesses are in order if one work-item makes both, if they are in one group and a barrier that
// fences their memory lies between them, or if a lock or a flag orders them. Lanes that run in step
// are not thereby in order. Accesses that are not in order race, unless
//   - both read, or both are atomic;
//   - both store the same value;
//   - one is atomic and the other a peek: a read that leads up to an atomic swap, minimum or
//     maximum of the same cell, which works even if the value has changed since.
#include "simulator/watch/races.h"

#include "simulator/watch/watchers.h"

enum { LARGEST_CELL_SHIFT = 4 };

static void *begin(run *r)
{
    races *self = pool_alloc(r->pool, sizeof *self);
    *self = (races){.run = r,
                    .shadows = pool_alloc(r->pool, r->code->variables.count * sizeof(shadow *)),
                    .locks = r->code->observes_atomics ? locks_new(r) : NULL,
                    .readers = pool_alloc(r->pool, r->code->sites.count * sizeof(readers)),
                    .peeks = pool_alloc(r->pool, r->code->sites.count),
                    .objects = pool_alloc(r->pool, r->code->sites.count * sizeof(object *)),
                    .own = own_cells_new(r)};
    for (size_t i = 0; i < r->code->variables.count; i++) {
        const object *o = &r->objects[i];
        if (!o->memory || !o->may_be_written || o->space == SPACE_PRIVATE)
            continue;
        for (size_t other = 0; other < i && o->argument >= 0; other++)
            if (r->objects[other].memory == o->memory)
                self->shadows[i] = self->shadows[other];
        if (self->shadows[i])
            continue;
        self->shadows[i] = pool_alloc(r->pool, sizeof(shadow));
        *self->shadows[i] = (shadow){.size = o->memory->size,
                                     .space = o->space == SPACE_LOCAL ? IN_LOCAL : IN_GLOBAL,
                                     .shift = LARGEST_CELL_SHIFT};
    }
    return self;
}

static void forget_visits(races *self)
{
    for (size_t i = 0; i < self->run->code->variables.count; i++)
        if (self->shadows[i])
            shadow_free(self->shadows[i]);
    writers_clear(&self->writers);
}

static void start_afresh(races *self)
{
    self->group_start = self->last_barrier = self->time;
    self->windows[IN_LOCAL] = (window){1, self->time};
    self->windows[IN_GLOBAL] = (window){self->time, self->time};
    LIST_APPEND(self->run->pool, self->group_starts, self->time);
    if (self->locks)
        locks_begin_group(self->locks, self->time);
}

// After four billion ticks the clock starts again, and what came before is forgotten.
static void tick(races *self)
{
    if (++self->time != 0)
        return;
    forget_visits(self);
    self->time = 1;
    self->group_starts.count = 0;
    self->locks = self->locks ? locks_new(self->run) : NULL;
    start_afresh(self);
}

static void group_began(void *pointer)
{
    races *self = pointer;
    tick(self);
    self->barriers = 0;
    writers_clear(&self->writers);
    start_afresh(self);
}

static void met(void *pointer, const meeting *m)
{
    races *self = pointer;
    tick(self);
    self->barriers++;
    self->last_barrier = self->time;
    for (shared_space space = 0; space < SHARED_SPACES; space++)
        if (fences_space(m->fences, space))
            self->windows[space].unfenced = self->time;
    if (self->writers.count > 0)
        writers_clear(&self->writers);
    if (self->locks)
        locks_note_barrier(self->locks, m->fences, self->time);
}

static void fenced(void *pointer, unsigned fences)
{
    races *self = pointer;
    if (!self->locks)
        return;
    tick(self);
    EACH_LANE(lane, self->run->active)
        locks_note_fence(self->locks, self->run->warp->first_item + (unsigned)lane, fences,
                         self->time);
}

static void accessed(void *pointer, const memory_access *a)
{
    races *self = pointer;
    self->objects[a->instruction->site] = a->object;
    if (a->object->space == SPACE_LOCAL)
        own_cells_note(self->own, a, self->barriers);
    races_visit(self, a);
}

static void end(void *pointer)
{
    races *self = pointer;
    forget_visits(self);
    races_report(self->run, own_cells_explain(self->own, self->found), self->peeks);
}

const watcher races_watcher = {.begin = begin,
                               .group_began = group_began,
                               .accessed = accessed,
                               .fenced = fenced,
                               .met = met,
                               .end = end};
