// How long groups stay on a compute unit, which limits a launch when too few are resident to fill
// each other's waits.
//
// Each warp has a clock, and a barrier sets them all to the latest. A warp holds its place on the
// unit until it ends, and a group holds its slot and its local memory until its last warp does.
#include "simulator/cost/model.h"

// Loads that are in flight together. The warp waits once, for the slowest.
typedef struct {
    double trips, latency;
} flight;

typedef struct {
    double clock; // since the stretch began
    flight flights[WAIT_KIND_COUNT];
    // A running vote, which finds any line that has most of the clock.
    size_t main_line;
    double lead;
} warp_path;

struct paths {
    warp_path *warps;
    double stretch_start;      // since the group began
    double issuing, accessing; // how long this stretch keeps those parts of the unit busy
    double slot_time;          // for which groups have held their slots
};

paths *paths_new(const timing *t)
{
    paths *all = pool_alloc(t->r->pool, sizeof *all);
    all->warps = pool_alloc(t->r->pool, t->warp_count * sizeof *all->warps);
    return all;
}

double paths_now(const timing *t, unsigned warp_number)
{
    return t->paths->stretch_start + t->paths->warps[warp_number].clock;
}

static void spend(timing *t, warp_path *w, size_t line, double cycles)
{
    w->clock += cycles;
    t->accounts[line][LIMIT_TIME_LATENCY] += cycles;
    w->lead += line == w->main_line ? cycles : -cycles;
    if (w->lead < 0) {
        w->main_line = line;
        w->lead = -w->lead;
    }
}

void paths_issue(timing *t, unsigned warp_number, size_t line, double cycles, double unit_cycles)
{
    spend(t, &t->paths->warps[warp_number], line, cycles);
    t->paths->issuing += unit_cycles;
}

void paths_access(timing *t, const real_request *real, size_t account, double cycles)
{
    t->accounts[real->line][account] += real->share * cycles;
    t->paths->accessing += real->share * cycles;
}

double paths_wait(timing *t, const real_request *real, wait_kind kind, double latency, double trips)
{
    warp_path *w = &t->paths->warps[real->warp];
    flight *f = &w->flights[kind];
    if (trips <= 0)
        return 0;
    if (f->trips + trips / 2 > 1)
        *f = (flight){0};
    f->trips += trips;
    const double stall = larger(0, latency - f->latency);
    spend(t, w, real->line, stall);
    f->latency += stall;
    return stall;
}

void paths_refund(timing *t, unsigned warp_number, size_t line, double cycles)
{
    warp_path *w = &t->paths->warps[warp_number];
    cycles = smaller(cycles, smaller(w->clock, t->accounts[line][LIMIT_TIME_LATENCY]));
    w->clock -= cycles;
    t->accounts[line][LIMIT_TIME_LATENCY] -= cycles;
}

static const warp_path *slowest_warp(const timing *t)
{
    const warp_path *slowest = t->paths->warps;
    for (const warp_path *w = slowest; w < t->paths->warps + t->warp_count; w++)
        slowest = w->clock > slowest->clock ? w : slowest;
    return slowest;
}

// A group's warps go through a stretch together, so they also queue behind each other. Gives the
// stretch's length.
static double add_queueing(timing *t)
{
    paths *all = t->paths;
    const double length = slowest_warp(t)->clock;
    if (length <= 0)
        return 0;
    const double others = 1 - 1.0 / t->warp_count;
    const double queueing = larger(all->accessing, all->issuing * others);
    // Work of one warp alone overlaps with its own waits.
    double clocks = 0;
    for (unsigned i = 0; i < t->warp_count; i++)
        clocks += all->warps[i].clock;
    const double stretched = larger(queueing, length + queueing * (1 - length / clocks));
    for (warp_path *w = all->warps; w < all->warps + t->warp_count; w++)
        spend(t, w, w->main_line, w->clock * (stretched / length - 1));
    return stretched;
}

static void end_stretch(timing *t, double length)
{
    paths *all = t->paths;
    for (unsigned i = 0; i < t->warp_count; i++)
        all->warps[i] = (warp_path){0};
    all->stretch_start += length;
    all->issuing = all->accessing = 0;
    t->stretches++;
}

void paths_meet(timing *t, size_t line)
{
    const double length = add_queueing(t);
    const double passing = GPU_BARRIER_LATENCY + GPU_BARRIER_WARP_LATENCY * t->warp_count;
    const size_t awaited_line = slowest_warp(t)->main_line;
    for (unsigned i = 0; i < t->warp_count; i++) {
        if (t->r->warps[i].waiting_count == 0)
            continue;
        t->accounts[awaited_line][LIMIT_TIME_BARRIERS] +=
            larger(0, length - t->paths->warps[i].clock);
        t->accounts[line][LIMIT_TIME_BARRIERS] += passing;
        t->accounts[line][ACCOUNT_BARRIER_UNIT] += GPU_BARRIER_CYCLES;
    }
    end_stretch(t, length + passing);
}

// How much longer a group holds its place than its instructions and loads take.
static double coming_and_going(double warps)
{
    enum { MIDDLE_WARPS = 8, LARGE_WARPS = 32 };
    if (warps <= MIDDLE_WARPS)
        return between(GPU_GROUP_LATENCY, GPU_GROUP_256_LATENCY, (warps - 1) / (MIDDLE_WARPS - 1));
    return between(GPU_GROUP_256_LATENCY, GPU_GROUP_1024_LATENCY,
                   (warps - MIDDLE_WARPS) / (LARGE_WARPS - MIDDLE_WARPS));
}

void paths_end_group(timing *t)
{
    paths *all = t->paths;
    const double idle = coming_and_going(t->warp_count);
    const size_t first_line = t->lines->of_instruction[0];
    t->accounts[first_line][LIMIT_TIME_LATENCY] += idle * t->warp_count;
    t->accounts[first_line][LIMIT_TIME_GROUPS] +=
        larger(GPU_GROUP_START_CYCLES, GPU_WARP_START_CYCLES * t->warp_count);
    end_stretch(t, add_queueing(t) + idle);
    all->slot_time += all->stretch_start;
    all->stretch_start = 0;
}

// Until now both accounts hold the time of single warps.
void paths_end(timing *t)
{
    double held = 0;
    for (size_t line = 0; line < t->lines->numbers.count; line++)
        held += t->accounts[line][LIMIT_TIME_LATENCY] + t->accounts[line][LIMIT_TIME_BARRIERS];
    if (held <= 0)
        return;
    const double time = larger(held / (t->resident.groups * t->warp_count),
                               t->paths->slot_time / t->resident.group_slots);
    for (size_t line = 0; line < t->lines->numbers.count; line++) {
        t->accounts[line][LIMIT_TIME_LATENCY] *= time / held;
        t->accounts[line][LIMIT_TIME_BARRIERS] *= time / held;
    }
}
