// Finds read-not-waited and write-not-waited.
#include "pending.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "guard.h"
#include "watch.h"

enum { MAX_TRANSFERS = 1024 };

typedef struct transfer {
    bool is_read;
    bool is_lost; // its memory was freed, and must not be touched again
    bool is_inherited;
    moment moment;
    site site;
    region host, guarded;
    watch watch;
    unsigned char *packed;
    struct transfer *next;
} transfer;

// The guard's handlers run on any thread, even while another holds the monitor's lock and waits for
// it. So the list has a lock of its own, which is never held during a real call.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static transfer *transfers; // oldest first
static atomic_size_t transfer_count;

static void report(const transfer *self, const char *what)
{
    report_finding(self->is_read ? ID_READ_NOT_WAITED : ID_WRITE_NOT_WAITED, &self->site,
                   "%s of %zu bytes did not block, and %s before the program had waited for it.",
                   self->site.call, region_bytes(&self->host), what);
}

static bool on_touch(size_t address)
{
    region byte = region_span(address, 1);
    bool is_guarded = false;
    pthread_mutex_lock(&lock);
    for (const transfer *self = transfers; self; self = self->next) {
        if (self->is_read && region_overlaps(&self->guarded, &byte)) {
            report(self, "its host memory was used");
            is_guarded = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return is_guarded;
}

static void on_free(const region *block)
{
    if (transfer_count == 0)
        return;
    pthread_mutex_lock(&lock);
    for (transfer *self = transfers; self; self = self->next) {
        if (!self->is_lost && region_overlaps(&self->host, block)) {
            report(self, "its host memory was freed");
            self->is_lost = true;
        }
    }
    pthread_mutex_unlock(&lock);
}

// A plain loop, since the sanitizer would check a call to memcmp.
static bool is_unchanged(const transfer *self)
{
    unsigned difference = 0;
    for (size_t row = 0; row < region_row_count(&self->host); row++) {
        const unsigned char *now = region_host_row(&self->host, row);
        const unsigned char *before = self->packed + row * self->host.width;
        for (size_t i = 0; i < self->host.width; i++)
            difference |= now[i] ^ (self->is_read ? (unsigned)PENDING_POISON : before[i]);
    }
    return difference == 0;
}

static void hide(transfer *self)
{
    for (size_t row = 0; row < region_row_count(&self->host); row++)
        memset(region_host_row(&self->host, row), PENDING_POISON, self->host.width);
    guard_raise(&self->guarded);
    if (!guard_is_exact())
        watch_start(&self->watch, &self->host);
}

// Checks that the program left the memory alone, and if so gives it a read's data.
static void reveal(transfer *self)
{
    if (watch_end(&self->watch, &self->site))
        report(self, "its host memory was used");
    if (self->is_lost)
        return;
    bool is_there = guard_is_mapped(&self->host) && (self->is_read || !guard_is_dead(&self->host));
    if (is_there && self->is_read)
        guard_lower(&self->guarded);
    self->is_lost = !is_there || !is_unchanged(self);
    if (self->is_lost)
        report(self, is_there ? "its host memory was changed"
                              : "its host memory was freed or went out of scope");
    else if (self->is_read)
        region_scatter(&self->host, self->packed);
}

static void end_transfer(transfer **slot)
{
    transfer *self = *slot;
    assert(self);
    reveal(self);
    *slot = self->next;
    transfer_count--;
    free(self->packed);
    free(self);
}

static void add(const transfer *added)
{
    guard_start(on_touch, on_free);
    transfer *self = duplicate(added, sizeof *added);
    pthread_mutex_lock(&lock);
    if (transfer_count == MAX_TRANSFERS)
        end_transfer(&transfers);
    if (self->is_read)
        hide(self);
    transfer **end = &transfers;
    while (*end)
        end = &(*end)->next;
    *end = self;
    transfer_count++;
    pthread_mutex_unlock(&lock);
}

static void check_order(const transfer *earlier, const command *later)
{
    if (later && !earlier->is_lost && !order_is_before(earlier->moment, &later->past))
        report_finding(ID_MISSING_DEPENDENCY, &later->base.site,
                       "%s uses host memory that an earlier %s %s, and nothing makes it wait for "
                       "that command.",
                       later->base.site.call, earlier->site.call,
                       earlier->is_read ? "fills" : "sends");
}

static bool is_read_into(const transfer *self, const region *host)
{
    return self->is_read && !self->is_lost && region_overlaps(&self->host, host);
}

unsigned char *pending_take(const command *taker, const region *host)
{
    unsigned char *packed = allocate(region_bytes(host));
    pthread_mutex_lock(&lock);
    for (transfer *self = transfers; self; self = self->next) {
        if (is_read_into(self, host)) {
            check_order(self, taker);
            reveal(self);
        }
    }
    region_gather(host, packed);
    for (transfer *self = transfers; self; self = self->next)
        if (is_read_into(self, host))
            hide(self);
    pthread_mutex_unlock(&lock);
    return packed;
}

void pending_add_write(const command *writer, const region *host, unsigned char *packed)
{
    if (writer->asked.is_blocking || region_bytes(host) == 0)
        free(packed);
    else
        add(&(transfer){
            .moment = writer->moment, .site = writer->base.site, .host = *host, .packed = packed});
}

void pending_add_read(const command *reader, const region *host, const region *guarded,
                      unsigned char *packed)
{
    pending_settle(reader, host);
    if (reader->asked.is_blocking || region_bytes(host) == 0) {
        region_scatter(host, packed);
        free(packed);
        return;
    }
    add(&(transfer){.is_read = true,
                    .moment = reader->moment,
                    .site = reader->base.site,
                    .host = *host,
                    .guarded = *guarded,
                    .packed = packed});
}

// A write whose source is still hidden by some read cannot be compared with it.
static bool meets_hidden_read(const transfer *write)
{
    for (const transfer *self = transfers; self; self = self->next)
        if (is_read_into(self, &write->host))
            return true;
    return false;
}

void pending_settle(const command *replacer, const region *host)
{
    pthread_mutex_lock(&lock);
    for (transfer **slot = &transfers; *slot;) {
        transfer *self = *slot;
        if (!region_overlaps(&self->host, host)) {
            slot = &self->next;
            continue;
        }
        check_order(self, replacer);
        self->is_lost |= !self->is_read && meets_hidden_read(self);
        end_transfer(slot);
    }
    pthread_mutex_unlock(&lock);
}

void pending_use_now(const region *host)
{
    pthread_mutex_lock(&lock);
    for (transfer **slot = &transfers; *slot;) {
        if (is_read_into(*slot, host)) {
            report(*slot, "its host memory was given to a new buffer");
            end_transfer(slot);
        } else {
            slot = &(*slot)->next;
        }
    }
    pthread_mutex_unlock(&lock);
}

void pending_deliver(void)
{
    pthread_mutex_lock(&lock);
    for (transfer **slot = &transfers; *slot;) {
        transfer *self = *slot;
        if (!order_is_known(self->moment)) {
            slot = &self->next;
            continue;
        }
        self->is_lost |= !self->is_read && meets_hidden_read(self);
        end_transfer(slot);
    }
    pthread_mutex_unlock(&lock);
}

void pending_disown_all(void)
{
    for (transfer *self = transfers; self; self = self->next)
        self->is_inherited = true;
}

void pending_report_at_exit(void)
{
    for (const transfer *self = transfers; self; self = self->next)
        if (self->is_read && !self->is_inherited)
            report_finding(ID_READ_NOT_WAITED, &self->site,
                           "%s of %zu bytes did not block, and the program never waited for it.",
                           self->site.call, region_bytes(&self->host));
}
