#include "simulator/watch/counts_queues.h"

static queue_share *share_of(pool *p, queues *all, size_t line)
{
    for (size_t i = 0; i < all->shares.count; i++)
        if (all->shares.items[i].line == line)
            return &all->shares.items[i];
    const queue_share share = {line, pool_alloc(p, all->count * sizeof *share.lengths), false};
    LIST_APPEND(p, all->shares, share);
    return &all->shares.items[all->shares.count - 1];
}

void queues_add(pool *p, queues *all, size_t line, const size_t *numbers, size_t count,
                uint64_t amount)
{
    if (!all->lengths) {
        all->lengths = pool_alloc(p, all->count * sizeof *all->lengths);
        all->used = pool_alloc(p, all->count * sizeof *all->used);
    }
    queue_share *share = share_of(p, all, line);
    share->is_in_use = true;
    for (size_t i = 0; i < count; i++) {
        share->lengths[numbers[i]] += amount;
        if (all->lengths[numbers[i]] == 0)
            all->used[all->used_count++] = numbers[i];
        all->lengths[numbers[i]] += amount;
    }
}

queue queues_longest(const queues *all, queue best)
{
    for (size_t i = 0; i < all->used_count; i++) {
        const queue q = {all, all->used[i], all->lengths[all->used[i]]};
        if (q.length > best.length ||
            (q.length == best.length && best.among == all && q.number < best.number))
            best = q;
    }
    return best;
}

void queue_add_to(queue q, uint64_t *by_line)
{
    for (size_t i = 0; q.among && i < q.among->shares.count; i++)
        by_line[q.among->shares.items[i].line] += q.among->shares.items[i].lengths[q.number];
}

static void empty_used(const queues *all, uint64_t *lengths)
{
    for (size_t i = 0; i < all->used_count; i++)
        lengths[all->used[i]] = 0;
}

void queues_empty(queues *all)
{
    for (size_t i = 0; i < all->shares.count; i++) {
        queue_share *share = &all->shares.items[i];
        if (share->is_in_use)
            empty_used(all, share->lengths);
        share->is_in_use = false;
    }
    empty_used(all, all->lengths);
    all->used_count = 0;
}
