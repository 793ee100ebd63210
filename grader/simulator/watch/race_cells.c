// Compares an access with the earlier visits to its cells, and remembers it. races.c has the rules.
#include <string.h>

#include "simulator/watch/races.h"

enum { ITEM_BITS = 0x7ff };

// One lane's access to one cell.
typedef struct {
    const memory_access *access;
    shadow *shadow;
    uint64_t lane;
    size_t cell;
    visit now;
} touch;

static inline bool is_unordered(window w, visit earlier, unsigned item)
{
    return (earlier.time - 1 < w.other_groups - 1) |
           ((earlier.time >= w.unfenced) & (earlier.item != item));
}

static visit visit_at(const touch *t, access_kind kind, unsigned slot)
{
    const visit *visits = t->shadow->visits[kind][slot];
    return visits ? visits[t->cell] : (visit){0};
}

// The work-item's own visit of this kind since its last barrier, with a time of 0 if it has none.
static visit own_visit(const races *self, const touch *t, access_kind kind)
{
    for (unsigned slot = 0; slot < 2; slot++) {
        const visit v = visit_at(t, kind, slot);
        if (v.time >= self->last_barrier && v.item == t->now.item)
            return v;
    }
    return (visit){0};
}

static uint64_t writer_key(const touch *t, unsigned item)
{
    const uint64_t memory = (uintptr_t)t->shadow * UINT64_C(0xff51afd7ed558ccd);
    return (memory + ((t->cell << t->shadow->shift << 11) + item) * 2) | 1;
}

// An earlier lane of the same store may have written the cell, although memory does not show it yet.
static bool stores_same_value(const touch *t, uint64_t lanes_before)
{
    const memory_access *a = t->access;
    const size_t size = (size_t)1 << t->shadow->shift;
    const size_t address = t->cell << t->shadow->shift;
    const unsigned char *before = a->object->memory->data + address;
    for (uint64_t lane = lanes_before; lane-- > 0;) {
        if ((a->lanes & lane_bit(lane)) && address - access_address(a, lane) < a->size) {
            before = a->data + lane * a->size + (address - access_address(a, lane));
            break;
        }
    }
    const size_t within = address - access_address(a, t->lane);
    return memcmp(before, a->data + t->lane * a->size + within, size) == 0;
}

static size_t group_at(const races *self, uint32_t time)
{
    size_t since = 0; // how many groups have started after it
    for (size_t end = self->group_starts.count - 1; since < end;) {
        const size_t middle = since + (end - since) / 2;
        if (self->group_starts.items[self->group_starts.count - 1 - middle] <= time)
            end = middle;
        else
            since = middle + 1;
    }
    const run *r = self->run;
    return r->launch.backwards ? r->group + since : r->group - since;
}

static race_kind classify(const races *self, const touch *t, access_kind kind, visit earlier)
{
    const bool is_same_group = earlier.time >= self->group_start;
    const object *o = t->access->object;
    if (is_same_group && earlier.time < self->last_barrier)
        return RACE_WRONG_FENCE;
    if (earlier.follows_read && t->now.follows_read)
        return RACE_LOST_UPDATE;
    if (!is_same_group)
        return RACE_BETWEEN_GROUPS;
    return o->layout->is_scalar && o->space == SPACE_LOCAL && kind == ACCESS_WRITE &&
                   earlier.site == t->now.site
               ? RACE_SHARED_TEMPORARY
               : RACE_IN_GROUP;
}

static void note_race(races *self, const touch *t, access_kind kind, visit earlier)
{
    run *r = self->run;
    const memory_access *a = t->access;
    const uint32_t *lines = r->code->sites.items;
    race found = {
        .kind = classify(self, t, kind, earlier),
        .sides = {a->object,
                  (int64_t)((t->cell << t->shadow->shift) - a->object->start),
                  {group_at(self, earlier.time), earlier.item, lines[earlier.site], earlier.site},
                  {r->group, t->now.item, lines[t->now.site], t->now.site}},
        .earlier_kind = kind,
        .later_kind = a->kind,
        .update_line = lines[own_visit(self, t, ACCESS_READ).site]};
    if (kind != ACCESS_WRITE && a->kind != ACCESS_WRITE)
        found.plain_read = kind == ACCESS_READ ? earlier.site : t->now.site;
    const object *other = self->objects[earlier.site];
    if (other && other != a->object && other->memory == a->object->memory &&
        (t->cell << t->shadow->shift) - other->start < other->size) {
        found.kind = RACE_SAME_BUFFER;
        found.earlier_object = other;
    }
    races_add(r, &self->found, &found);
    TELL(r, conflicted, &found.sides);
    r->steps += 4;
}

static void compare(races *self, const touch *t, access_kind kind, visit earlier)
{
    const shared_space space = t->shadow->space;
    if (!is_unordered(self->windows[space], earlier, t->now.item) ||
        (self->locks && locks_order(self->locks, earlier, space, t->now.item)))
        return;
    const bool hides =
        earlier.time < self->group_start ? earlier.hides_any : earlier.hides_unfenced;
    if (kind == ACCESS_WRITE && t->access->kind == ACCESS_WRITE && !hides &&
        !(earlier.follows_read && t->now.follows_read) && stores_same_value(t, t->lane))
        return;
    note_race(self, t, kind, earlier);
}

// A write takes the place of one that is in order with it. If their values differ, it can no longer
// be excused by its own value.
static visit replacing(const races *self, const touch *t, visit old)
{
    visit now = t->now;
    const bool is_unfenced = old.time >= self->windows[t->shadow->space].unfenced;
    if (old.time == 0 || (t->shadow->space == IN_LOCAL && !is_unfenced))
        return now;
    const bool differs = !stores_same_value(t, 0);
    now.hides_any = old.hides_any || differs;
    now.hides_unfenced = is_unfenced && (old.hides_unfenced || differs);
    if (now.hides_unfenced && old.time >= self->last_barrier && !now.follows_read)
        now.site = old.site;
    return now;
}

static void remember(races *self, const touch *t)
{
    const access_kind kind = t->access->kind;
    const window w = self->windows[t->shadow->space];
    const unsigned slot = is_unordered(w, visit_at(t, kind, 0), t->now.item) ? 1 : 0;
    visit *kept = &shadow_visits(t->shadow, kind, slot)[t->cell];
    if (kind == ACCESS_WRITE && kept->time >= self->last_barrier && kept->item != t->now.item)
        writers_add(&self->writers, writer_key(t, kept->item));
    *kept = kind == ACCESS_WRITE && slot == 0 ? replacing(self, t, *kept) : t->now;
}

static void find_peeks(races *self, const touch *t)
{
    for (unsigned slot = 0; slot < 2; slot++) {
        const visit read = visit_at(t, ACCESS_READ, slot);
        const readers *last = &self->readers[read.site];
        if (read.time >= self->last_barrier && last->first_item == t->access->first_item &&
            (last->lanes & lane_bit(t->lane)))
            self->peeks[read.site] = true;
    }
}

static void synchronise(races *self, touch *t)
{
    bool has_release = false;
    for (unsigned slot = 0; slot < 2; slot++) {
        const visit earlier = visit_at(t, ACCESS_ATOMIC, slot);
        has_release |= earlier.follows_fence &&
                       (t->shadow->space == IN_GLOBAL || earlier.time >= self->group_start);
    }
    if (has_release && t->access->instruction->memory.is_result_used)
        locks_acquire(self->locks, t->now.item);
    t->now.follows_fence = locks_release(self->locks, t->now.item, self->time) || has_release;
}

static void visit_cell(races *self, touch *t)
{
    const access_kind kind = t->access->kind;
    // Whatever races with a read of one's own write also races with that write.
    if (kind == ACCESS_READ && (own_visit(self, t, ACCESS_WRITE).time != 0 ||
                                writers_have(&self->writers, writer_key(t, t->now.item))))
        return;
    t->now.follows_read = kind == ACCESS_WRITE && own_visit(self, t, ACCESS_READ).time != 0;
    if (kind == ACCESS_ATOMIC && t->access->instruction->memory.atomic >= ATOMIC_EXCHANGE)
        find_peeks(self, t);
    for (access_kind other = ACCESS_READ; other <= ACCESS_ATOMIC; other++)
        for (unsigned slot = 0; slot < 2; slot++)
            if (t->shadow->visits[other][slot] && (other != kind || kind == ACCESS_WRITE))
                compare(self, t, other, t->shadow->visits[other][slot][t->cell]);
    if (kind == ACCESS_ATOMIC && self->locks)
        synchronise(self, t);
    remember(self, t);
}

// Nearly every access is a plain one of one cell that no other work-item has touched since the last
// barrier, or has only read. These two deal with those as visit_cell would, and return the other lanes.

static lane_mask read_quiet_cells(const races *self, const shadow *s, const memory_access *a,
                                  visit now)
{
    const window w = self->windows[s->space];
    const bool has_fresh_writes = s->space == IN_GLOBAL || s->last_write >= w.unfenced;
    const visit *const writes = has_fresh_writes ? s->visits[ACCESS_WRITE][0] : NULL;
    visit *const reads[] = {s->visits[ACCESS_READ][0], s->visits[ACCESS_READ][1]};
    if (!reads[0] || (has_fresh_writes && s->visits[ACCESS_WRITE][1]))
        return a->lanes;
    const size_t start = a->object->start;
    const unsigned shift = s->shift;
    const unsigned first_item = a->first_item;
    lane_mask left = 0;
    EACH_LANE(lane, a->lanes) {
        const size_t cell = (start + (size_t)a->offsets[lane]) >> shift;
        now.item = (first_item + lane) & ITEM_BITS;
        visit *const kept = reads[is_unordered(w, reads[0][cell], now.item)];
        if (!kept || (writes && is_unordered(w, writes[cell], now.item)))
            left |= lane_bit(lane);
        else if (!writes || writes[cell].time < self->last_barrier)
            kept[cell] = now;
    }
    return left;
}

static lane_mask write_quiet_cells(const races *self, shadow *s, const memory_access *a, visit now)
{
    const window w = self->windows[s->space];
    visit *const writes = s->visits[ACCESS_WRITE][0];
    const visit *const reads[] = {s->visits[ACCESS_READ][0], s->visits[ACCESS_READ][1]};
    if (!writes || s->visits[ACCESS_WRITE][1])
        return a->lanes;
    lane_mask left = 0;
    EACH_LANE(lane, a->lanes) {
        const size_t cell = (a->object->start + (size_t)a->offsets[lane]) >> s->shift;
        now.item = (a->first_item + lane) & ITEM_BITS;
        now.follows_read = reads[0] && reads[0][cell].time >= self->last_barrier;
        if (is_unordered(w, writes[cell], now.item) ||
            (reads[0] && is_unordered(w, reads[0][cell], now.item)) ||
            (reads[1] && is_unordered(w, reads[1][cell], now.item)))
            left |= lane_bit(lane);
        else if (writes[cell].time < (s->space == IN_LOCAL ? w.unfenced : 1))
            writes[cell] = now;
        else
            writes[cell] = replacing(self, &(touch){a, s, lane, cell, now}, writes[cell]);
    }
    return left;
}

void races_visit(races *self, const memory_access *a)
{
    run *r = self->run;
    shadow *s = self->shadows[a->object - r->objects];
    if (!s || a->lanes == 0 || (a->object->is_read_only && a->kind != ACCESS_READ))
        return;
    const bool is_whole = a->used_parts + 1 == 1U << (a->size / a->part_bytes);
    const size_t piece = is_whole ? a->size : a->part_bytes;
    size_t address_bits = a->object->start | piece;
    if (((a->offset_bits | address_bits) & (((size_t)1 << s->shift) - 1)) != 0 || a->is_of_pixels) {
        EACH_LANE(lane, a->lanes)
            address_bits |= (size_t)a->offsets[lane];
        if (first_lane(address_bits) < s->shift)
            shadow_refine(s, first_lane(address_bits));
    }
    touch t = {a, s, .now = {.time = self->time, .site = (uint16_t)a->instruction->site}};
    if (a->kind == ACCESS_READ)
        self->readers[t.now.site] = (readers){a->first_item, a->lanes};
    lane_mask left = a->lanes;
    if (a->kind == ACCESS_WRITE)
        s->last_write = self->time;
    if (a->size == (size_t)1 << s->shift && a->kind != ACCESS_ATOMIC && !a->is_by_group &&
        !s->visits[ACCESS_ATOMIC][0])
        left = a->kind == ACCESS_READ ? read_quiet_cells(self, s, a, t.now)
                                      : write_quiet_cells(self, s, a, t.now);
    r->steps += lane_count(a->lanes) / 4 + 2 * lane_count(left) * (a->size >> s->shift);
    while (left != 0) {
        t.lane = a->kind == ACCESS_ATOMIC ? run_take_lane(r, &left) : first_lane(left);
        left &= ~lane_bit(t.lane);
        t.now.item = (a->is_by_group ? WHOLE_GROUP : a->first_item + t.lane) & ITEM_BITS;
        const size_t address = access_address(a, t.lane);
        for (size_t byte = 0; byte < a->size; byte += (size_t)1 << s->shift) {
            t.cell = (address + byte) >> s->shift;
            if (is_whole || a->used_parts >> (byte / a->part_bytes) & 1)
                visit_cell(self, &t);
        }
    }
}
