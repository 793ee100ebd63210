// Decides when a launch must stop. Slow is not endless: a loop is called endless only if the whole
// group comes back to a state that it was in before. Other groups are stopped by their steps.
#include <inttypes.h>
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"
#include "simulator/run/findings.h"

enum { STEPS_BETWEEN_LOOKS = 200000 };

typedef enum { HANG_TOO_LONG, HANG_ENDLESS, HANG_ON_LOCK } hang_kind;

struct hang_watch {
    run *run;
    uint64_t group_start, next_look, next_progress; // in steps

    // A state is kept after 1, 2, 4... looks, so a cycle of any length is met in the end.
    uint64_t looks, changes, global_atomics;
    warp *kept;

    hang_kind kind;
    const char *actor;
    unsigned line;
};

hang_watch *hang_watch_new(run *r)
{
    hang_watch *h = pool_alloc(r->pool, sizeof *h);
    *h = (hang_watch){.run = r, .next_progress = SIM_STEPS_A_SECOND / 4};
    return h;
}

void hang_watch_restart(hang_watch *h)
{
    h->group_start = h->run->steps;
    h->next_look = h->run->steps + STEPS_BETWEEN_LOOKS;
    h->looks = 0;
    h->run->outermost_turn = NULL;
}

static void keep_state(hang_watch *h)
{
    const run *r = h->run;
    const size_t size = r->code->first_temporary * sizeof(lanes);
    if (!h->kept) {
        h->kept = pool_alloc(r->pool, r->warp_count * sizeof(warp));
        for (unsigned i = 0; i < r->warp_count; i++)
            h->kept[i].registers = pool_alloc(r->pool, size);
    }
    for (unsigned i = 0; i < r->warp_count; i++) {
        lanes *registers = h->kept[i].registers;
        h->kept[i] = r->warps[i];
        h->kept[i].registers = memcpy((void *)registers, r->warps[i].registers, size);
    }
    h->global_atomics = r->global_atomics;
}

static bool is_same_warp(const run *r, const warp *now, const warp *kept)
{
    if (now->running_count != kept->running_count || now->waiting_count != kept->waiting_count)
        return false;
    for (unsigned i = 0; i < now->running_count; i++)
        if (now->running[i].mask != kept->running[i].mask ||
            now->running[i].place.block != kept->running[i].place.block)
            return false;
    for (reg i = 0; i < r->code->first_temporary; i++)
        if (memcmp(&now->registers[i], (const char *)kept->registers + i * sizeof(lanes),
                   sizeof(uint64_t) * SIM_WIDEST_WARP) != 0)
            return false;
    return true;
}

static bool has_come_back(hang_watch *h)
{
    const run *r = h->run;
    h->looks = r->changes == h->changes ? h->looks + 1 : 0;
    h->changes = r->changes;
    bool is_same = h->looks > 1;
    for (unsigned i = 0; is_same && i < r->warp_count; i++)
        is_same = is_same_warp(r, &r->warps[i], &h->kept[i]);
    if (!is_same && h->looks > 0 && (h->looks & (h->looks - 1)) == 0)
        keep_state(h);
    return is_same;
}

// Gives a turn to these lanes alone, as a GPU whose lanes do not run in step might. Returns those
// of them that are still running.
static lane_mask run_only(run *r, warp *w, lane_mask chosen)
{
    const warp before = *w;
    w->running_count = 0;
    for (unsigned i = 0; i < before.running_count; i++)
        warp_add_path(w, before.running[i].place, before.running[i].mask & chosen);
    w->hidden_count = before.running_count;
    warp_take_turn(r, w);
    w->hidden_count = 0;
    lane_mask running = 0;
    for (unsigned i = 0; i < w->running_count; i++)
        running |= w->running[i].mask;
    for (unsigned i = 0; i < before.running_count; i++)
        warp_add_path(w, before.running[i].place, before.running[i].mask & ~chosen);
    return running;
}

// If the lanes that spin get anywhere once the others of their warp have run, they were waiting.
static bool waits_for_own_warp(run *r)
{
    for (warp *w = r->warps; w < r->warps + r->warp_count; w++) {
        const lane_mask spinning = w->moved;
        if (w->running_count < 2)
            continue;
        // One at a time, or they would hang each other on the next lock.
        EACH_LANE(lane, ~spinning)
            run_only(r, w, lane_bit(lane));
        const uint64_t changes = r->changes;
        if (run_only(r, w, spinning) != spinning || r->changes != changes ||
            run_only(r, w, spinning) != spinning || w->moved != spinning)
            return true;
    }
    return false;
}

static sim_ending stop(hang_watch *h, hang_kind kind)
{
    run *r = h->run;
    warp *w = r->warps;
    while (w + 1 < r->warps + r->warp_count && w->running_count == 0)
        w++;
    const lane_mask next = w->running_count > 0 ? w->running[w->running_count - 1].mask : 1;
    r->warp = w;
    h->actor = words_for_lane(r, first_lane(next));
    h->line = r->outermost_turn ? r->outermost_turn->line : 0;
    h->kind = kind == HANG_ENDLESS && waits_for_own_warp(r) ? HANG_ON_LOCK : kind;
    return SIM_HUNG;
}

sim_ending hang_watch_between_groups(hang_watch *h)
{
    const run *r = h->run;
    const sim_listener *listener = &r->sim->listener;
    if (r->steps >= h->next_progress && listener->progressed) {
        listener->progressed(listener->context, r->launch.kernel->name, r->groups_done,
                             r->group_count);
        h->next_progress = r->steps + SIM_STEPS_A_SECOND / 4;
    }
    return r->launch.budget != 0 && r->steps > r->launch.budget ? SIM_OVER_BUDGET : SIM_FINISHED;
}

sim_ending hang_watch_look(hang_watch *h)
{
    run *r = h->run;
    if (r->steps < h->next_look)
        return SIM_FINISHED;
    h->next_look = r->steps + STEPS_BETWEEN_LOOKS;
    if (has_come_back(h))
        return stop(h, HANG_ENDLESS);
    if (r->launch.group_steps != 0 && r->steps - h->group_start > r->launch.group_steps)
        return stop(h, HANG_TOO_LONG);
    r->outermost_turn = NULL;
    return hang_watch_between_groups(h);
}

static const char *hang_message(const hang_watch *h)
{
    const run *r = h->run;
    if (h->kind == HANG_TOO_LONG)
        return text_format(r->pool,
                           "%s has not finished after %" PRIu64 " steps of its group, and is still "
                           "running at line %u.",
                           h->actor, r->launch.group_steps, h->line);
    if (h->kind == HANG_ON_LOCK)
        return text_format(r->pool,
                           "%s waits in the loop on line %u for another work-item of its own warp. "
                           "Where a warp's lanes run in step, that one cannot go on until the loop "
                           "has ended.",
                           h->actor, h->line);
    if (r->global_atomics != h->global_atomics && r->groups_done + 1 < r->group_count)
        return text_format(r->pool,
                           "%s repeats the loop on line %u, and only another group could end that. "
                           "OpenCL does not promise that groups run at the same time.",
                           h->actor, h->line);
    return text_format(r->pool,
                       "%s repeats the loop on line %u without end: its group has come back to a "
                       "state that it was in before.",
                       h->actor, h->line);
}

void hang_watch_report(const hang_watch *h)
{
    finding_report(h->run, h->kind == HANG_ON_LOCK ? ID_LOCK_HANGS_WARP : ID_KERNEL_HANG,
                   (source_point){.line = h->line}, 0, hang_message(h));
}
