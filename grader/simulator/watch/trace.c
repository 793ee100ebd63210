// Records what a launch did, for `clkit trace`. docs/probes.md describes the file.
#include <inttypes.h>
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/watch/requests.h"
#include "simulator/watch/watchers.h"

enum {
    // The record stops at the first of these three limits.
    MOST_ACCESSES = 100000,
    MOST_STEPS = 4096,
    MOST_STEP_BYTES = 2 << 20,
    MOST_ARRAY_BYTES = 128 << 10, // more of one array than the page ever draws
    RACE_PLACE_BITS = 18,         // of a hash table with room for MOST_ACCESSES
};

enum { END_OF_KERNEL = 0, STOPPED = -1, NOT_DRAWN = -1, KINDS = ACCESS_ATOMIC + 1 };

typedef struct {
    conflict conflict;
    size_t step;
    size_t steps_before; // in the whole record, for local memory; else 0
} race;

// A list that grows while the launch runs, as text.
typedef struct {
    memory_file text;
    size_t count;
} rows;

typedef struct {
    run *r;
    requests *requests;
    LIST_OF(const object *) arrays;
    int *array_of; // for each object, or NOT_DRAWN
    size_t *sites; // for each instruction and kind, from 1 in the order of their first requests
    size_t site_count;
    size_t step;       // how many barriers the group has passed
    size_t lanes;      // of all requests so far
    size_t step_bytes; // of all steps so far
    bool is_cut;
    rows accesses, request_rows, steps;
    LIST_OF(race) races;
    uint32_t *race_places; // by hash: a race's number, from 1
} recorder;

static FILE *next_row(rows *list)
{
    if (list->count++ > 0)
        fputc(',', list->text.stream);
    return list->text.stream;
}

static int array_of(const recorder *t, const object *o)
{
    return t->array_of[o - t->r->objects];
}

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

static void serve(void *self, const request *q)
{
    recorder *t = self;
    const run *r = t->r;
    t->lanes += lane_count(q->lanes);
    if (t->lanes > MOST_ACCESSES)
        return;
    EACH_LANE(lane, q->lanes) {
        if (array_of(t, q->objects[lane]) == NOT_DRAWN)
            return;
    }
    size_t *site = &t->sites[(q->instruction - r->code->instructions.items) * KINDS + q->kind];
    if (*site == 0)
        *site = ++t->site_count;
    const effort e = q->is_local ? request_bank_passes(q, r->launch.banks) : request_sectors(q);
    FILE *row = next_row(&t->request_rows);
    fprintf(row, "[%zu,%d,%zu,%u,%" PRIu32 ",%zu,%zu", *site - 1, (int)q->kind, r->group,
            q->first_item / r->launch.warp_width, q->instruction->line, e.actual, e.least);
    EACH_LANE(lane, q->lanes) {
        fprintf(row, ",[%" PRIu64 ",%d,%" PRId64 ",%zu]", lane, array_of(t, q->objects[lane]),
                requests_offset(t->requests, q, lane), q->size);
    }
    fputc(']', row);
}

static void *begin(run *r)
{
    if (!r->launch.trace)
        return NULL;
    recorder *t = pool_alloc(r->pool, sizeof *t);
    t->r = r;
    t->requests = requests_new(r, serve, t);
    t->sites = pool_alloc(r->pool, r->code->instructions.count * KINDS * sizeof *t->sites);
    t->race_places = pool_alloc(r->pool, sizeof *t->race_places << RACE_PLACE_BITS);
    find_arrays(t);
    memory_file_open(&t->accesses.text);
    memory_file_open(&t->request_rows.text);
    memory_file_open(&t->steps.text);
    return t;
}

static void entered(void *self, const block *b)
{
    const recorder *t = self;
    requests_entered(t->requests, b);
}

// It is negative before the array's start, also where an index of type uint has wrapped.
static int64_t drawn_offset(const object *o, int64_t offset)
{
    const int64_t size = o->layout->element_bytes ? (int64_t)o->layout->element_bytes : 1;
    return element_index(o, offset) * size + (offset % size + size) % size;
}

static void add_access(recorder *t, const memory_access *a, uint64_t lane, size_t skip, size_t size)
{
    t->is_cut = t->is_cut || t->accesses.count == MOST_ACCESSES;
    if (t->is_cut)
        return;
    fprintf(next_row(&t->accesses), "[%d,%" PRId64 ",%zu,%d,%zu,%d,%" PRIu32 ",%zu]",
            array_of(t, a->object), drawn_offset(a->object, a->offsets[lane]) + (int64_t)skip, size,
            (int)a->kind, t->r->group, a->is_by_group ? -1 : (int)(a->first_item + lane),
            a->instruction->line, t->step);
}

static void accessed(void *self, const memory_access *a)
{
    recorder *t = self;
    if (t->lanes <= MOST_ACCESSES)
        requests_accessed(t->requests, a);
    if (t->is_cut || a->size == 0 || array_of(t, a->object) == NOT_DRAWN)
        return;
    const size_t parts = a->size / a->part_bytes;
    const bool is_whole =
        a->kind != ACCESS_WRITE || parts == 1 || (~a->used_parts & ((1U << parts) - 1)) == 0;
    EACH_LANE(lane, a->lanes | a->strays) {
        if (is_whole)
            add_access(t, a, lane, 0, a->size);
        for (size_t part = 0; !is_whole && part < parts; part++)
            if (a->used_parts >> part & 1)
                add_access(t, a, lane, part * a->part_bytes, a->part_bytes);
    }
}

static bool is_same_place(const race *a, const race *b)
{
    return a->conflict.object == b->conflict.object && a->conflict.offset == b->conflict.offset &&
           a->steps_before == b->steps_before;
}

// One race is kept for each cell, and in local memory for each group and step as well.
static void conflicted(void *self, const conflict *c)
{
    recorder *t = self;
    const int array = array_of(t, c->object);
    if (t->is_cut || array == NOT_DRAWN || t->races.count == MOST_ACCESSES)
        return;
    const race found = {*c, t->step, c->object->space == SPACE_LOCAL ? t->steps.count : 0};
    const uint64_t key = (uint64_t)c->offset ^ found.steps_before << 32 ^ (uint64_t)array << 48;
    size_t place = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RACE_PLACE_BITS);
    for (; t->race_places[place]; place = (place + 1) % (1U << RACE_PLACE_BITS))
        if (is_same_place(&t->races.items[t->race_places[place] - 1], &found))
            return;
    LIST_APPEND(t->r->pool, t->races, found);
    t->race_places[place] = (uint32_t)t->races.count;
}

static void put_contents(FILE *file, const object *o)
{
    static const char HEX_DIGITS[] = "0123456789abcdef";
    const unsigned char *data = o->memory->data + o->start;
    fputc('"', file);
    for (size_t i = 0; i < o->size && i < MOST_ARRAY_BYTES; i++) {
        fputc(HEX_DIGITS[data[i] / 16], file);
        fputc(HEX_DIGITS[data[i] % 16], file);
    }
    fputc('"', file);
}

static void end_step(recorder *t, int64_t line, size_t arrived)
{
    requests_end_stretch(t->requests);
    t->is_cut = t->is_cut || t->steps.count == MOST_STEPS || t->step_bytes > MOST_STEP_BYTES;
    bool has_begun = false;
    for (size_t i = 0; !t->is_cut && i < t->arrays.count; i++) {
        const object *o = t->arrays.items[i];
        if (o->space != SPACE_LOCAL)
            continue;
        if (has_begun)
            fputc(',', t->steps.text.stream);
        else
            fprintf(next_row(&t->steps),
                    "{\"group\":%zu,\"line\":%" PRId64 ",\"arrived\":%zu,\"memory\":[", t->r->group,
                    line, arrived);
        has_begun = true;
        put_contents(t->steps.text.stream, o);
        t->step_bytes += o->size;
    }
    if (has_begun)
        fputs("]}", t->steps.text.stream);
    t->step++;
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

static void group_ended(void *self, bool has_finished)
{
    recorder *t = self;
    end_step(t, has_finished ? END_OF_KERNEL : STOPPED, has_finished ? 0 : waiting_items(t->r));
    t->step = 0;
}

// A name comes from the source, which the compiler has found to be valid UTF-8.
static void put_name(FILE *file, const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        fprintf(file, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
}

static void put_array(FILE *file, const object *o)
{
    const bool is_local = o->space == SPACE_LOCAL;
    fputs("{\"name\":\"", file);
    put_name(file, o->layout->name);
    fprintf(file, "\",\"local\":%s,\"argument\":%d,\"type\":\"%s\",\"bytes\":%zu,\"shape\":[",
            is_local ? "true" : "false", o->argument, o->layout->number ? o->layout->number : "int",
            o->size);
    for (size_t i = 0; i < o->layout->extents.count; i++)
        fprintf(file, "%s%zu", i ? "," : "", o->layout->extents.items[i]);
    fputs("],\"after\":", file);
    if (is_local)
        fputs("\"\"", file);
    else
        put_contents(file, o);
    fputc('}', file);
}

static int drawn_item(unsigned item)
{
    return item == WHOLE_GROUP ? -1 : (int)item;
}

// Some conflicts turn out to be harmless, and then their array has no finding.
static void put_races(FILE *file, const recorder *t)
{
    size_t written = 0;
    for (size_t i = 0; i < t->races.count; i++) {
        const conflict *c = &t->races.items[i].conflict;
        if (c->object->has_raced)
            fprintf(file, "%s[%d,%" PRId64 ",%zu,%zu,%d,%u,%zu,%d,%u]", written++ ? "," : "",
                    array_of(t, c->object), c->offset, t->races.items[i].step, c->earlier.group,
                    drawn_item(c->earlier.item), c->earlier.line, c->later.group,
                    drawn_item(c->later.item), c->later.line);
    }
}

static void end(void *self)
{
    recorder *t = self;
    const sim_launch *launch = &t->r->launch;
    pool *p = t->r->pool;
    FILE *file = launch->trace;
    fprintf(file, "{\"dimensions\":%u,\"warp\":%u,\"banks\":%u,\"cut\":%s", launch->dimensions,
            launch->warp_width, launch->banks, t->is_cut ? "true" : "false");
    fprintf(file, ",\"global\":[%zu,%zu,%zu],\"local\":[%zu,%zu,%zu]", launch->global[0],
            launch->global[1], launch->global[2], launch->local[0], launch->local[1],
            launch->local[2]);
    fputs(",\"arrays\":[", file);
    for (size_t i = 0; i < t->arrays.count; i++) {
        fputs(i ? "," : "", file);
        put_array(file, t->arrays.items[i]);
    }
    fprintf(file, "],\"accesses\":[%s],\"races\":[", memory_file_close(p, &t->accesses.text).data);
    put_races(file, t);
    fprintf(file, "],\"requests\":[%s],\"steps\":[%s]}\n",
            memory_file_close(p, &t->request_rows.text).data,
            memory_file_close(p, &t->steps.text).data);
    fflush(file);
}

const watcher trace_watcher = {
    .begin = begin,
    .entered = entered,
    .accessed = accessed,
    .met = met,
    .conflicted = conflicted,
    .group_ended = group_ended,
    .end = end,
};
