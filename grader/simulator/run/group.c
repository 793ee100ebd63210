// Runs one group: starts its warps, gives them turns, and lets them past barriers together.
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"

static size_t along(size_t number, const size_t sizes[3], unsigned axis)
{
    for (unsigned i = 0; i < axis; i++)
        number /= sizes[i];
    return number % sizes[axis];
}

// What an input is in lane 0 of warp 0.
static uint64_t first_value(const run *r, const input *in)
{
    const sim_launch *l = &r->launch;
    const unsigned axis = in->index;
    uint64_t bits = 0;
    switch (in->kind) {
    case INPUT_CONSTANT:
        return in->value;
    case INPUT_ARGUMENT:
        if (l->kernel->parameters.items[in->index].kind == PARAMETER_SAMPLER)
            return l->arguments[in->index].sampler;
        memcpy(&bits, (const char *)l->arguments[in->index].value + in->value, in->bytes);
        return bits;
    case INPUT_POINTER:
        return r->objects[1 + in->index].memory ? pointer_to(1 + in->index) : 0;
    case INPUT_GLOBAL_ID:
        return l->offset[axis] + along(r->group, r->group_counts, axis) * l->local[axis];
    case INPUT_GROUP_ID:
        return along(r->group, r->group_counts, axis);
    case INPUT_GLOBAL_SIZE:
        return l->global[axis];
    case INPUT_LOCAL_SIZE:
        return l->local[axis];
    case INPUT_GROUP_COUNT:
        return r->group_counts[axis];
    case INPUT_GLOBAL_OFFSET:
        return l->offset[axis];
    case INPUT_DIMENSIONS:
        return l->dimensions;
    default:
        return 0;
    }
}

static void set_input(run *r, const input *in)
{
    const uint64_t first = first_value(r, in);
    const unsigned width = r->launch.warp_width;
    const bool varies = in->kind == INPUT_GLOBAL_ID || in->kind == INPUT_LOCAL_ID;
    for (warp *w = r->warps; w < r->warps + r->warp_count; w++) {
        lanes *to = &w->registers[in->reg];
        if (!varies)
            lanes_fill(to, first, in->bytes == sizeof(uint64_t), width);
        for (unsigned lane = 0; varies && lane < width; lane++)
            to->u64[lane] = first + r->local_ids[in->index][w->first_item + lane];
    }
}

static void set_inputs(run *r)
{
    for (unsigned axis = 0; r->groups_done == 0 && axis < 3; axis++)
        for (size_t item = 0; item < (size_t)r->warp_count * r->launch.warp_width; item++)
            r->local_ids[axis][item] = (uint16_t)along(item, r->launch.local, axis);
    for (size_t i = 0; i < r->code->inputs.count; i++) {
        const input *in = &r->code->inputs.items[i];
        if (r->groups_done == 0 || in->kind == INPUT_GLOBAL_ID || in->kind == INPUT_GROUP_ID)
            set_input(r, in);
    }
}

static void renew_memory(run *r)
{
    for (object *o = r->objects; o < r->objects + r->code->variables.count; o++) {
        if (o->space == SPACE_LOCAL) {
            memset(o->memory->data, DEVICE_POISON, o->size);
            memset(o->memory->marks, MARK_NEVER_SET, o->size);
            r->steps += o->size / 256;
        }
        if (o->space != SPACE_PRIVATE || o->argument < 0 || o->size == 0)
            continue;
        for (size_t item = 0; item < r->group_size; item++)
            memcpy(o->memory->data + item * o->size, r->launch.arguments[o->argument].value,
                   o->size);
        memset(o->memory->marks, MARK_SET, o->memory->size);
    }
}

static void start(run *r)
{
    set_inputs(r);
    renew_memory(r);
    for (warp *w = r->warps; w < r->warps + r->warp_count; w++) {
        const size_t left = r->group_size - w->first_item;
        const size_t count = left < r->launch.warp_width ? left : r->launch.warp_width;
        warp_add_path(w, (target){0, 0}, UINT64_MAX >> (64 - count));
        r->steps += 4;
    }
}

static warp *warp_in_turn(const run *r, unsigned turn)
{
    return &r->warps[r->launch.backwards ? r->warp_count - 1 - turn : turn];
}

// Returns whether any warp could go on.
static bool take_turns(run *r)
{
    bool could_go_on = false;
    for (unsigned turn = 0; turn < r->warp_count; turn++) {
        warp *w = warp_in_turn(r, turn);
        warp_take_turn(r, w);
        could_go_on = could_go_on || w->running_count > 0;
    }
    return could_go_on;
}

static uint64_t operand_of(run *r, warp *w, const path *p)
{
    r->warp = w;
    return run_get(r, p->barrier->operands[0], first_lane(p->mask));
}

// Every lane waits or has ended. Those that wait go on, even if they are not all at one barrier.
// Returns whether there were any.
static bool pass_barrier(run *r)
{
    warp *const end = r->warps + r->warp_count;
    warp *first = r->warps;
    while (first < end && first->waiting_count == 0)
        first++;
    if (first == end)
        return false;
    meeting m = {.barrier = first->waiting[0].barrier, .has_same_operands = true};
    const uint64_t operand = operand_of(r, first, first->waiting);
    for (warp *w = first; w < end; w++) {
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
            if (p->barrier != m.barrier)
                continue;
            m.arrived += lane_count(p->mask);
            m.has_same_operands &= operand_of(r, w, p) == operand;
        }
    }
    m.fences = m.barrier->kind == DO_WAIT ? FENCES_LOCAL | FENCES_GLOBAL : (unsigned)operand;
    if (m.barrier->kind == DO_WAIT)
        copies_complete(r, m.barrier, first, first_lane(first->waiting[0].mask));
    TELL(r, met, &m);
    for (warp *w = first; w < end; w++) {
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++)
            warp_add_path(w, p->place, p->mask);
        w->waiting_count = 0;
        r->steps += 2;
    }
    return true;
}

sim_ending group_run(run *r, hang_watch *hangs)
{
    start(r);
    hang_watch_restart(hangs);
    TELL_OF(r, group_began);
    sim_ending ending = SIM_FINISHED;
    while (ending == SIM_FINISHED && (take_turns(r) || pass_barrier(r)))
        ending = hang_watch_look(hangs);
    if (ending == SIM_FINISHED)
        copies_end_group(r);
    TELL(r, group_ended, ending == SIM_FINISHED);
    return r->is_too_large ? SIM_TOO_LARGE : ending;
}
