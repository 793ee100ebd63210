// Counts the sectors, bank passes and collisions of one request.
#include <string.h>

#include "simulator/watch/requests.h"

enum { SECTOR_BYTES = 32, WORD_BYTES = 4, MOST_BANKS = 1024 };

// Distinct addresses, from the lowest.
typedef struct {
    size_t count;
    uint64_t at[SIM_WIDEST_WARP];
} addresses;

static size_t divide_up(size_t count, size_t step)
{
    return (count + step - 1) / step;
}

// By insertion, since lanes are mostly in order already.
static void sort_addresses(const request *q, lane_mask mask, addresses *sorted)
{
    size_t count = 0;
    EACH_LANE(lane, mask) {
        const uint64_t address = q->addresses[lane];
        size_t place = count;
        while (place > 0 && sorted->at[place - 1] > address)
            place--;
        if (place > 0 && sorted->at[place - 1] == address)
            continue;
        if (place < count)
            memmove(sorted->at + place + 1, sorted->at + place, (count - place) * sizeof address);
        sorted->at[place] = address;
        count++;
    }
    sorted->count = count;
}

// How many distinct pieces of memory, each of `piece_bytes`, the lanes touch.
static inline size_t count_pieces(const addresses *sorted, size_t size, size_t piece_bytes)
{
    uint64_t count = 0, next = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        const uint64_t first = sorted->at[i] / piece_bytes;
        const uint64_t end = (sorted->at[i] + size - 1) / piece_bytes + 1;
        count += end - (first > next ? first : next);
        next = end;
    }
    return count;
}

bool request_is_one_run(const request *q)
{
    uint64_t next = q->addresses[first_lane(q->lanes)], gaps = 0;
    EACH_LANE(lane, q->lanes) {
        gaps |= q->addresses[lane] ^ next;
        next += q->size;
    }
    return gaps == 0;
}

effort request_sectors(const request *q)
{
    if (request_is_one_run(q)) {
        const size_t size = q->size * lane_count(q->lanes);
        const size_t skip = q->addresses[first_lane(q->lanes)] % SECTOR_BYTES;
        return (effort){divide_up(skip + size, SECTOR_BYTES), divide_up(size, SECTOR_BYTES)};
    }
    addresses sorted;
    sort_addresses(q, q->lanes, &sorted);
    return (effort){count_pieces(&sorted, q->size, SECTOR_BYTES),
                    divide_up(count_pieces(&sorted, q->size, 1), SECTOR_BYTES)};
}

static effort passes_together(const request *q, lane_mask mask, unsigned banks)
{
    addresses sorted;
    sort_addresses(q, mask, &sorted);
    uint32_t depths[MOST_BANKS];
    memset(depths, 0, banks * sizeof *depths);
    size_t words = 0, deepest = 0;
    uint64_t word = 0;
    for (size_t i = 0; i < sorted.count; i++) {
        if (word < sorted.at[i] / WORD_BYTES)
            word = sorted.at[i] / WORD_BYTES;
        for (; word * WORD_BYTES < sorted.at[i] + q->size; word++, words++) {
            const size_t depth = ++depths[word & (banks - 1)];
            deepest = depth > deepest ? depth : deepest;
        }
    }
    return (effort){deepest, divide_up(words, banks)};
}

// The usual case, told without sorting: lanes whose aligned pieces share banks have the same piece.
static bool is_plainly_one_pass(const request *q, unsigned banks)
{
    const size_t piece_bytes = q->size > WORD_BYTES ? q->size : WORD_BYTES;
    const size_t places = (size_t)banks * WORD_BYTES / piece_bytes;
    if ((q->size & (q->size - 1)) != 0 || places == 0 || places > SIM_WIDEST_WARP)
        return false;
    const unsigned shift = first_lane(piece_bytes);
    uint64_t pieces[SIM_WIDEST_WARP], faults = 0;
    EACH_LANE(lane, q->lanes)
        pieces[(q->addresses[lane] >> shift) & (places - 1)] = q->addresses[lane] >> shift;
    EACH_LANE(lane, q->lanes) {
        const uint64_t piece = q->addresses[lane] >> shift;
        faults |= (pieces[piece & (places - 1)] ^ piece) | (q->addresses[lane] & (q->size - 1));
    }
    return faults == 0;
}

// A request that one pass cannot serve goes in phases, each of as many lanes as the banks could
// serve at once: 8 lanes of float4 for 32 banks. Only lanes of one phase can conflict.
effort request_bank_passes(const request *q, unsigned banks)
{
    banks = banks < MOST_BANKS ? banks : MOST_BANKS;
    if (is_plainly_one_pass(q, banks))
        return (effort){1, 1};
    const effort whole = passes_together(q, q->lanes, banks);
    const size_t words = divide_up(q->size, WORD_BYTES);
    const size_t phase_lanes = words < banks ? banks / words : 1;
    if (whole.actual <= 1 || phase_lanes >= SIM_WIDEST_WARP || q->lanes >> phase_lanes == 0)
        return whole;
    effort sum = {0};
    for (lane_mask phase = lane_bit(phase_lanes) - 1; phase; phase <<= phase_lanes) {
        if (!(q->lanes & phase))
            continue;
        const effort part = passes_together(q, q->lanes & phase, banks);
        sum.actual += part.actual;
        sum.least += part.least;
    }
    return sum;
}

size_t request_crowds(const request *q, uint64_t *distinct, unsigned *lanes_at)
{
    addresses sorted;
    sort_addresses(q, q->lanes, &sorted);
    memcpy(distinct, sorted.at, sorted.count * sizeof *distinct);
    memset(lanes_at, 0, sorted.count * sizeof *lanes_at);
    EACH_LANE(lane, q->lanes) {
        size_t place = 0;
        for (size_t left = sorted.count; left > 1; left -= left / 2)
            place += distinct[place + left / 2] <= q->addresses[lane] ? left / 2 : 0;
        lanes_at[place]++;
    }
    return sorted.count;
}

size_t request_collisions(const request *q)
{
    addresses sorted;
    sort_addresses(q, q->lanes, &sorted);
    return lane_count(q->lanes) - sorted.count;
}
