// Puts commands in order and runs them one at a time.
#include <stdlib.h>

#include "command.h"
#include "ocl_error.h"

// The lanes of the vector clock.

enum { MOST_LANES = 256 };

static past newest; // the last command of each lane
static past known;  // what the host has waited for
static uint64_t last_number;

static void widen(past *set, size_t lanes)
{
    if (set->lanes >= lanes)
        return;
    set->latest = resize_array(set->latest, set->lanes, lanes, sizeof *set->latest);
    set->lanes = lanes;
}

static void past_join(past *into, const past *other)
{
    widen(into, other->lanes);
    for (size_t i = 0; i < other->lanes; i++)
        if (into->latest[i] < other->latest[i])
            into->latest[i] = other->latest[i];
}

static bool past_holds(const past *set, moment placed)
{
    return placed.lane < set->lanes && set->latest[placed.lane] >= placed.number;
}

static void past_free(past *set)
{
    free(set->latest);
    *set = (past){0};
}

static size_t choose_lane(const past *before, bool may_share)
{
    for (size_t lane = 0; lane < newest.lanes; lane++) {
        moment last = {.lane = lane, .number = newest.latest[lane]};
        if (last.number == 0 || order_is_before(last, before))
            return lane;
    }
    return may_share && newest.lanes >= MOST_LANES ? newest.lanes - 1 : newest.lanes;
}

// Places a new command after `before`, and adds it to that set. With `may_share`, very many
// unrelated commands share lanes, which adds order that the program did not ask for.
static moment order_place(past *before, bool may_share)
{
    size_t lane = choose_lane(before, may_share);
    widen(&newest, lane + 1);
    widen(before, lane + 1);
    moment placed = {lane, ++last_number, newest.latest[lane]};
    newest.latest[lane] = before->latest[lane] = placed.number;
    return placed;
}

void order_learn(const past *complete)
{
    past_join(&known, complete);
    pending_deliver();
}

bool order_is_known(moment placed)
{
    return past_holds(&known, placed);
}

uint64_t order_latest_number(void)
{
    return last_number;
}

bool order_is_before(moment placed, const past *later)
{
    return order_is_known(placed) || past_holds(later, placed);
}

// Counts the launches that a device would be free to run during a transfer, because no queue,
// event or wait puts the two in order. Whether they do overlap is up to the device.

enum { MAX_OPEN = 256 };

typedef enum { ROLE_READ, ROLE_WRITE, ROLE_LAUNCH, ROLE_OTHER } role;

typedef struct {
    role role;
    moment moment;
    bool is_counted[2]; // of a launch: beside a read, and beside a write
} open_command;

static open_command open_commands[MAX_OPEN]; // oldest first
static size_t open_count;

// A map brings data to the host, and an unmap takes it back.
static role role_of(cl_command_type type)
{
    switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
        return ROLE_LAUNCH;
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE:
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
        return ROLE_READ;
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE:
    case CL_COMMAND_UNMAP_MEM_OBJECT:
        return ROLE_WRITE;
    default:
        return ROLE_OTHER;
    }
}

static void count_pair(open_command *launch, const open_command *transfer)
{
    if (launch->role != ROLE_LAUNCH || transfer->role == ROLE_LAUNCH ||
        launch->is_counted[transfer->role])
        return;
    launch->is_counted[transfer->role] = true;
    report_count(
        transfer->role == ROLE_READ ? HOST_LAUNCHES_BESIDE_READS : HOST_LAUNCHES_BESIDE_WRITES, 1);
}

// Forgets what is known to be complete, and the oldest command if there is no room for another.
static void make_room(void)
{
    size_t kept = 0;
    for (size_t i = open_count == MAX_OPEN ? 1 : 0; i < open_count; i++)
        if (!order_is_known(open_commands[i].moment))
            open_commands[kept++] = open_commands[i];
    open_count = kept;
}

// Takes note of any command that has just run.
static void overlap_note(const command *ran)
{
    open_command added = {.role = role_of(ran->asked.type), .moment = ran->moment};
    if (added.role == ROLE_OTHER)
        return;
    make_room();
    for (size_t i = 0; i < open_count; i++) {
        if (order_is_before(open_commands[i].moment, &ran->past))
            continue;
        count_pair(&added, &open_commands[i]);
        count_pair(&open_commands[i], &added);
    }
    open_commands[open_count++] = added;
}

// Queues and commands.

// The made-up clock leaves time before each command, so that only START gives its duration.
enum { USUAL_DURATION_NS = 1000, GAP_NS = 50000 };

static command *unfinished; // unset user events and what waits for them, oldest first
static size_t living_queues;
static cl_ulong made_up_time = 1000000000;

static void at_queue_death(api_object *self)
{
    queue_record *queue = (queue_record *)self;
    past_free(&queue->all);
    past_free(&queue->gate);
    living_queues--;
}

void queue_describe(queue_record *queue)
{
    cl_command_queue handle = queue->base.handle;
    real.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(cl_context),
                               (void *)&queue->context, NULL);
    real.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                               (void *)&queue->device, NULL);
    real.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof queue->properties,
                               &queue->properties, NULL);
    queue->base.at_death = at_queue_death;
    queue->flushed_up_to = last_number; // its handle may have been an older queue's
    living_queues++;
}

static bool is_out_of_order(const queue_record *queue)
{
    return queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

bool queue_may_overlap(const queue_record *queue)
{
    return living_queues > 1 || is_out_of_order(queue);
}

static void at_event_death(api_object *self)
{
    command *dead = (command *)self;
    past_free(&dead->past);
    if (dead->below && dead->below != self->handle)
        real.clReleaseEvent(dead->below);
}

static void follow_wait_list(command *self)
{
    const enqueuing *asked = &self->asked;
    if ((asked->wait_count == 0) != (asked->waits == NULL)) {
        call_fail(CL_INVALID_EVENT_WAIT_LIST, "The wait list is %s, but its length is %u.",
                  asked->waits ? "not NULL" : "NULL", asked->wait_count);
        return;
    }
    for (cl_uint i = 0; i < asked->wait_count && call_ok(); i++) {
        const command *earlier = object_use(KIND_EVENT, asked->waits[i]);
        if (!earlier) {
            *call_errcode() = CL_INVALID_EVENT_WAIT_LIST;
            return;
        }
        if (earlier->base.is_foreign)
            real.clWaitForEvents(1, &asked->waits[i]);
        if (earlier->status < 0)
            self->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        past_join(&self->past, &earlier->past);
    }
}

command *command_new(const enqueuing *asked, const void *details, size_t bytes)
{
    queue_record *queue = object_use(KIND_QUEUE, asked->queue);
    command *self = object_new(KIND_EVENT, queue ? queue->base.parent : NULL);
    object_hold(&self->base);
    self->base.at_death = at_event_death;
    self->asked = *asked;
    self->queue = queue;
    self->thread = pthread_self();
    self->status = CL_QUEUED;
    self->duration = USUAL_DURATION_NS;
    self->details = duplicate(details, bytes);
    if (!queue)
        return self;
    command_hold(self, &queue->base);
    self->is_profiled = queue->properties & CL_QUEUE_PROFILING_ENABLE;
    bool is_fence = asked->type == CL_COMMAND_MARKER || asked->type == CL_COMMAND_BARRIER;
    past_join(&self->past, is_fence && asked->wait_count == 0 ? &queue->all : &queue->gate);
    follow_wait_list(self);
    return self;
}

void command_hold(command *self, api_object *used)
{
    self->held = (api_object **)resize_array((void *)self->held, self->held_count,
                                             self->held_count + 1, sizeof(api_object *));
    self->held[self->held_count++] = used;
    object_hold(used);
}

static bool has_unfinished(const past *commands, const command *except)
{
    for (const command *other = unfinished; other; other = other->next_unfinished)
        if (other != except && past_holds(commands, other->moment))
            return true;
    return false;
}

bool command_must_wait(const command *self)
{
    return has_unfinished(&self->past, self);
}

void command_wait(const past *commands)
{
    flush_check_wait(commands);
    // Other threads may add to a queue's set while this one sleeps.
    past awaited = {0};
    past_join(&awaited, commands);
    while (has_unfinished(&awaited, NULL))
        call_wait();
    order_learn(&awaited);
    past_free(&awaited);
}

void command_count_wait(void)
{
    report_count(HOST_WAITS, 1);
    if (call_is_from_callback())
        report_advice(call_site(),
                      "%s blocks inside a callback, which OpenCL leaves undefined. Some drivers "
                      "hang there.",
                      call_site()->call);
}

void command_notify(command *self)
{
    if (self->status > CL_COMPLETE)
        return;
    for (callback *due = self->callbacks; due; due = due->next) {
        if (due->status == CL_COMPLETE)
            order_learn(&self->past);
        if (self->status < 0)
            due->status = self->status;
    }
    callback_schedule(&self->callbacks);
}

static cl_int run(command *self, bool wants_event)
{
    cl_command_queue queue = self->asked.queue;
    cl_int status = self->action(self, queue, wants_event ? &self->below : NULL);
    if (status == CL_SUCCESS)
        status = real.clFinish(queue);
    if (status == CL_SUCCESS)
        overlap_note(self);
    self->start = made_up_time + GAP_NS;
    made_up_time = self->start + self->duration;
    return status;
}

// Lets go of all that the command needed in order to run.
static void retire(command *self)
{
    if (self->free_details)
        self->free_details(self->details);
    free(self->details);
    for (size_t i = 0; i < self->held_count; i++)
        object_drop(self->held[i]);
    free((void *)self->held);
    self->queue = NULL;
    command_notify(self);
    object_drop(&self->base);
}

static void set_aside(command *self)
{
    command **end = &unfinished;
    while (*end)
        end = &(*end)->next_unfinished;
    *end = self;
}

// A command that has not run has no real event yet, so a user event lends its handle.
static void give_event(command *self)
{
    cl_event handle = self->below;
    if (!handle)
        handle = real.clCreateUserEvent(self->queue->context, NULL);
    if (!self->below && self->status < 0)
        real.clSetUserEventStatus(handle, CL_COMPLETE);
    object_register(&self->base, handle);
    *self->asked.event = handle;
}

static void enter_queue(command *self)
{
    queue_record *queue = self->queue;
    past_join(&queue->all, &self->past);
    if (!is_out_of_order(queue) || self->asked.type == CL_COMMAND_BARRIER)
        past_join(&queue->gate, &self->past);
    flush_note_command(self);
    if (self->asked.event)
        give_event(self);
}

void command_submit(command *self, command_action *action)
{
    self->action = action;
    self->has_waited = call_ok() && command_must_wait(self);
    if (call_ok()) {
        self->moment = order_place(&self->past, !unfinished);
        if (!self->has_waited && self->status == CL_QUEUED) {
            self->status = run(self, self->asked.event != NULL);
            if (!call_take(self->status))
                newest.latest[self->moment.lane] = self->moment.previous; // takes the place back
        }
    }
    if (!call_ok()) {
        if (self->asked.event) {
            failure_open(FAILED_CREATION, KIND_EVENT, 0);
            trial_make_spare_event(&self->asked);
        }
        retire(self);
        return;
    }
    enter_queue(self);
    object_hold(&self->base);
    if (self->has_waited)
        set_aside(self);
    else
        retire(self);
    if (self->asked.is_blocking) {
        command_count_wait();
        flush_queue(self->asked.queue);
        command_wait(&self->past);
        call_take(self->status);
    }
    object_drop(&self->base);
}

cl_int command_do_nothing(command *self, cl_command_queue queue, cl_event *event)
{
    (void)self;
    return event ? real.clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_SUCCESS;
}

void command_start_user_event(command *self)
{
    self->base.at_death = at_event_death;
    self->asked.type = CL_COMMAND_USER;
    self->status = CL_SUBMITTED;
    self->moment = order_place(&self->past, false);
    object_hold(&self->base);
    set_aside(self);
}

static void run_late(command *self)
{
    if (self->status == CL_QUEUED) {
        self->status = run(self, self->base.handle != NULL);
        if (self->status < 0) {
            char message[MESSAGE_BYTES];
            snprintf(message, sizeof message, "The command from %s failed with %s when it ran. %s",
                     self->base.site.call, ocl_error_name(self->status),
                     ocl_error_cause(self->status));
            report_failed_call(ID_CALL_FAILED, &self->base.site, message);
        }
    }
    if (self->base.handle)
        real.clSetUserEventStatus(self->base.handle, CL_COMPLETE);
}

static void fail_followers(const command *failed)
{
    for (command *other = unfinished; other; other = other->next_unfinished)
        if (past_holds(&other->past, failed->moment))
            other->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

void command_end_user_event(command *self, cl_int status)
{
    self->status = status;
    // A command waits only for older ones, so one pass finds all that are now free.
    for (command **slot = &unfinished; *slot;) {
        command *next = *slot;
        bool is_user_event = next->asked.type == CL_COMMAND_USER;
        if (is_user_event ? next != self : command_must_wait(next)) {
            slot = &next->next_unfinished;
            continue;
        }
        *slot = next->next_unfinished;
        if (is_user_event)
            order_learn(&next->past);
        else
            run_late(next);
        if (next->status < 0)
            fail_followers(next);
        retire(next);
    }
}
