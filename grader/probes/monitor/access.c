// Finds missing-dependency, and transfers that build on a failed call.
#include "access.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "failure.h"

enum { MAX_ACCESSES = 512, NAME_BYTES = 128 };

// Newest first.
typedef struct access {
    touch touch;
    moment moment;
    const char *call;
    cl_command_queue queue;
    struct access *next;
} access;

static size_t mark_bytes(const touch *made)
{
    return (region_end(&made->bytes) + 7) / 8;
}

static bool is_marked(const touch *made, size_t byte)
{
    return !made->marks || (made->marks[byte / 8] >> byte % 8 & 1);
}

static bool shares_a_mark(const touch *marked, const touch *other)
{
    for (size_t row = 0; row < region_row_count(&other->bytes); row++) {
        size_t start = region_row_start(&other->bytes, row);
        size_t end = smaller(start + other->bytes.width, region_end(&marked->bytes));
        for (size_t byte = start; byte < end; byte++)
            if (is_marked(marked, byte) && is_marked(other, byte))
                return true;
    }
    return false;
}

static void free_access(access *self)
{
    free(self->touch.marks);
    free(self);
}

static bool surely_conflict(const touch *a, const touch *b)
{
    if ((!a->is_write && !b->is_write) || (a->is_vague && b->is_vague))
        return false;
    if (a->is_vague || b->is_vague)
        return a->is_vague ? region_covers(&b->bytes, &a->bytes)
                           : region_covers(&a->bytes, &b->bytes);
    if (!region_overlaps(&a->bytes, &b->bytes))
        return false;
    return a->marks ? shares_a_mark(a, b) : !b->marks || shares_a_mark(b, a);
}

static void describe(char text[NAME_BYTES], const access *made)
{
    const touch *what = &made->touch;
    int length = snprintf(text, NAME_BYTES, "%s%.50s %s ", what->kernel ? "kernel " : "",
                          what->kernel ? what->kernel : made->call,
                          what->is_write   ? "writes"
                          : what->is_vague ? "uses"
                                           : "reads");
    snprintf(text + length, NAME_BYTES - (size_t)length, "%sbytes %zu to %zu",
             what->is_vague ? "some of " : "", what->bytes.start, region_end(&what->bytes) - 1);
}

static void report_conflict(const command *by, const memory *root, const access *earlier,
                            const access *later)
{
    char first[NAME_BYTES], second[NAME_BYTES];
    describe(first, earlier);
    describe(second, later);
    report_finding(
        ID_MISSING_DEPENDENCY, &by->base.site,
        "In one %s, %s and then %s. They are %s, and no event or wait puts them in order.",
        root->base.noun, first, second,
        earlier->queue == later->queue ? "in an out-of-order queue" : "in different queues");
}

// Whether whatever conflicts with the earlier touch also conflicts with the later one.
static bool replaces(const touch *later, const touch *earlier)
{
    if (earlier->is_write && !later->is_write)
        return false;
    if (later->marks)
        return earlier->marks && mark_bytes(later) == mark_bytes(earlier) &&
               memcmp(later->marks, earlier->marks, mark_bytes(later)) == 0;
    if (later->is_vague)
        return earlier->is_vague && region_covers(&earlier->bytes, &later->bytes);
    return !earlier->is_vague && region_covers(&later->bytes, &earlier->bytes);
}

void access_note(const command *by, memory *root, const touch *made)
{
    if (region_bytes(&made->bytes) == 0)
        return;
    access *added = allocate(sizeof *added);
    *added = (access){*made, by->moment, by->base.site.call, by->asked.queue, root->accesses};
    if (made->marks)
        added->touch.marks = duplicate(made->marks, mark_bytes(made));
    root->accesses = added;
    size_t kept = 0;
    for (access **slot = &added->next; *slot;) {
        access *earlier = *slot;
        bool is_ordered = order_is_before(earlier->moment, &by->past);
        if (!is_ordered && surely_conflict(&earlier->touch, made))
            report_conflict(by, root, earlier, added);
        if (order_is_known(earlier->moment) || (is_ordered && replaces(made, &earlier->touch)) ||
            ++kept > MAX_ACCESSES) {
            *slot = earlier->next;
            free_access(earlier);
        } else {
            slot = &earlier->next;
        }
    }
}

void access_read(const command *by, const area *part)
{
    memory *root = part->memory->root;
    const char *call = by->base.site.call;
    access_note(by, root, &(touch){.bytes = part->bytes});
    root->is_unfetched = false;

    failure_close(FAILED_READ, root->base.serial, ANY);
    failure_ignored(failure_find(FAILED_LAUNCH, root->base.serial, ANY),
                    "fetched the results with %s", call);
    failure_ignored(failure_find(FAILED_WRITE, root->base.serial, ANY), "read that %s with %s",
                    root->base.noun, call);
    failure_ignored(failure_find(FAILED_READ, ANY, ANY), "fetched other results with %s", call);
}

void access_write(const command *by, const area *part, bool is_from_host)
{
    memory *root = part->memory->root;
    access_note(by, root, &(touch){.bytes = part->bytes, .is_write = true});
    root->may_hold_data = true;
    if (!is_from_host) {
        root->is_unfetched = true;
        root->writer = by->base.site;
    }
    failure_close(FAILED_WRITE, root->base.serial, ANY);
    failure_close(FAILED_LAUNCH, root->base.serial, ANY);
}

void access_forget(memory *root)
{
    while (root->accesses) {
        access *first = root->accesses;
        root->accesses = first->next;
        free_access(first);
    }
}
