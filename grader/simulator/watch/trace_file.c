// Writes a launch's record as JSON.
#include <inttypes.h>
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/run/pixels.h"
#include "simulator/watch/trace.h"

enum { MOST_UNSET_RUNS = 4096 };
enum { VALUE_FINE, VALUE_UNSET, VALUE_RACED, VALUE_OUT_OF_RANGE };

typedef struct {
    const recorder *t;
    FILE *file;
    pool *pool;
    bool has_row;                    // in the list that is being written
    size_t first_move, first_access; // of the group that is
} writer;

// A name comes from the source, which the compiler has found to be valid UTF-8.
const char *trace_quoted(pool *p, const char *text)
{
    memory_file quoted;
    FILE *out = memory_file_open(&quoted);
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    fputc('"', out);
    return memory_file_close(p, &quoted).data;
}

static const char *hex_of(pool *p, const unsigned char *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *hex = pool_alloc(p, 2 * size + 1);
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = digits[data[i] / 16];
        hex[2 * i + 1] = digits[data[i] % 16];
    }
    return hex;
}

snapshot trace_snapshot(pool *p, const object *o)
{
    const size_t size = o->size < MOST_ARRAY_BYTES ? o->size : MOST_ARRAY_BYTES;
    snapshot made = {.hex = hex_of(p, o->memory->data + o->start, size)};
    const mark *marks = o->memory->marks ? o->memory->marks + o->start : NULL;
    for (size_t at = 0, end = 0; marks && at < size && made.unset.count < MOST_UNSET_RUNS;
         at = end) {
        while (end < size && marks[end] == marks[at])
            end++;
        if (marks[at] != MARK_SET)
            LIST_APPEND(p, made.unset, ((unset_run){at, end - at, marks[at]}));
    }
    return made;
}

static FILE *next_row(writer *w)
{
    if (w->has_row)
        fputc(',', w->file);
    w->has_row = true;
    return w->file;
}

// Whether a value is unset only because it was read before its writer had run.
static bool comes_from_race(const writer *w, mark from)
{
    const simulator *sim = w->t->r->sim;
    return from >= FIRST_ORIGIN && (size_t)(from - FIRST_ORIGIN) < sim->origins.count &&
           sim->origins.items[from - FIRST_ORIGIN].has_raced;
}

static void put_runs(const writer *w, const snapshot *s, bool only_raced)
{
    size_t count = 0;
    fputc('[', w->file);
    LIST_EACH(const unset_run, bytes_in, s->unset)
        if (!only_raced || comes_from_race(w, bytes_in->from))
            fprintf(w->file, "%s[%zu,%zu]", count++ ? "," : "", bytes_in->offset, bytes_in->size);
    fputc(']', w->file);
}

// ---- The launch ----

static void put_image_form(const writer *w, const sim_image *image)
{
    pixel_format format = {.cell_count = 1, .cell_bytes = 1};
    pixel_format_of(image, &format);
    const bool is_signed = format.suffix == 'i' || image->channel_type == CL_SNORM_INT8 ||
                           image->channel_type == CL_SNORM_INT16;
    const char *number = format.cell_bytes == 1 ? "char" : format.cell_bytes == 2 ? "short" : "int";
    const bool is_float = image->channel_type == CL_FLOAT;
    fprintf(w->file, "\"type\":\"%s%s\",\"shape\":[%zu,%zu", is_signed || is_float ? "" : "u",
            is_float ? "float" : number, image->extent[1] * image->extent[2], image->extent[0]);
    if (format.cell_count > 1)
        fprintf(w->file, ",%u", format.cell_count);
}

static void put_buffer_form(const writer *w, const object *o)
{
    const char *number = o->layout->number ? o->layout->number : "int";
    const char *declared =
        o->argument < 0 ? "" : w->t->r->launch.kernel->parameters.items[o->argument].type;
    const bool is_unsigned =
        o->layout->is_unsigned || (declared[0] == 'u' && text_starts(declared + 1, number));
    const bool is_float = text_equal(number, "float") || text_equal(number, "double");
    fprintf(w->file, "\"type\":\"%s%s\",\"shape\":[", is_unsigned && !is_float ? "u" : "", number);
    for (size_t i = 0; i < o->layout->extents.count; i++)
        fprintf(w->file, "%s%zu", i ? "," : "", o->layout->extents.items[i]);
}

static void put_arrays(writer *w)
{
    for (size_t i = 0; i < w->t->arrays.count; i++) {
        const object *o = w->t->arrays.items[i];
        const bool is_local = o->space == SPACE_LOCAL;
        fprintf(next_row(w),
                "{\"name\":%s,\"local\":%s,\"image\":%s,\"argument\":%d,\"bytes\":%zu,",
                trace_quoted(w->pool, o->layout->name), is_local ? "true" : "false",
                o->image ? "true" : "false", o->argument, o->size);
        if (o->image)
            put_image_form(w, o->image);
        else
            put_buffer_form(w, o);
        fprintf(w->file, "],\"before\":\"%s\",\"after\":\"%s\",\"unset\":",
                is_local ? "" : w->t->before[i].hex,
                is_local ? "" : trace_snapshot(w->pool, o).hex);
        if (is_local)
            fprintf(w->file, "[[0,%zu]]", o->size);
        else
            put_runs(w, &w->t->before[i], false);
        fputc('}', w->file);
    }
}

static void put_scopes(writer *w)
{
    const code *c = w->t->r->code;
    LIST_EACH(const source_scope, s, c->scopes)
        fprintf(next_row(w), "{\"function\":%s,\"parent\":%d,\"depth\":%u,\"call\":%u}",
                trace_quoted(w->pool, s->function), s == c->scopes.items ? -1 : s->parent, s->depth,
                s->call_line);
}

static void put_variables(writer *w)
{
    LIST_EACH(const source_variable, v, w->t->r->code->named) {
        fprintf(next_row(w),
                "{\"name\":%s,\"type\":%s,\"scope\":%d,\"line\":%u,\"more\":%zu,\"parts\":[",
                trace_quoted(w->pool, v->name), trace_quoted(w->pool, v->type), v->scope, v->line,
                v->parts_left_out);
        for (size_t i = 0; i < v->parts.count; i++)
            fprintf(w->file, "%s%s", i ? "," : "", trace_quoted(w->pool, v->parts.items[i].name));
        fputs("]}", w->file);
    }
}

// How well a sign tells where a finding happened, from 0 for not at all.
static int likeness(const fault_sign *sign, const sim_finding *f)
{
    if (text_starts(f->id, RACE_ID_PREFIX)) {
        if (sign->kind != SIGN_RACE)
            return 0;
        return (sign->line == f->line || sign->line == f->other_line) +
               (sign->other_line == f->line || sign->other_line == f->other_line);
    }
    if (text_equal(f->id, ID_UNSET_VALUE))
        return sign->kind == SIGN_UNSET && sign->line == f->other_line;
    if (sign->line != f->line || sign->kind == SIGN_RACE)
        return 0;
    return sign->kind == SIGN_STRAY ? 3 : sign->kind == SIGN_FINDING ? 2 : 1;
}

static int64_t move_of(const recorder *t, const fault_sign *sign)
{
    size_t first = 0;
    for (size_t i = 0; sign && sign->move >= 0 && i < t->kept.count; i++) {
        if (t->kept.items[i]->number == sign->group)
            return (int64_t)first + sign->move;
        first += t->kept.items[i]->moves.count;
    }
    return -1;
}

// What the host reads unset is found after the launch, and so is not here.
static void put_faults(writer *w)
{
    const recorder *t = w->t;
    for (size_t i = t->first_finding; i < t->r->sim->reported.count; i++) {
        const sim_finding *f = &t->r->sim->reported.items[i];
        const fault_sign *best = NULL;
        LIST_EACH(const fault_sign, sign, t->signs)
            if (likeness(sign, f) > (best ? likeness(best, f) : 0))
                best = sign;
        fprintf(next_row(w), "{\"id\":\"%s\",\"line\":%u,\"move\":%" PRId64 ",\"item\":%d}", f->id,
                f->line, move_of(t, best), best ? best->item : UNKNOWN_ITEM);
    }
}

// ---- Its groups ----

static void put_number(writer *w, const group_record *g)
{
    fprintf(next_row(w), "%zu", g->number);
}

static void put_number_if_cut(writer *w, const group_record *g)
{
    if (g->is_cut)
        put_number(w, g);
}

static void put_moves(writer *w, const group_record *g)
{
    LIST_EACH(const trace_move, m, g->moves)
        fprintf(next_row(w), "[%zu,%td,%u,%d,\"%" PRIx64 "\",%d]", g->number,
                m->warp - w->t->r->warps, m->line, m->scope, m->lanes, (int)m->kind);
}

static void put_changes(writer *w, const group_record *g)
{
    LIST_EACH(const trace_row, row, g->changes)
        fprintf(next_row(w), "[%zu,%s]", w->first_move + row->move, row->text);
}

static int state_of(const writer *w, const trace_access *a)
{
    if (a->is_stray)
        return VALUE_OUT_OF_RANGE;
    if (a->unset == MARK_SET)
        return VALUE_FINE;
    const bool is_early =
        a->kind == ACCESS_READ && a->unset == MARK_NEVER_SET && a->object->has_raced;
    return is_early || comes_from_race(w, a->unset) ? VALUE_RACED : VALUE_UNSET;
}

static void put_accesses(writer *w, const group_record *g)
{
    LIST_EACH(const trace_access, a, g->accesses)
        fprintf(next_row(w), "[%d,%" PRId64 ",%zu,%d,%zu,%d,%u,%zu,%zu,\"%s\",%d]",
                trace_array_of(w->t, a->object), a->offset, a->size, (int)a->kind, g->number,
                a->item, a->line, a->step, w->first_move + a->move,
                a->value ? hex_of(w->pool, a->value, a->size) : "", state_of(w, a));
}

static void put_feeds(writer *w, const group_record *g)
{
    for (size_t i = 0; i < g->accesses.count; i++) {
        const trace_access *a = &g->accesses.items[i];
        if (a->feeds.count == 0 && !a->has_more_feeds)
            continue;
        fprintf(next_row(w), "[%zu,%d", w->first_access + i, a->has_more_feeds);
        for (size_t k = 0; k < a->feeds.count; k++)
            fprintf(w->file, ",%zu", w->first_access + a->feeds.items[k]);
        fputc(']', w->file);
    }
}

static int drawn_item(unsigned item)
{
    return item == WHOLE_GROUP ? UNKNOWN_ITEM : (int)item;
}

// Some conflicts turn out to be harmless, and then their array has no finding.
static void put_races(writer *w, const group_record *g)
{
    LIST_EACH(const trace_race, race, g->races) {
        const conflict *c = &race->conflict;
        if (c->object->has_raced)
            fprintf(next_row(w), "[%d,%" PRId64 ",%zu,%zu,%d,%u,%zu,%d,%u]",
                    trace_array_of(w->t, c->object), c->offset, race->step, c->earlier.group,
                    drawn_item(c->earlier.item), c->earlier.line, c->later.group,
                    drawn_item(c->later.item), c->later.line);
    }
}

static void put_requests(writer *w, const group_record *g)
{
    LIST_EACH(const trace_row, row, g->requests)
        fprintf(next_row(w), "[%s]", row->text);
}

static void put_request_moves(writer *w, const group_record *g)
{
    LIST_EACH(const trace_row, row, g->requests)
        fprintf(next_row(w), "%zu", w->first_move + row->move);
}

static void put_steps(writer *w, const group_record *g)
{
    LIST_EACH(const trace_step, step, g->steps) {
        fprintf(next_row(w), "{\"group\":%zu,\"line\":%" PRId64 ",\"arrived\":%zu,\"memory\":[",
                g->number, step->line, step->arrived);
        for (size_t i = 0; i < step->memory.count; i++)
            fprintf(w->file, "%s\"%s\"", i ? "," : "", step->memory.items[i].hex);
        fputs("],\"raced\":[", w->file);
        for (size_t i = 0; i < step->memory.count; i++) {
            fputs(i ? "," : "", w->file);
            put_runs(w, &step->memory.items[i], true);
        }
        fputs("]}", w->file);
    }
}

static const struct {
    const char *key;
    void (*of_launch)(writer *w);
    void (*of_group)(writer *w, const group_record *g);
} lists[] = {
    {"arrays", put_arrays, NULL},
    {"scopes", put_scopes, NULL},
    {"variables", put_variables, NULL},
    {"faults", put_faults, NULL},
    {"groups", NULL, put_number},
    {"cut_groups", NULL, put_number_if_cut},
    {"moves", NULL, put_moves},
    {"changes", NULL, put_changes},
    {"accesses", NULL, put_accesses},
    {"feeds", NULL, put_feeds},
    {"races", NULL, put_races},
    {"requests", NULL, put_requests},
    {"request_moves", NULL, put_request_moves},
    {"steps", NULL, put_steps},
};

void trace_write(const recorder *t)
{
    const sim_launch *launch = &t->r->launch;
    FILE *file = launch->trace;
    fprintf(file, "{\"dimensions\":%u,\"warp\":%u,\"banks\":%u,\"cut\":%s", launch->dimensions,
            launch->warp_width, launch->banks, t->is_cut ? "true" : "false");
    fprintf(file, ",\"global\":[%zu,%zu,%zu],\"local\":[%zu,%zu,%zu]", launch->global[0],
            launch->global[1], launch->global[2], launch->local[0], launch->local[1],
            launch->local[2]);
    for (size_t n = 0; n < COUNT_OF(lists); n++) {
        writer w = {t, file, .pool = t->r->pool};
        fprintf(file, ",\"%s\":[", lists[n].key);
        if (lists[n].of_launch)
            lists[n].of_launch(&w);
        for (size_t i = 0; lists[n].of_group && i < t->kept.count; i++) {
            lists[n].of_group(&w, t->kept.items[i]);
            w.first_move += t->kept.items[i]->moves.count;
            w.first_access += t->kept.items[i]->accesses.count;
        }
        fputc(']', file);
    }
    fputs("}\n", file);
    fflush(file);
}
