// Copies of structs and arrays by a work-item, and asynchronous copies by a group. Both move the
// marks of unset bytes as they are, so that padding stays harmless.
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"
#include "simulator/run/findings.h"

enum { LARGEST_COPY = 4 << 20 }; // for one work-item

// Returns whether every lane was in range.
static bool transfer(run *r, memory_access *a, const lanes *to, const lanes *from, lane_mask mask)
{
    const size_t room = a->size * r->launch.warp_width;
    if (2 * room > r->staging_size) {
        free(r->staging);
        r->staging = calloc(2, room);
        r->staging_size = r->staging ? 2 * room : 0;
    }
    if (!r->staging) {
        r->is_too_large = true;
        return false;
    }
    a->part_bytes = a->size;
    a->used_parts = 1;
    a->alignment = 1;
    r->steps += a->size * lane_count(mask) / 16;
    lane_mask in_range = 0;
    a->kind = ACCESS_READ;
    for (lane_mask rest = mask; rest != 0; in_range |= a->lanes) {
        rest &= ~memory_locate(r, a, from, rest);
        memory_read(r, a, r->staging, r->staging + room);
    }
    bool is_whole = in_range == mask;
    a->kind = ACCESS_WRITE;
    a->data = r->staging;
    for (lane_mask rest = mask; rest != 0; is_whole = is_whole && a->strays == 0) {
        rest &= ~memory_locate(r, a, to, rest);
        memory_write(r, a, r->staging + room);
    }
    return is_whole;
}

void copies_copy(run *r, const instruction *in)
{
    const lanes *registers = r->warp->registers;
    unset_note_use(r, in, in->operands[0], "An index");
    unset_note_use(r, in, in->operands[1], "An index");
    for (lane_mask rest = r->active; rest != 0;) {
        const uint64_t size = run_get(r, in->operands[2], first_lane(rest));
        lane_mask alike = 0;
        EACH_LANE(lane, rest)
            alike |= run_get(r, in->operands[2], lane) == size ? lane_bit(lane) : 0;
        rest &= ~alike;
        memory_access a = {.instruction = in, .first_item = r->warp->first_item, .size = size};
        r->is_too_large |= size > LARGEST_COPY;
        if (size > 0 && size <= LARGEST_COPY)
            transfer(r, &a, &registers[in->operands[0]], &registers[in->operands[1]], alike);
    }
}

static void report_unlike(const run *r, const instruction *in)
{
    finding_report(r, ID_DIVERGENT_BARRIER, point_of(in), 0,
                   "The work-items of a group do not all make the same asynchronous copy with the "
                   "same arguments.");
}

// Each work-item's nth copy is the group's nth. The first to ask for it describes it.
void copies_start(run *r, const instruction *in)
{
    EACH_LANE(lane, r->active) {
        size_t *made = &r->copies_made[r->warp->first_item + lane];
        *made = *made < r->copies_dropped ? r->copies_dropped : *made;
        group_copy asked = {.start = in, .event = run_get(r, in->operands[4], lane)};
        for (size_t i = 0; i < COUNT_OF(asked.operands); i++)
            asked.operands[i] = run_get(r, in->operands[i], lane);
        const size_t index = (*made)++ - r->copies_dropped;
        asked.event = asked.event != 0 ? asked.event : *made;
        if (index == r->copies.count)
            LIST_APPEND(r->pool, r->copies, asked);
        group_copy *copy = &r->copies.items[index];
        if (copy->start != in || memcmp(copy->operands, asked.operands, sizeof asked.operands) != 0)
            report_unlike(r, in);
        copy->joined++;
        run_put(r, in->results[0], lane, copy->event, MARK_SET);
    }
}

// The elements are dealt out to the work-items in order. The stride is on the global side.
static void carry_out(run *r, const group_copy *copy, const instruction *wait)
{
    const size_t size = copy->start->copy.element_bytes;
    const uint64_t count = copy->operands[2];
    const uint64_t to_step = size * (copy->start->copy.is_to_local ? 1 : copy->operands[3]);
    const uint64_t from_step = size * (copy->start->copy.is_to_local ? copy->operands[3] : 1);
    lanes to = {0};
    lanes from = {0};
    bool is_in_range = true;
    unsigned item = 0;
    for (uint64_t done = 0; done < count && is_in_range;) {
        r->warp = &r->warps[item / r->launch.warp_width];
        unsigned width = 0;
        for (; width < r->launch.warp_width && item + width < r->group_size && done < count;
             width++, done++) {
            to.u64[width] = copy->operands[0] + done * to_step;
            from.u64[width] = copy->operands[1] + done * from_step;
        }
        r->active = width == SIM_WIDEST_WARP ? UINT64_MAX : lane_bit(width) - 1;
        r->steps += 4 * width;
        memory_access a = {
            .instruction = wait, .is_by_group = true, .first_item = item, .size = size};
        is_in_range = transfer(r, &a, &to, &from, r->active);
        item = item + width < r->group_size ? item + width : 0;
    }
}

static bool is_awaited(run *r, const instruction *wait, uint64_t lane, uint64_t event)
{
    const uint64_t count = run_get(r, wait->operands[0], lane);
    const uint64_t list = run_get(r, wait->operands[1], lane);
    memory_access a = {.object = run_object_of(r, list), .first_item = r->warp->first_item};
    uint64_t offset = (uint64_t)run_offset_of(r, a.object, list);
    for (uint64_t i = 0; i < count; i++, offset += sizeof event) {
        if (offset > a.object->size || a.object->size - offset < sizeof event)
            break;
        a.offsets[lane] = (int64_t)offset;
        if (memcmp(a.object->memory->data + access_address(&a, lane), &event, sizeof event) == 0)
            return true;
    }
    return false;
}

static void drop_copies(run *r)
{
    r->copies_dropped += r->copies.count;
    r->copies.count = 0;
}

// A copy happens as late as it may, so that whatever uses its bytes too early is seen to race.
void copies_complete(run *r, const instruction *wait, warp *first, unsigned lane)
{
    bool is_all_done = true;
    for (size_t i = 0; i < r->copies.count; i++) {
        group_copy *copy = &r->copies.items[i];
        r->warp = first;
        r->steps++;
        if (!copy->is_done && is_awaited(r, wait, lane, copy->event)) {
            if (copy->joined != r->group_size)
                report_unlike(r, copy->start);
            carry_out(r, copy, wait);
            copy->is_done = true;
        }
        is_all_done = is_all_done && copy->is_done;
    }
    if (is_all_done)
        drop_copies(r);
}

void copies_end_group(run *r)
{
    for (size_t i = 0; i < r->copies.count; i++)
        if (!r->copies.items[i].is_done)
            finding_report(r, ID_KERNEL_MISUSE, point_of(r->copies.items[i].start), 0,
                           "The kernel ends without waiting for an asynchronous copy.");
    drop_copies(r);
}
