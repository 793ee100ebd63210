// Finds queue-not-flushed. A driver may hold a command back until its queue is flushed.
//
// The flush may come at any time before the host depends on it. So a wait list only opens a debt,
// which a flush pays, and which is reported if the host waits while it is open. Only the thread that
// enqueued the command is held to it, since another may rightly wait for that one to flush.
#include <stdlib.h>

#include "command.h"

// A program that asks this often, and enqueues and flushes nothing, is waiting.
enum { MOST_IDLE_POLLS = 200, MOST_DEBTS = 1024 };

typedef struct {
    moment waiter, awaited;
    site site; // of the waiter
    const char *awaited_call;
    cl_command_queue queue; // of the awaited command
    pthread_t thread;
} flush_debt;

static flush_debt debts[MOST_DEBTS];
static size_t debt_count;
static unsigned idle_polls;
static bool has_polled_in_vain;

static bool is_held_back(const command *self)
{
    const queue_record *queue = object_find(KIND_QUEUE, self->asked.queue);
    return queue && !queue->base.is_foreign && self->moment.number > queue->flushed_up_to &&
           !order_is_known(self->moment);
}

void flush_note_command(const command *added)
{
    idle_polls = 0;
    for (cl_uint i = 0; i < added->asked.wait_count && debt_count < MOST_DEBTS; i++) {
        const command *awaited = object_find(KIND_EVENT, added->asked.waits[i]);
        if (awaited->asked.queue != added->asked.queue && is_held_back(awaited))
            debts[debt_count++] =
                (flush_debt){added->moment,           awaited->moment,      added->base.site,
                             awaited->base.site.call, awaited->asked.queue, awaited->thread};
    }
}

void flush_queue(cl_command_queue handle)
{
    queue_record *queue = object_find(KIND_QUEUE, handle);
    if (!queue)
        return;
    queue->flushed_up_to = order_latest_number();
    idle_polls = 0;
    size_t kept = 0;
    for (size_t i = 0; i < debt_count; i++)
        if (debts[i].queue != handle)
            debts[kept++] = debts[i];
    debt_count = kept;
}

static bool holds_up(const flush_debt *debt, const past *awaited)
{
    return order_is_before(debt->waiter, awaited) && !order_is_known(debt->awaited) &&
           pthread_equal(debt->thread, pthread_self());
}

void flush_check_wait(const past *awaited)
{
    for (const flush_debt *debt = debts; debt < debts + debt_count; debt++)
        if (holds_up(debt, awaited))
            report_finding(ID_QUEUE_NOT_FLUSHED, &debt->site,
                           "%s waits for the event of %s in another queue. That queue had not been "
                           "flushed when the program came to wait in %s.",
                           debt->site.call, debt->awaited_call, call_site()->call);
}

bool flush_keeps_queued(const command *polled)
{
    const bool lacks_own = is_held_back(polled) && pthread_equal(polled->thread, pthread_self());
    bool lacks_other = false;
    for (size_t i = 0; i < debt_count; i++)
        lacks_other |= holds_up(&debts[i], &polled->past);
    if (!lacks_own && !lacks_other)
        return false;
    if (!has_polled_in_vain && ++idle_polls < MOST_IDLE_POLLS)
        return true;
    if (lacks_own && !has_polled_in_vain)
        report_finding(ID_QUEUE_NOT_FLUSHED, call_site(),
                       "The program asks again and again for the status of the command from %s, "
                       "but has not flushed its queue.",
                       polled->base.site.call);
    has_polled_in_vain = true;
    return false;
}
