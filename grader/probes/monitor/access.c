// Finds missing-dependency, and commands that build on a failed call, from the bytes that each
// touches.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "settings.h"

enum { MAX_ACCESSES = 512, NAME_BYTES = 128 };

// Newest first.
typedef struct access {
    byte_touch touch;
    moment moment;
    const char *call;
    cl_command_queue queue;
    struct access *next;
} access;

static size_t mark_bytes(const byte_touch *made)
{
    return (region_end(&made->bytes) + 7) / 8;
}

static bool is_marked(const byte_touch *made, size_t byte)
{
    return !made->marks || (made->marks[byte / 8] >> byte % 8 & 1);
}

static bool shares_a_mark(const byte_touch *marked, const byte_touch *other)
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

static bool surely_conflict(const byte_touch *a, const byte_touch *b)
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
    const byte_touch *what = &made->touch;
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
static bool replaces(const byte_touch *later, const byte_touch *earlier)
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

void access_note(const command *by, memory *root, const byte_touch *made)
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
    access_note(by, root, &(byte_touch){.bytes = part->bytes});
    map_check_command(by, part, false);
    map_check_read(root, &part->bytes, call);
    root->is_unfetched = false;

    failure_close(FAILED_READ, root->base.serial, ANY);
    failure_ignored(failure_find(FAILED_LAUNCH, root->base.serial, ANY),
                    "fetched the results with %s", call);
    failure_ignored(failure_find(FAILED_WRITE, root->base.serial, ANY), "read that %s with %s",
                    root->base.noun, call);
    failure_ignored(failure_find(FAILED_READ, ANY, ANY), "fetched other results with %s", call);
}

// What the host did to these bytes before, rightly or not, no longer matters.
static void note_replaced(memory *root, const region *written)
{
    if (region_bytes(written) > 0)
        snapshot_drop(&root->first_contents);
    if (region_overlaps(&root->lost_write, written))
        root->lost_write = (region){0};
}

void access_write(const command *by, const area *part, bool is_from_host)
{
    memory *root = part->memory->root;
    access_note(by, root, &(byte_touch){.bytes = part->bytes, .is_write = true});
    // Two maps that overlap have been reported when the second was made.
    if (by->asked.type != CL_COMMAND_UNMAP_MEM_OBJECT)
        map_check_command(by, part, true);
    note_replaced(root, &part->bytes);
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

// Which bytes a kernel read and wrote.

enum { MAX_COMPARED_BYTES = 64 << 20 };

typedef struct {
    memory *memory;
    cl_uint argument;
    unsigned char *before;
    byte_touch read, written;
    bool may_be_written; // though no write was seen
} memory_use;

struct footprint {
    const command *launch;
    size_t count;
    memory_use usages[];
};

static unsigned char *contents_of(const command *launch, memory *used)
{
    area whole = area_of_whole(used);
    unsigned char *bytes = allocate(used->size);
    if (area_read(&whole, launch->asked.queue, bytes, NULL) == CL_SUCCESS)
        return bytes;
    free(bytes);
    return NULL;
}

static bool is_worth_comparing(const command *launch, const memory *used)
{
    const memory *root = used->root;
    if (settings.knock_out || (used->flags & CL_MEM_READ_ONLY) || used->size > MAX_COMPARED_BYTES)
        return false;
    return queue_may_overlap(launch->queue) || root->host_pointer || root->mappings ||
           failure_find(FAILED_LAUNCH, root->base.serial, ANY) ||
           failure_find(FAILED_WRITE, root->base.serial, ANY);
}

footprint *footprint_begin(const command *launch, const argument *arguments, cl_uint count)
{
    footprint *self = allocate(sizeof *self + count * sizeof(memory_use));
    self->launch = launch;
    for (cl_uint i = 0; i < count; i++) {
        memory *used = (memory *)argument_object(&arguments[i]);
        if (!used || arguments[i].kind != KIND_MEMORY)
            continue;
        memory_use *added = &self->usages[self->count++];
        added->memory = used;
        added->argument = i;
        if (!real.is_simulated && is_worth_comparing(launch, used))
            added->before = contents_of(launch, used);
    }
    return self;
}

// From the first byte that changed to the last.
static region changes(const memory_use *use, const unsigned char *after)
{
    size_t begin = 0, end = use->memory->size;
    while (begin < end && use->before[begin] == after[begin])
        begin++;
    while (begin < end && use->before[end - 1] == after[end - 1])
        end--;
    return region_span(use->memory->offset + begin, end - begin);
}

static bool has_gaps(const unsigned char *bits, size_t begin, size_t end)
{
    for (size_t byte = begin; byte < end; byte++) {
        while (byte % 8 == 0 && byte + 8 < end && bits[byte / 8] == UCHAR_MAX)
            byte += 8;
        if (!(bits[byte / 8] >> byte % 8 & 1))
            return true;
    }
    return false;
}

// The touches are the root's, and other arguments may have made some of them.
static byte_touch touch_within(const memory *used, const sim_touches *seen)
{
    size_t begin = seen->begin > used->offset ? seen->begin : used->offset;
    size_t end = smaller(seen->end, used->offset + used->size);
    while (seen->bits && begin < end && !(seen->bits[begin / 8] >> begin % 8 & 1))
        begin++;
    if (!seen->bits || begin >= end)
        return (byte_touch){0};
    return (byte_touch){
        .bytes = region_span(begin, end - begin),
        .marks = has_gaps(seen->bits, begin, end) ? duplicate(seen->bits, (end + 7) / 8) : NULL};
}

static void measure(const command *launch, memory_use *use)
{
    const memory *used = use->memory;
    if (settings.knock_out) {
        use->may_be_written = true;
        return;
    }
    if (real.is_simulated) {
        use->read = touch_within(used, &used->root->simulated.read);
        use->written = touch_within(used, &used->root->simulated.written);
        return;
    }
    use->read = (byte_touch){.bytes = memory_region(used), .is_vague = true};
    unsigned char *after = use->before ? contents_of(launch, use->memory) : NULL;
    if (after)
        use->written.bytes = changes(use, after);
    else
        use->may_be_written = !(used->flags & CL_MEM_READ_ONLY);
    free(after);
    if (region_bytes(&use->written.bytes) == 0 && (used->flags & CL_MEM_WRITE_ONLY))
        use->written = use->read;
}

static bool is_written(const memory_use *use)
{
    return use->may_be_written || region_bytes(&use->written.bytes) > 0;
}

// A kernel that writes what a refused launch should have written is that one's fallback.
static void make_good(const memory_use *use)
{
    uint64_t serial = use->memory->root->base.serial;
    const failure *refused;
    while (is_written(use) && (refused = failure_find(FAILED_LAUNCH, serial, ANY)))
        failure_close(FAILED_LAUNCH, ANY, refused->detail);
}

static void check_failures(const memory_use *use, const char *kernel)
{
    const memory *root = use->memory->root;
    bool is_read = region_bytes(&use->read.bytes) > 0;
    if (is_read && !root->may_hold_data)
        failure_ignored(failure_find(FAILED_LAUNCH, root->base.serial, ANY),
                        "launched kernel %s on its results", kernel);
    if (is_read && !(use->read.is_vague && is_written(use) && root->may_hold_data))
        failure_ignored(failure_find(FAILED_WRITE, root->base.serial, ANY),
                        "launched kernel %s with that %s", kernel, root->base.noun);
    if (is_written(use))
        failure_close(FAILED_WRITE, root->base.serial, ANY);
}

static bool touches(const byte_touch *made, size_t byte)
{
    return !made->is_vague && made->bytes.start <= byte && byte < region_end(&made->bytes) &&
           is_marked(made, byte);
}

// What became of the host's array since the buffer was made, where the kernel read it, or NULL.
static const char *fate_of_host_pointer(const memory_use *use)
{
    const snapshot *first = use->memory->root->first_contents;
    if (snapshot_is_lost(first))
        return "freed, or had gone out of scope";
    for (size_t byte = snapshot_next_change(first, use->read.bytes.start);
         byte < region_end(&use->read.bytes); byte = snapshot_next_change(first, byte + 1))
        if (touches(&use->read, byte))
            return "changed without a map";
    return NULL;
}

static void check_input(const memory_use *use, const char *kernel)
{
    memory *root = use->memory->root;
    if (use->read.is_vague || region_bytes(&use->read.bytes) == 0)
        return;
    char reader[NAME_BYTES];
    snprintf(reader, sizeof reader, "Kernel %.100s", kernel);
    map_check_read(root, &use->read.bytes, reader);
    const char *fate = fate_of_host_pointer(use);
    if (fate)
        report_finding(ID_HOST_POINTER_CHANGED, &root->base.site,
                       "%s read this buffer, made with CL_MEM_USE_HOST_PTR, after its array had "
                       "been %s.",
                       reader, fate);
}

static bool writes_into_array_of(const memory_use *writer, const memory *other)
{
    const memory *root = writer->memory->root;
    const region written = region_span((size_t)root->host_pointer + writer->written.bytes.start,
                                       region_bytes(&writer->written.bytes));
    const region array = region_span((size_t)other->host_pointer, other->size);
    return root->host_pointer && other->host_pointer && !root->pixel_bytes && !other->pixel_bytes &&
           region_overlaps(&written, &array);
}

// Sub-buffers may overlap, as long as the kernel does not both read and write what they share.
static bool updates_shared_byte(const memory_use *a, const memory_use *b)
{
    const size_t begin =
        a->read.bytes.start > b->written.bytes.start ? a->read.bytes.start : b->written.bytes.start;
    const size_t end = smaller(region_end(&a->read.bytes), region_end(&b->written.bytes));
    for (size_t byte = begin; !a->read.is_vague && byte < end; byte++)
        if (touches(&a->read, byte) && touches(&b->written, byte))
            return true;
    return false;
}

// How two arguments share memory that the kernel wrote, or NULL if they do not.
static const char *overlap_of(const memory_use *a, const memory_use *b)
{
    if (a->memory->root != b->memory->root)
        return writes_into_array_of(a, b->memory) || writes_into_array_of(b, a->memory)
                   ? "were made with CL_MEM_USE_HOST_PTR on the same host memory"
                   : NULL;
    if (a->memory != b->memory)
        return updates_shared_byte(a, b) ? "cover the same bytes of one buffer" : NULL;
    const bool is_read = !a->read.is_vague && region_bytes(&a->read.bytes) > 0;
    return a->memory->pixel_bytes && is_read && region_bytes(&a->written.bytes) > 0
               ? "are the same image"
               : NULL;
}

static void check_arguments(const footprint *self, const char *kernel)
{
    for (const memory_use *a = self->usages; a < self->usages + self->count; a++) {
        check_input(a, kernel);
        for (const memory_use *b = self->usages; b < a; b++) {
            const char *how = overlap_of(a, b);
            if (how)
                report_finding(ID_ARGUMENTS_OVERLAP, &self->launch->base.site,
                               "Arguments %u and %u of kernel %s %s, and the kernel wrote there.",
                               b->argument, a->argument, kernel, how);
        }
    }
}

static void note_usage(const command *launch, memory_use *use, const char *kernel)
{
    memory *root = use->memory->root;
    use->read.kernel = use->written.kernel = kernel;
    use->written.is_write = true;
    check_failures(use, kernel);
    access_note(launch, root, &use->written);
    access_note(launch, root, &use->read);
    map_check_launch(launch, kernel, use->memory, &use->written.bytes);
    note_replaced(root, &use->written.bytes);
    root->may_hold_data |= is_written(use);
    if (region_bytes(&use->read.bytes) > 0)
        root->is_unfetched = false;
}

static void check_launch(footprint *self, const char *kernel)
{
    for (size_t i = 0; i < self->count; i++) {
        measure(self->launch, &self->usages[i]);
        make_good(&self->usages[i]);
    }
    check_arguments(self, kernel);
    for (size_t i = 0; i < self->count; i++)
        note_usage(self->launch, &self->usages[i], kernel);
    // Last, since one buffer may be both an input and an output.
    for (size_t i = 0; i < self->count; i++) {
        memory *root = self->usages[i].memory->root;
        if (region_bytes(&self->usages[i].written.bytes) > 0) {
            root->is_unfetched = true;
            root->writer = self->launch->base.site;
        }
    }
}

void footprint_end(footprint *self, const char *kernel, bool has_run)
{
    if (has_run)
        check_launch(self, kernel);
    for (size_t i = 0; i < self->count; i++) {
        free(self->usages[i].before);
        free(self->usages[i].read.marks);
        free(self->usages[i].written.marks);
    }
    free(self);
}
