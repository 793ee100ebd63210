// What the wrappers of clEnqueue* calls use: commands, their order, and the memory that they touch.
#ifndef MONITOR_COMMAND_H
#define MONITOR_COMMAND_H

#include <pthread.h>

#include "monitor.h"

// command.c: which commands OpenCL promises to have finished before which, and which of them the
// host knows to be complete.
//
// This is a vector clock. Commands are numbered, and each is put in a lane whose earlier commands
// all come before it. So the latest number from each lane stands for a command's whole past.

typedef struct {
    size_t lane;
    uint64_t number;
    uint64_t previous; // the number before it in the lane
} moment;

// A set of commands, with everything before them. Zero is the empty set.
typedef struct {
    uint64_t *latest;
    size_t lanes;
} past;

// The host now knows these commands to be complete, and gets what they have read.
void order_learn(const past *complete);

bool order_is_known(moment placed);
uint64_t order_latest_number(void);

// Whether the command is sure to be complete before one with this past starts.
bool order_is_before(moment placed, const past *later);

// command.c: queues and commands. A command's record is also the record of its event.
//
// A command runs on the device, and finishes there, as soon as it is enqueued. One that waits for a
// user event stays in the monitor until that is set. The device never sees a wait list.

typedef struct {
    api_object base;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    past all;               // everything enqueued so far
    past gate;              // what every new command must follow
    uint64_t flushed_up_to; // the number of the latest command, of any queue, at its last flush
} queue_record;

typedef struct command command;

// Enqueues the real command. It passes `event` on, and uses nothing of the current call, which for
// a command that had to wait is another one.
typedef cl_int command_action(command *self, cl_command_queue queue, cl_event *event);

// What every clEnqueue* call says.
typedef struct {
    cl_command_type type;
    cl_command_queue queue;
    bool is_blocking;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} enqueuing;

// A wrapper's last three parameters, which have these names in the OpenCL headers.
#define EVENT_PARAMETERS                                                                           \
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define EVENT_ARGUMENTS num_events_in_wait_list, event_wait_list, event
#define REQUEST(type, blocking)                                                                    \
    (&(enqueuing){type, command_queue, (blocking) != 0, EVENT_ARGUMENTS})

struct command {
    api_object base;
    enqueuing asked;     // its pointers are valid only during the call
    queue_record *queue; // until it has run
    pthread_t thread;    // that enqueued it
    bool is_profiled;
    bool has_waited; // for a user event
    cl_int status;
    moment moment;
    past past; // includes itself
    command_action *action;
    void *details;
    void (*free_details)(void *details);
    api_object **held;
    size_t held_count;
    cl_event below;           // the real command's event
    cl_ulong start, duration; // on the made-up clock of the simulator and the `duration` setting
    callback *callbacks;
    command *next_unfinished;
};

// trial.c: follows each enqueue that failed and was to give an event.
void trial_make_spare_event(const enqueuing *failed);

void queue_describe(queue_record *queue);

// Whether commands of this queue could overlap with others.
bool queue_may_overlap(const queue_record *queue);

// Checks the request. Every new command must be submitted, even if the call has failed.
command *command_new(const enqueuing *asked, const void *details, size_t bytes);

// Keeps an object alive until the command has run. Accepts NULL.
void command_hold(command *self, api_object *used);

// Whether the command will have to wait for a user event.
bool command_must_wait(const command *self);

// Runs the command, or sets it aside, or drops it if the call has failed. `self` may be freed.
void command_submit(command *self, command_action *action);

// The action of a command that does nothing but has an event.
cl_int command_do_nothing(command *self, cl_command_queue queue, cl_event *event);

void command_start_user_event(command *self);
void command_end_user_event(command *self, cl_int status);

// Hands over the command's callbacks if it has finished.
void command_notify(command *self);

// Blocks until these commands have finished, and lets the host know that they have.
void command_wait(const past *commands);

// The current call is one that blocks.
void command_count_wait(void);

// flush.c: which commands a driver may still be holding back.

void flush_note_command(const command *added);

// By clFlush, or by a call that implies it. Accepts any handle.
void flush_queue(cl_command_queue handle);

// The host is about to wait for these commands.
void flush_check_wait(const past *awaited);

// The program asks for the command's status. Says whether it is to look as if it had not begun.
bool flush_keeps_queued(const command *polled);

// area.c: a box of bytes, which is rows of equal width, in slices. It starts at an offset in device
// memory, or at an address in host memory.

typedef struct {
    size_t start;
    size_t width, rows, slices;
    size_t row_pitch, slice_pitch;
} region;

region region_span(size_t start, size_t bytes);

// A box at `origin` in a larger one. The first of each triple is in bytes, and a pitch of 0 means
// no gaps. Returns false if the box is empty, or its pitches are too small, or it overflows.
bool region_box(region *box, size_t base, const size_t origin[3], const size_t extent[3],
                size_t row_pitch, size_t slice_pitch);

size_t region_bytes(const region *box);
size_t region_end(const region *box);

// Rows are numbered through all the slices.
size_t region_row_count(const region *box);
size_t region_row_start(const region *box, size_t row);
unsigned char *region_host_row(const region *box, size_t row);

bool region_overlaps(const region *a, const region *b);

// May say no for an outer box with gaps.
bool region_covers(const region *outer, const region *inner);

// Copy between host memory and the same bytes without gaps.
void region_gather(const region *host, unsigned char *packed);
void region_scatter(const region *host, const unsigned char *packed);

// snapshot.c: host memory as it was when the program had to stop changing it. All accept NULL.

typedef struct snapshot snapshot;

// Returns NULL for very much memory.
snapshot *snapshot_new(const region *host, const void *packed);
void snapshot_drop(snapshot **dropped);

// A command replaces this memory, so its snapshots will show no change.
void snapshot_excuse(const region *replaced);

// Whether the memory has been freed or has gone out of scope. Then it must not be searched.
bool snapshot_is_lost(const snapshot *self);

// The first byte from `from` on that has changed, counted without gaps, or SIZE_MAX.
size_t snapshot_next_change(const snapshot *self, size_t from);

// memory.c: buffers and images. As on a GPU with memory of its own, none of them shares memory with
// the host.

#define HOST_ACCESS_FLAGS                                                                          \
    ((cl_mem_flags)(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))

typedef struct memory {
    api_object base;
    cl_mem_flags flags; // as the program gave them
    cl_mem_object_type type;
    size_t size;
    unsigned char *host_pointer; // from CL_MEM_USE_HOST_PTR
    struct memory *root;         // whose bytes it uses: itself, or a sub-buffer's parent
    size_t offset;               // in the root
    callback *destructors;

    // Images only. An array's layers count as its next dimension.
    cl_image_format format; // as the program gave it
    size_t pixel_bytes, extent[3];
    size_t host_pitches[2]; // between steps in the second and third dimensions

    // Roots only.
    sim_memory simulated; // has its data only during a launch
    struct host_bytes *host_bytes;
    bool may_hold_data;
    struct access *accesses;
    struct mapping *mappings;
    bool is_unfetched; // the device wrote it, and nothing has read it since
    site writer;
    snapshot *first_contents; // of a buffer's host pointer, until the device's bytes change
    region lost_write;        // what the host changed through a map for reading
    site lost_write_map;
} memory;

void memory_describe(memory *self);
void memory_report_at_end(const memory *self); // of its life, or of the process

// All its bytes, within its root.
region memory_region(const memory *self);

// area.c: the part of a buffer or an image that a command names.

typedef struct {
    memory *memory; // NULL if the handle was unsound
    region bytes;   // within the root; an image counts as having no gaps
    bool is_rectangle;
    size_t origin[3], extent[3]; // in pixels for an image, else in bytes
} area;

// These check what the program passed, and fail the call if it is faulty.
area area_of_buffer(cl_mem buffer, size_t offset, size_t size);
area area_of_rectangle(cl_mem buffer, const size_t *origin, const size_t *extent, size_t row_pitch,
                       size_t slice_pitch);
area area_of_image(cl_mem image, const size_t *origin, const size_t *extent);
void area_check_host_access(const area *part, bool reads, bool writes);

area area_of_whole(memory *whole);

// Blocking transfers of the area's bytes, with no gaps between them.
cl_int area_read(const area *part, cl_command_queue queue, void *packed, cl_event *event);
cl_int area_write(const area *part, cl_command_queue queue, const void *packed, cl_event *event);

// Reports a transfer of the current call, or notes that it failed.
void area_note_transfer(const area *part, bool is_read);

// access.c: what commands did to device memory.

typedef struct {
    region bytes;
    bool is_write;
    bool is_vague;        // it touches some of the bytes, and which is unknown
    const char *kernel;   // or NULL
    unsigned char *marks; // for a span with gaps, a bit for each byte up to its end; else NULL
} byte_touch;

// Checks the touch against those of commands that may run at the same time, and keeps a copy.
void access_note(const command *by, memory *root, const byte_touch *made);

// The same for transfers, copies and fills.
void access_read(const command *by, const area *part);
void access_write(const command *by, const area *part, bool is_from_host);

void access_forget(memory *root);

// access.c: what one launch does to its buffers and images. The simulator knows that. Without it,
// the monitor compares the memory before and after, where the answer could matter.

typedef struct footprint footprint;

footprint *footprint_begin(const command *launch, const argument *arguments, cl_uint count);

// Checks what the launch did, if it ran, and frees the footprint.
void footprint_end(footprint *self, const char *kernel, bool has_run);

// pending.c: host memory that belongs to a transfer until the host learns that the transfer is
// complete.
//
// A read's data waits in the monitor, and its destination holds guarded garbage. A write's data is
// kept, to compare with its source later.

// The bytes that a command takes from the host, even those that an earlier read has yet to deliver.
// The caller frees them or passes them on.
unsigned char *pending_take(const command *taker, const region *host);

// These two take over `packed`. A read may guard a larger region than it fills.
void pending_add_write(const command *writer, const region *host, unsigned char *packed);
void pending_add_read(const command *reader, const region *host, const region *guarded,
                      unsigned char *packed);

// Ends the transfers that use this memory, since it is about to be replaced. They must all come
// before the command, unless that is NULL.
void pending_settle(const command *replacer, const region *host);

// The current call reads this memory at once.
void pending_use_now(const region *host);

// Ends the transfers that the host now knows to be complete.
void pending_deliver(void);

void pending_disown_all(void);
void pending_report_at_exit(void);

// Memory that can be guarded to its last byte, for free(). `guarded` gets the size to guard.
void *guard_allocate(size_t bytes, size_t *guarded);

// Frees that memory in a while. Until then, a touch is reported as use-after-unmap.
void guard_retire(const region *guarded, const char *map_call);

// Whether the program's memory is still there, as far as can be told.
bool guard_is_alive(const region *host);

// map.c: mapped memory. A map is a read into host memory, and undoing a map for writing is a write
// back.

size_t map_count(const memory *self);

// Checks a launch that has `used` as an argument and wrote these bytes of its root.
void map_check_launch(const command *launch, const char *kernel, const memory *used,
                      const region *written);

// The same for a transfer, a copy, a fill or a map.
void map_check_command(const command *by, const area *part, bool is_write);

// A command or a kernel is sure to read these bytes.
void map_check_read(memory *root, const region *read, const char *reader);

void map_report_open(const memory *self);
void map_forget(memory *self);

// launch.c: the shape of a launch.

typedef struct {
    cl_uint dimensions;
    bool has_offset, has_local;
    size_t offset[3], global[3], local[3];
} grid;

// simulated/: the simulated device, which CLKIT_SIMULATE turns on.
//
// The implementation below keeps contexts, queues, buffers, samplers and events, and compiles
// nothing. Programs, kernels and images are objects of that folder, and launches run in the
// simulator.

// Replaces the entries of `real` that describe the device or those objects.
void simulated_install(void);

// Fails the call for what grid_check() leaves to the device.
void simulated_check_launch(const kernel_record *kernel, const queue_record *queue,
                            const grid *shape);

// Runs a launch that has passed the checks, and sets its duration. A hang ends the process.
cl_int simulated_launch(command *self, const kernel_record *kernel, const argument *arguments,
                        const grid *shape);

// Copies to or from an image. If `from` has no memory, fills an image with the pattern's colour.
cl_int simulated_set_pixels(const area *to, const area *from, const void *pattern,
                            cl_command_queue queue, cl_event *event);

// The source that defines the kernel, even if it came through a binary or a link.
const char *simulated_source_of(cl_kernel kernel);

// What the host does to device memory. Without the simulator these do nothing.
void simulated_add_memory(memory *root, bool is_set);
void simulated_host_read(const area *part);
void simulated_host_wrote(const area *part);
void simulated_host_copied(const area *to, const area *from);

void intake_forget(memory *root);

// Gives the status that creating an image of this format has.
cl_int format_check(cl_image_format given, size_t *pixel_bytes);

// `pattern` holds four floats or integers, as for clEnqueueFillImage.
void format_pack(cl_image_format given, const void *pattern, unsigned char *pixel);

#endif
