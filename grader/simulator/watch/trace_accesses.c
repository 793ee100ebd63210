// Records a group's accesses with their values, its requests and its races.
#include <inttypes.h>
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/watch/trace.h"

enum { ACCESS_BYTES = 36, RACE_BYTES = 34, REQUEST_BYTES = 8, LARGEST_VALUE = 128 };
enum { KINDS = ACCESS_ATOMIC + 1, RACE_PLACE_BITS = 18, MOST_RACES = 100000 };

struct access_state {
    requests *requests;
    size_t *sites; // for each instruction and kind, from 1 in the order of their first requests
    size_t site_count;
    const instruction *instruction; // of the accesses that are not yet settled, or NULL
    size_t unsettled;               // the first of them
    uint64_t *race_places;          // by hash; 0 is free
    size_t race_count;
    size_t steps_ended; // in the whole launch
};

// It is negative before the array's start, also where an index of type uint has wrapped.
static int64_t drawn_offset(const object *o, int64_t offset)
{
    const int64_t size = o->layout->element_bytes ? (int64_t)o->layout->element_bytes : 1;
    return element_index(o, offset) * size + (offset % size + size) % size;
}

static void put_strays(const recorder *t, FILE *row, const request *q)
{
    const group_record *g = t->group;
    const access_state *s = t->accesses;
    lane_mask put = 0;
    for (size_t i = s->unsettled; s->instruction == q->instruction && i < g->accesses.count; i++) {
        const trace_access *a = &g->accesses.items[i];
        const unsigned lane = (unsigned)a->item % t->r->launch.warp_width;
        if (!a->is_stray || a->kind != q->kind || a->item < 0 || (put & lane_bit(lane)))
            continue;
        put |= lane_bit(lane);
        fprintf(row, ",[%u,%d,%" PRId64 ",%zu,1]", lane, trace_array_of(t, a->object), a->offset,
                q->size);
    }
}

static void serve(void *self, const request *q)
{
    recorder *t = self;
    const run *r = t->r;
    access_state *s = t->accesses;
    EACH_LANE(lane, q->lanes) {
        if (!trace_is_on(t) || trace_array_of(t, q->objects[lane]) == NOT_DRAWN)
            return;
    }
    size_t *site = &s->sites[(q->instruction - r->code->instructions.items) * KINDS + q->kind];
    if (*site == 0)
        *site = ++s->site_count;
    const effort e = q->is_local ? request_bank_passes(q, r->launch.banks) : request_sectors(q);
    memory_file text;
    FILE *row = memory_file_open(&text);
    fprintf(row, "%zu,%d,%zu,%u,%" PRIu32 ",%zu,%zu", *site - 1, (int)q->kind, r->group,
            q->first_item / r->launch.warp_width, q->instruction->line, e.actual, e.least);
    EACH_LANE(lane, q->lanes) {
        fprintf(row, ",[%" PRIu64 ",%d,%" PRId64 ",%zu]", lane, trace_array_of(t, q->objects[lane]),
                requests_offset(s->requests, q, lane), q->size);
    }
    put_strays(t, row, q);
    group_record *g = t->group;
    const bytes made = memory_file_close(g->pool, &text);
    LIST_APPEND(g->pool, g->requests, ((trace_row){g->moves.count - 1, made.data}));
    g->bytes += REQUEST_BYTES + made.size;
}

access_state *accesses_new(recorder *t)
{
    run *r = t->r;
    access_state *s = pool_alloc(r->pool, sizeof *s);
    s->requests = requests_new(r, serve, t);
    s->sites = pool_alloc(r->pool, r->code->instructions.count * KINDS * sizeof *s->sites);
    s->race_places = pool_alloc(r->pool, sizeof *s->race_places << RACE_PLACE_BITS);
    return s;
}

void accesses_entered(recorder *t, const block *b)
{
    requests_entered(t->accesses->requests, b);
}

// A copy moves padding too, so its value is unset only if all of it is.
static mark mark_of(const trace_access *a, const instruction *in)
{
    const object *o = a->object;
    const bool is_copy = in->kind == DO_COPY || in->kind == DO_WAIT;
    mark found = MARK_SET;
    for (size_t i = 0; !a->is_stray && o->memory->marks && i < a->size; i++) {
        const mark own = o->memory->marks[o->start + (size_t)a->offset + i];
        if (is_copy && own == MARK_SET)
            return MARK_SET;
        const bool counts =
            in->kind != DO_LOAD || (in->memory.used_parts >> (i / in->memory.part_bytes) & 1);
        found = found == MARK_SET && counts ? own : found;
    }
    return found;
}

static void add(recorder *t, const memory_access *a, uint64_t lane, size_t skip, size_t size)
{
    group_record *g = t->group;
    trace_access made = {.object = a->object,
                         .offset = a->offsets[lane] + (int64_t)skip,
                         .size = size,
                         .kind = a->kind,
                         .item = a->is_by_group ? UNKNOWN_ITEM : (int)(a->first_item + lane),
                         .line = a->instruction->line,
                         .step = t->step,
                         .move = g->moves.count - 1,
                         .is_stray = a->strays >> lane & 1};
    if (!made.is_stray && size <= LARGEST_VALUE) {
        const unsigned char *from = a->kind == ACCESS_WRITE
                                        ? a->data + lane * a->size
                                        : a->object->memory->data + access_address(a, lane);
        made.value = memcpy(pool_alloc(g->pool, size), from + skip, size);
    }
    made.unset = mark_of(&made, a->instruction);
    LIST_APPEND(g->pool, g->accesses, made);
    g->bytes += ACCESS_BYTES + (made.value ? 2 * size : 0);
}

static void add_lane(recorder *t, const memory_access *a, uint64_t lane)
{
    const size_t parts = a->size / a->part_bytes;
    const bool is_whole =
        a->kind != ACCESS_WRITE || parts == 1 || (~a->used_parts & ((1U << parts) - 1)) == 0;
    if (is_whole)
        add(t, a, lane, 0, a->size);
    for (size_t part = 0; !is_whole && part < parts; part++)
        if (a->used_parts >> part & 1)
            add(t, a, lane, part * a->part_bytes, a->part_bytes);
}

void accesses_add(recorder *t, const memory_access *a)
{
    access_state *s = t->accesses;
    group_record *g = t->group;
    if (!s->instruction)
        s->unsettled = g->accesses.count;
    s->instruction = a->instruction;
    for (lane_mask left = a->lanes | a->strays; left != 0;) {
        const unsigned lane =
            a->kind == ACCESS_ATOMIC ? run_take_lane(t->r, &left) : first_lane(left);
        left &= ~lane_bit(lane);
        const size_t first = g->accesses.count;
        if (trace_array_of(t, a->object) != NOT_DRAWN)
            add_lane(t, a, lane);
        flow_accessed(t, a, lane, first);
        for (size_t i = first; i < g->accesses.count; i++)
            g->accesses.items[i].offset = drawn_offset(a->object, g->accesses.items[i].offset);
    }
    requests_accessed(s->requests, a);
}

// An atomic operation left what the next lane at that cell found, or else what is there now.
static void settle_atomic(const recorder *t, size_t number)
{
    const group_record *g = t->group;
    const trace_access *a = &g->accesses.items[number];
    memcpy(a->value, a->object->memory->data + a->object->start + a->offset, a->size);
    for (const trace_access *next = a + 1; next < g->accesses.items + g->accesses.count; next++) {
        if (next->object != a->object || next->offset != a->offset)
            continue;
        const uint64_t found = run_get(t->r, t->accesses->instruction->results[0],
                                       (unsigned)next->item - t->r->warp->first_item);
        memcpy(a->value, &found, a->size);
        return;
    }
}

void accesses_settle(recorder *t)
{
    access_state *s = t->accesses;
    requests_end_instruction(s->requests);
    for (size_t i = s->unsettled; s->instruction && i < t->group->accesses.count; i++) {
        trace_access *a = &t->group->accesses.items[i];
        if (a->kind != ACCESS_READ)
            a->unset = mark_of(a, s->instruction);
        if (a->kind == ACCESS_ATOMIC && a->value)
            settle_atomic(t, i);
    }
    s->instruction = NULL;
}

void accesses_end_step(recorder *t)
{
    if (trace_is_on(t))
        accesses_settle(t);
    requests_end_stretch(t->accesses->requests);
    t->accesses->steps_ended++;
}

// One race is kept for each cell, and in local memory for each group and step as well.
void accesses_add_race(recorder *t, const conflict *c)
{
    access_state *s = t->accesses;
    const int array = trace_array_of(t, c->object);
    if (array == NOT_DRAWN || s->race_count == MOST_RACES)
        return;
    const uint64_t when = c->object->space == SPACE_LOCAL ? s->steps_ended : 0;
    const uint64_t key = (uint64_t)c->offset ^ when << 24 ^ (uint64_t)(array + 1) << 48;
    size_t place = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RACE_PLACE_BITS);
    for (; s->race_places[place]; place = (place + 1) % (1U << RACE_PLACE_BITS))
        if (s->race_places[place] == key)
            return;
    s->race_places[place] = key;
    s->race_count++;
    LIST_APPEND(t->group->pool, t->group->races, ((trace_race){*c, t->step}));
    t->group->bytes += RACE_BYTES;
}
