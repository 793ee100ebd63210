// Parts a warp's instructions into moves, and notes what each move has changed in the variables.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/watch/trace.h"

enum { MOVE_BYTES = 28, CHANGE_BYTES = 9 };

// What the record says of one part of a variable, in one warp.
typedef struct {
    lane_mask set;
    uint64_t *bits; // for each lane; NULL until one is set
} shown_part;

struct move_state {
    size_t *first_part; // for each variable, and then how many parts there are
    shown_part *shown;  // for each warp and part
    // For each warp and register. The code does not unset a variable that it is about to set.
    lane_mask *written;
    bool *starts_call;    // for each instruction
    size_t *last_move_in; // for each block, from 1
    bool is_open;
    const block *loop; // whose head is being entered
};

move_state *moves_new(const run *r)
{
    const code *c = r->code;
    move_state *s = pool_alloc(r->pool, sizeof *s);
    s->first_part = pool_alloc(r->pool, (c->named.count + 1) * sizeof *s->first_part);
    for (size_t i = 0; i < c->named.count; i++)
        s->first_part[i + 1] = s->first_part[i] + c->named.items[i].parts.count;
    s->shown =
        pool_alloc(r->pool, r->warp_count * s->first_part[c->named.count] * sizeof *s->shown);
    s->written = pool_alloc(r->pool, r->warp_count * c->registers.count * sizeof *s->written);
    s->last_move_in = pool_alloc(r->pool, c->blocks.count * sizeof *s->last_move_in);
    s->starts_call = pool_alloc(r->pool, c->instructions.count * sizeof *s->starts_call);
    bool *has_begun = pool_alloc(r->pool, c->scopes.count * sizeof *has_begun);
    for (size_t i = 0; i < c->instructions.count; i++) {
        const uint16_t function = c->scopes.items[c->instructions.items[i].scope].outermost;
        s->starts_call[i] = !has_begun[function];
        has_begun[function] = true;
    }
    return s;
}

void moves_begin_group(recorder *t)
{
    const run *r = t->r;
    move_state *s = t->moves;
    for (size_t i = 0; i < r->warp_count * s->first_part[r->code->named.count]; i++)
        s->shown[i].set = 0;
    memset(s->written, 0, r->warp_count * r->code->registers.count * sizeof *s->written);
    memset(s->last_move_in, 0, r->code->blocks.count * sizeof *s->last_move_in);
    s->is_open = false;
}

static lane_mask *written_in(const recorder *t, const warp *w)
{
    return t->moves->written + (size_t)(w - t->r->warps) * t->r->code->registers.count;
}

// ---- Values as JSON ----

// With the fewest digits that tell it from its neighbours.
static void put_float(FILE *out, uint64_t bits, size_t size)
{
    float narrow = 0;
    double number = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&number, &bits, sizeof number);
    const bool is_narrow = size == sizeof narrow;
    number = is_narrow ? narrow : number;
    char text[40];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if ((is_narrow ? strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    fprintf(out, "\"%s\"", text);
}

static const char *pointer_text(const run *r, pool *p, uint64_t bits)
{
    const object *o = run_object_of(r, bits);
    if (o == r->objects)
        return bits == 0 ? "NULL" : text_format(p, "%#" PRIx64, bits);
    const int64_t offset = run_offset_of(r, o, bits);
    const int64_t size = (int64_t)o->layout->element_bytes;
    const int64_t index = element_index(o, offset);
    const int64_t rest = (offset % size + size) % size;
    const char *text = text_format(p, "%s%.100s", o->layout->is_scalar ? "&" : "", o->layout->name);
    if (index != 0)
        text = text_format(p, "%s %c %" PRId64, text, index < 0 ? '-' : '+', imaxabs(index));
    return rest == 0 ? text : text_format(p, "%s + %" PRId64 " bytes", text, rest);
}

static void put_value(const recorder *t, FILE *out, const source_part *part, uint64_t bits)
{
    // A script's numbers are exact up to here.
    const int64_t exact = INT64_C(1) << 53;
    const uint64_t sign = UINT64_C(1) << (8 * part->size - 1);
    const int64_t number = (int64_t)((bits ^ sign) - sign);
    pool *p = t->group->pool;
    if (part->shown == SHOWN_POINTER)
        fputs(trace_quoted(p, pointer_text(t->r, p, bits)), out);
    else if (part->shown == SHOWN_FLOAT && part->size >= sizeof(float))
        put_float(out, bits, part->size);
    else if (part->shown == SHOWN_BOOL)
        fputs(bits & 1 ? "\"true\"" : "\"false\"", out);
    else if (part->shown == SHOWN_SIGNED)
        fprintf(out, number > -exact && number < exact ? "%" PRId64 : "\"%" PRId64 "\"", number);
    else
        fprintf(out, bits < (uint64_t)exact ? "%" PRIu64 : "\"%" PRIu64 "\"", bits);
}

// ---- Changes ----

// Returns whether the part is set.
static bool read_part(const recorder *t, const warp *w, const source_variable *v,
                      const source_part *part, uint64_t lane, uint64_t *bits)
{
    *bits = 0;
    if (v->object == 0) {
        const lanes *from = &w->registers[part->reg];
        *bits = t->r->code->registers.items[part->reg].is_wide ? from->u64[lane] : from->u32[lane];
        *bits &= UINT64_MAX >> (64 - 8 * part->size);
        return (written_in(t, w)[part->reg] & ~from->unset) >> lane & 1;
    }
    const object *o = &t->r->objects[v->object];
    const size_t at = (w->first_item + lane) * o->size + part->offset;
    uint64_t marks = 0;
    memcpy(bits, o->memory->data + at, part->size);
    memcpy(&marks, o->memory->marks + at, part->size);
    return marks == 0;
}

// Returns the lanes that have changed.
static lane_mask renew(const recorder *t, const trace_move *m, const source_variable *v,
                       const source_part *part, shown_part *shown)
{
    if (!shown->bits)
        shown->bits = pool_alloc(t->r->pool, t->r->launch.warp_width * sizeof *shown->bits);
    lane_mask changed = 0;
    EACH_LANE(lane, m->lanes) {
        uint64_t bits = 0;
        const bool is_set = read_part(t, m->warp, v, part, lane, &bits);
        bits = is_set ? bits : 0;
        if (is_set == (shown->set >> lane & 1) && (!is_set || bits == shown->bits[lane]))
            continue;
        changed |= lane_bit(lane);
        shown->set = (shown->set & ~lane_bit(lane)) | (is_set ? lane_bit(lane) : 0);
        shown->bits[lane] = bits;
    }
    return changed;
}

static void add_change(recorder *t, size_t number, size_t part, const shown_part *shown,
                       lane_mask changed)
{
    bool are_alike = (shown->set & changed) == changed || (shown->set & changed) == 0;
    EACH_LANE(lane, changed)
        are_alike = are_alike && shown->bits[lane] == shown->bits[first_lane(changed)];
    memory_file text;
    FILE *out = memory_file_open(&text);
    fprintf(out, "%zu,%zu,\"%" PRIx64 "\"", number, part, changed);
    EACH_LANE(lane, are_alike ? lane_bit(first_lane(changed)) : changed) {
        fputs(shown->set >> lane & 1 ? "," : ",null", out);
        if (shown->set >> lane & 1)
            put_value(t, out, &t->r->code->named.items[number].parts.items[part],
                      shown->bits[lane]);
    }
    group_record *g = t->group;
    const bytes row = memory_file_close(g->pool, &text);
    LIST_APPEND(g->pool, g->changes, ((trace_row){g->moves.count - 1, row.data}));
    g->bytes += CHANGE_BYTES + row.size;
}

// Whether the variable's function is the one that `scope` is in, or one of its callers.
static bool is_alive(const code *c, const source_variable *v, uint16_t scope)
{
    const uint16_t own = c->scopes.items[v->scope].outermost;
    while (scope > own)
        scope = c->scopes.items[scope].parent;
    return scope == own;
}

void moves_close(recorder *t)
{
    const code *c = t->r->code;
    move_state *s = t->moves;
    if (!s->is_open)
        return;
    s->is_open = false;
    const trace_move *m = &t->group->moves.items[t->group->moves.count - 1];
    shown_part *shown = s->shown + (size_t)(m->warp - t->r->warps) * s->first_part[c->named.count];
    for (size_t i = 0; i < c->named.count; i++) {
        const source_variable *v = &c->named.items[i];
        for (size_t k = is_alive(c, v, m->scope) ? 0 : v->parts.count; k < v->parts.count; k++) {
            shown_part *own = &shown[s->first_part[i] + k];
            const lane_mask changed = renew(t, m, v, &v->parts.items[k], own);
            if (changed)
                add_change(t, i, k, own, changed);
        }
    }
}

// ---- Moves ----

// A function's parameters are all set on its first line.
static uint32_t line_shown(const code *c, const instruction *in)
{
    const source_scope *function = &c->scopes.items[c->scopes.items[in->scope].outermost];
    if (in->kind == DO_END)
        return function->last_line;
    const bool is_heading = in->line >= function->heading_line && in->line <= function->body_line;
    return is_heading || in->line == function->call_line ? function->heading_line : in->line;
}

void moves_entered(recorder *t, const block *b)
{
    t->moves->loop = b->heads_loop ? b : NULL;
}

static bool goes_on(const recorder *t, const trace_move *m, const instruction *in)
{
    const run *r = t->r;
    const move_state *s = t->moves;
    const source_scope *scopes = r->code->scopes.items;
    const bool comes_round =
        s->loop && s->last_move_in[s->loop - r->code->blocks.items] == t->group->moves.count;
    return m->warp == r->warp && m->lanes == r->active && m->line == line_shown(r->code, in) &&
           scopes[m->scope].outermost == scopes[in->scope].outermost && !comes_round;
}

static void forget_earlier_call(const recorder *t, uint16_t function)
{
    const code *c = t->r->code;
    LIST_EACH(const source_variable, v, c->named)
        for (size_t k = 0; c->scopes.items[v->scope].outermost == function && k < v->parts.count;
             k++)
            written_in(t, t->r->warp)[v->parts.items[k].reg] &= ~t->r->active;
}

void moves_executing(recorder *t, const instruction *in)
{
    const run *r = t->r;
    move_state *s = t->moves;
    group_record *g = t->group;
    if (!s->is_open || !goes_on(t, &g->moves.items[g->moves.count - 1], in)) {
        moves_close(t);
        const trace_move next = {r->warp, line_shown(r->code, in), in->scope, r->active,
                                 MOVE_PLAIN};
        LIST_APPEND(g->pool, g->moves, next);
        g->bytes += MOVE_BYTES;
        s->is_open = true;
    }
    if (s->loop)
        s->last_move_in[s->loop - r->code->blocks.items] = g->moves.count;
    s->loop = NULL;
    trace_move *m = &g->moves.items[g->moves.count - 1];
    // Of the scopes on one line, the innermost shows the most.
    m->scope = in->scope > m->scope ? in->scope : m->scope;
    if (in->kind >= DO_BARRIER)
        m->kind = in->kind == DO_END ? MOVE_TO_END : MOVE_TO_BARRIER;
    if (s->starts_call[in - r->code->instructions.items])
        forget_earlier_call(t, r->code->scopes.items[in->scope].outermost);
    for (unsigned i = 0; i < in->result_count; i++)
        written_in(t, r->warp)[in->results[i]] |= r->active;
}
