// Follows each object from its creation to its death, and finds leaks and stale handles.
#include <stdlib.h>
#include <string.h>

#include "command.h"

enum { BUCKETS = 4093, MAX_DEAD = 8192, MAX_DEAD_CONTEXTS = 4, MAX_DEAD_BYTES = 128 << 20 };

// Dead objects that are still alive below, oldest first.
typedef struct {
    api_object *first, *last;
    size_t count, contexts, bytes;
} dead_list;

static const struct {
    const char *noun;
    cl_int invalid;
    size_t bytes;
} kinds[] = {
    [KIND_DEVICE] = {"sub-device", CL_INVALID_DEVICE, sizeof(api_object)},
    [KIND_CONTEXT] = {"context", CL_INVALID_CONTEXT, sizeof(api_object)},
    [KIND_QUEUE] = {"command queue", CL_INVALID_COMMAND_QUEUE, sizeof(queue_record)},
    [KIND_MEMORY] = {"buffer", CL_INVALID_MEM_OBJECT, sizeof(memory)},
    [KIND_SAMPLER] = {"sampler", CL_INVALID_SAMPLER, sizeof(api_object)},
    [KIND_PROGRAM] = {"program", CL_INVALID_PROGRAM, sizeof(api_object)},
    [KIND_KERNEL] = {"kernel", CL_INVALID_KERNEL, sizeof(kernel_record)},
    [KIND_EVENT] = {"event", CL_INVALID_EVENT, sizeof(command)},
};

static api_object *buckets[BUCKETS];
static uint64_t last_serial;
// Events are many, and must not push the others out.
static dead_list dead_events, dead_others;

static cl_int count_below(object_kind kind, void *handle, bool up)
{
    switch (kind) {
    case KIND_DEVICE:
        return (up ? real.clRetainDevice : real.clReleaseDevice)(handle);
    case KIND_CONTEXT:
        return (up ? real.clRetainContext : real.clReleaseContext)(handle);
    case KIND_QUEUE:
        return (up ? real.clRetainCommandQueue : real.clReleaseCommandQueue)(handle);
    case KIND_MEMORY:
        return (up ? real.clRetainMemObject : real.clReleaseMemObject)(handle);
    case KIND_SAMPLER:
        return (up ? real.clRetainSampler : real.clReleaseSampler)(handle);
    case KIND_PROGRAM:
        return (up ? real.clRetainProgram : real.clReleaseProgram)(handle);
    case KIND_KERNEL:
        return (up ? real.clRetainKernel : real.clReleaseKernel)(handle);
    default:
        return (up ? real.clRetainEvent : real.clReleaseEvent)(handle);
    }
}

static api_object **slot_of(const void *handle)
{
    api_object **slot = &buckets[(uintptr_t)handle % BUCKETS];
    while (*slot && (*slot)->handle != handle)
        slot = &(*slot)->next_in_bucket;
    return slot;
}

static void forget(const void *handle)
{
    api_object **slot = slot_of(handle);
    api_object *old = *slot;
    if (!old)
        return;
    *slot = old->next_in_bucket;
    if (old->is_gone)
        free(old);
}

void *object_new(object_kind kind, api_object *parent)
{
    api_object *self = allocate(kinds[kind].bytes);
    *self = (api_object){.kind = kind, .serial = ++last_serial, .site = *call_site()};
    self->noun = kinds[kind].noun;
    self->parent = parent;
    object_hold(parent);
    return self;
}

void object_register(api_object *self, void *handle)
{
    forget(handle);
    self->handle = handle;
    self->references = 1;
    *slot_of(handle) = self;
    if (self->kind == KIND_QUEUE)
        queue_describe((queue_record *)self);
    else if (self->kind == KIND_MEMORY)
        memory_describe((memory *)self);
    else if (self->kind == KIND_KERNEL)
        kernel_describe((kernel_record *)self);
}

void *object_create(object_kind kind, void *handle, api_object *parent)
{
    if (!call_ok()) {
        failure_open(FAILED_CREATION, kind, 0);
        return NULL;
    }
    const failure *earlier = failure_find(FAILED_CREATION, kind, ANY);
    if (earlier && site_equals(&earlier->site, call_site()))
        failure_close(FAILED_CREATION, kind, ANY);
    api_object *self = object_new(kind, parent);
    object_register(self, handle);
    return self;
}

void *object_find(object_kind kind, const void *handle)
{
    api_object *self = *slot_of(handle);
    return self && self->kind == kind ? self : NULL;
}

bool object_is_alive(const api_object *self)
{
    return self->references > 0 || self->holders > 0;
}

// Takes in an object from an extension or a later version of OpenCL, and keeps it for good.
static api_object *adopt(object_kind kind, void *handle)
{
    if (!call_take(count_below(kind, handle, true)))
        return NULL;
    api_object *self = object_new(kind, NULL);
    object_register(self, handle);
    self->is_foreign = true;
    if (kind == KIND_MEMORY)
        simulated_add_memory((memory *)self, true);
    return self;
}

// A failed enqueue leaves whatever was in the variable for its event.
static bool is_unset(object_kind kind, const void *handle)
{
    return !handle ||
           (kind == KIND_EVENT && !*slot_of(handle) && failure_find(FAILED_CREATION, kind, ANY));
}

static api_object *look_up(object_kind kind, void *handle)
{
    api_object *self = *slot_of(handle);
    if (kind == KIND_EVENT && trial_spare_event() && is_unset(kind, handle))
        return trial_spare_event();
    if (!handle)
        call_fail(kinds[kind].invalid, "The %s is NULL.", kinds[kind].noun);
    else if (self && self->kind == kind)
        return self;
    else if (is_unset(kind, handle))
        call_fail(kinds[kind].invalid, "The event was never set.");
    else if (!self || self->is_gone)
        return call_ok() ? adopt(kind, handle) : NULL;
    else
        call_fail(kinds[kind].invalid, "It got the %s from %s in place of the %s.", self->noun,
                  self->site.call, kinds[kind].noun);
    return NULL;
}

void *object_use(object_kind kind, void *handle)
{
    if (is_unset(kind, handle))
        failure_ignored(failure_find(FAILED_CREATION, kind, ANY),
                        "gave %s the %s that it never got", call_site()->call, kinds[kind].noun);
    api_object *self = look_up(kind, handle);
    if (!self || object_is_alive(self))
        return self;
    report_finding(ID_USE_AFTER_RELEASE, call_site(),
                   "%s was given the %s from %s, which had already been released.",
                   call_site()->call, self->noun, self->site.call);
    call_fail(kinds[kind].invalid, "The %s had been released.", self->noun);
    return NULL;
}

static void release_oldest(dead_list *dead)
{
    api_object *self = dead->first;
    dead->first = self->next_dead;
    dead->count--;
    dead->contexts -= self->kind == KIND_CONTEXT;
    dead->bytes -= self->bytes;
    count_below(self->kind, self->handle, false);
    self->is_gone = true;
    // A large buffer goes at once, so its record stays until the handle comes round again.
    if (self->kind != KIND_MEMORY)
        forget(self->handle);
}

static void add_to_dead(api_object *self)
{
    dead_list *dead = self->kind == KIND_EVENT ? &dead_events : &dead_others;
    *(dead->first ? &dead->last->next_dead : &dead->first) = self;
    dead->last = self;
    dead->count++;
    dead->contexts += self->kind == KIND_CONTEXT;
    dead->bytes += self->bytes;
    while (dead->first && (dead->count > MAX_DEAD || dead->contexts > MAX_DEAD_CONTEXTS ||
                           dead->bytes > MAX_DEAD_BYTES))
        release_oldest(dead);
}

static void die_if_unused(api_object *self)
{
    while (self && !object_is_alive(self)) {
        api_object *parent = self->parent;
        if (self->at_death)
            self->at_death(self);
        if (self->handle)
            add_to_dead(self);
        else
            free(self);
        if (parent)
            parent->holders--;
        self = parent;
    }
}

void object_retain(object_kind kind, void *handle)
{
    api_object *self = object_use(kind, handle);
    if (self && self->is_foreign)
        call_take(count_below(kind, handle, true));
    else if (self)
        self->references++;
}

void object_release(object_kind kind, void *handle)
{
    api_object *self = look_up(kind, handle);
    if (!self)
        return;
    if (kind == KIND_QUEUE)
        flush_queue(handle);
    if (self->is_foreign) {
        call_take(count_below(kind, handle, false));
    } else if (self->references == 0) {
        report_finding(ID_DOUBLE_RELEASE, call_site(),
                       "%s was given the %s from %s, which had already been released.",
                       call_site()->call, self->noun, self->site.call);
        call_fail(kinds[kind].invalid, "The %s had been released.", self->noun);
    } else {
        self->references--;
        die_if_unused(self);
    }
}

size_t object_reference_count(const api_object *self)
{
    return self->references ? self->references : 1;
}

void object_hold(api_object *self)
{
    if (self)
        self->holders++;
}

void object_drop(api_object *self)
{
    if (self)
        self->holders--;
    die_if_unused(self);
}

void object_disown_all(void)
{
    for (size_t i = 0; i < BUCKETS; i++)
        for (api_object *self = buckets[i]; self; self = self->next_in_bucket)
            self->is_inherited = true;
}

static int compare_ages(const void *a, const void *b)
{
    return (*(api_object *const *)a)->serial < (*(api_object *const *)b)->serial ? -1 : 1;
}

// An object that static variables hold is kept for reuse, unless it has more references than they
// can answer for. So is the program or context that it belongs to, which it can be asked for.
static void note_keeper(const void *value)
{
    api_object *self = *slot_of(value);
    if (!self || self->references == 0)
        return;
    for (; self; self = self->parent)
        self->keepers++;
}

static bool has_leaked(const api_object *self)
{
    return self && self->references > self->keepers;
}

// Reports the first object with all the others from its site, and takes those off the list.
static void report_leak(api_object **list, size_t count)
{
    const api_object *first = list[0];
    size_t leaked = 1;
    for (size_t i = 1; i < count; i++) {
        if (has_leaked(list[i]) && site_equals(&list[i]->site, &first->site)) {
            list[i] = NULL;
            leaked++;
        }
    }
    report_finding(ID_LEAKED_OBJECT, &first->site, "%zu %s%s from %s %s never released.", leaked,
                   first->noun, text_plural(leaked), first->site.call,
                   leaked == 1 ? "was" : "were");
}

void object_report_at_exit(void)
{
    bool keeps_things = heap_report_at_exit(note_keeper);
    pool *p = pool_new();
    LIST_OF(api_object *) own = {0}; // the living objects that this process answers for
    for (size_t i = 0; i < BUCKETS; i++)
        for (api_object *self = buckets[i]; self; self = self->next_in_bucket)
            if (!self->is_inherited && !self->is_foreign && object_is_alive(self))
                LIST_APPEND(p, own, self);
    LIST_SORT(own, compare_ages);
    for (size_t i = 0; i < own.count; i++) {
        keeps_things |= own.items[i]->keepers > 0;
        if (own.items[i]->kind == KIND_MEMORY)
            memory_report_at_end((const memory *)own.items[i]);
    }
    if (keeps_things)
        report_note((probe_event){.kind = EVENT_KEPT}, NULL);
    for (size_t i = 0; i < own.count; i++)
        if (has_leaked(own.items[i]))
            report_leak(own.items + i, own.count - i);
    pool_free(p);
}

// The calls that retain and release objects.

#define COUNTED(name, type, parameter, kind)                                                       \
    cl_int clRetain##name(type parameter)                                                          \
    {                                                                                              \
        ENTER(clRetain##name, parameter);                                                          \
        object_retain(kind, parameter);                                                            \
        return call_end();                                                                         \
    }                                                                                              \
    cl_int clRelease##name(type parameter)                                                         \
    {                                                                                              \
        ENTER(clRelease##name, parameter);                                                         \
        object_release(kind, parameter);                                                           \
        return call_end();                                                                         \
    }

COUNTED(Context, cl_context, context, KIND_CONTEXT)
COUNTED(CommandQueue, cl_command_queue, command_queue, KIND_QUEUE)
COUNTED(MemObject, cl_mem, memobj, KIND_MEMORY)
COUNTED(Sampler, cl_sampler, sampler, KIND_SAMPLER)
COUNTED(Program, cl_program, program, KIND_PROGRAM)
COUNTED(Kernel, cl_kernel, kernel, KIND_KERNEL)
COUNTED(Event, cl_event, event, KIND_EVENT)
