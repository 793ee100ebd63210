// Wraps maps and unmaps, and finds what is done to memory while it is mapped, and map-not-undone.
#include <stdlib.h>
#include <string.h>

#include "command.h"

#define WRITING_FLAGS ((cl_map_flags)(CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))

typedef struct mapping {
    area device;
    region host, guarded;
    cl_map_flags flags;
    site site;
    moment moment;
    snapshot *shown; // if it is only for reading
    bool has_run;
    bool is_closing; // its unmap is enqueued
    struct mapping *next;
} mapping;

static void *pointer_of(const mapping *self)
{
    return region_host_row(&self->host, 0);
}

static bool is_open_on(const mapping *self, const memory *mapped)
{
    return self->device.memory == mapped && !self->is_closing;
}

size_t map_count(const memory *self)
{
    size_t count = 0;
    for (const mapping *map = self->root->mappings; map; map = map->next)
        count += is_open_on(map, self);
    return count;
}

void map_check_launch(const command *launch, const char *kernel, const memory *used,
                      const region *written)
{
    region whole = memory_region(used);
    for (const mapping *map = used->root->mappings; map; map = map->next) {
        bool is_for_writing = map->flags & WRITING_FLAGS;
        if (map->has_run && region_overlaps(&map->device.bytes, &whole) &&
            (is_for_writing || region_bytes(written) > 0))
            report_finding(ID_LAUNCH_WHILE_MAPPED, &launch->base.site,
                           "Kernel %s %s %s that was still mapped for %s by %s.", kernel,
                           is_for_writing ? "was launched with" : "wrote to",
                           used->pixel_bytes ? "an image" : "a buffer",
                           is_for_writing ? "writing" : "reading", map->site.call);
    }
}

void map_check_command(const command *by, const area *part, bool is_write)
{
    for (const mapping *map = part->memory->root->mappings; map; map = map->next) {
        bool is_for_writing = map->flags & WRITING_FLAGS;
        if (map->has_run && (is_for_writing || is_write) &&
            region_overlaps(&map->device.bytes, &part->bytes))
            report_finding(ID_USED_WHILE_MAPPED, &by->base.site,
                           "%s was enqueued on bytes of %s that an earlier %s still had mapped for "
                           "%s.",
                           by->base.site.call, part->memory->pixel_bytes ? "an image" : "a buffer",
                           map->site.call, is_for_writing ? "writing" : "reading");
    }
}

void map_check_read(memory *root, const region *read, const char *reader)
{
    if (!region_overlaps(&root->lost_write, read))
        return;
    report_finding(ID_WROTE_THROUGH_READ_MAP, &root->lost_write_map,
                   "%s mapped this %s only for reading, but the program wrote through the pointer. "
                   "%s then read the %s's old contents.",
                   root->lost_write_map.call, root->base.noun, reader, root->base.noun);
    root->lost_write = (region){0};
}

// A change does harm only if something reads the buffer afterwards, so it is just noted here.
static void note_lost_write(const mapping *self)
{
    if (!order_is_known(self->moment) || snapshot_is_lost(self->shown))
        return;
    const size_t first = snapshot_next_change(self->shown, 0);
    if (first == SIZE_MAX)
        return;
    size_t last = first;
    for (size_t next = first; next != SIZE_MAX; next = snapshot_next_change(self->shown, next + 1))
        last = next;
    const region *box = &self->device.bytes;
    const size_t start = region_row_start(box, first / box->width) + first % box->width;
    const size_t end = region_row_start(box, last / box->width) + last % box->width + 1;
    memory *root = self->device.memory->root;
    root->lost_write = region_span(start, end - start);
    root->lost_write_map = self->site;
}

void map_report_open(const memory *self)
{
    for (const mapping *map = self->root->mappings; map; map = map->next)
        if (is_open_on(map, self))
            report_finding(ID_MAP_NOT_UNDONE, &map->site,
                           "%s mapped %zu bytes, and clEnqueueUnmapMemObject was never called for "
                           "them.",
                           map->site.call, region_bytes(&map->host));
}

static void remove_mapping(mapping *self)
{
    mapping **slot = &self->device.memory->root->mappings;
    while (*slot != self)
        slot = &(*slot)->next;
    *slot = self->next;
    snapshot_drop(&self->shown);
    free(self);
}

// The host memory stays, since the program may still be using it.
void map_forget(memory *self)
{
    for (mapping *map = self->root->mappings, *next; map; map = next) {
        next = map->next;
        if (map->device.memory == self)
            remove_mapping(map);
    }
}

static void free_host_memory(const mapping *self)
{
    if (!self->device.memory->host_pointer)
        free(pointer_of(self));
}

// Two maps of a host pointer share memory, and the program may be reading through the first.
static bool is_already_shown(const mapping *self)
{
    for (const mapping *map = self->device.memory->root->mappings; map; map = map->next)
        if (map != self && map->has_run && region_overlaps(&map->host, &self->host))
            return true;
    return false;
}

static cl_int run_map(command *self, cl_command_queue queue, cl_event *event)
{
    mapping *map = *(mapping **)self->details;
    bool discards = map->flags & CL_MAP_WRITE_INVALIDATE_REGION;
    size_t bytes = region_bytes(&map->host);
    unsigned char *packed = allocate(bytes);
    cl_int status = area_read(&map->device, queue, packed, event);
    if (status != CL_SUCCESS) {
        free(packed);
        return status;
    }
    if (discards)
        memset(packed, DEVICE_POISON, bytes);
    snapshot_excuse(&map->host);
    map->moment = self->moment;
    if (map->flags & WRITING_FLAGS)
        map_check_command(self, &map->device, true);
    else
        map->shown = snapshot_new(&map->host, packed);
    if (map->flags & CL_MAP_READ) {
        access_read(self, &map->device);
        simulated_host_read(&map->device);
    } else {
        access_note(self, map->device.memory->root, &(byte_touch){.bytes = map->device.bytes});
    }
    map->device.memory->root->is_unfetched = false;

    if (is_already_shown(map)) {
        pending_settle(NULL, &map->host);
        region_scatter(&map->host, packed);
        free(packed);
    } else {
        pending_add_read(self, &map->host, &map->guarded, packed);
    }
    map->has_run = true;
    return CL_SUCCESS;
}

static void choose_host_memory(mapping *self)
{
    const area *part = &self->device;
    const memory *whole = part->memory;
    self->host = part->bytes;
    if (!whole->host_pointer) {
        size_t guarded_bytes;
        self->host.start = (size_t)guard_allocate(region_bytes(&part->bytes), &guarded_bytes);
        self->host.row_pitch = self->host.width;
        self->host.slice_pitch = self->host.width * self->host.rows;
        self->guarded = region_span(self->host.start, guarded_bytes);
        return;
    }
    self->host.start = (size_t)whole->host_pointer + part->origin[0];
    if (whole->pixel_bytes) {
        const size_t origin[] = {part->origin[0] * whole->pixel_bytes, part->origin[1],
                                 part->origin[2]};
        const size_t extent[] = {part->bytes.width, part->extent[1], part->extent[2]};
        region_box(&self->host, (size_t)whole->host_pointer, origin, extent, whole->host_pitches[0],
                   whole->host_pitches[1]);
    }
    self->guarded = self->host;
}

static void check_map(const area *part, cl_map_flags flags)
{
    bool discards = flags & CL_MAP_WRITE_INVALIDATE_REGION;
    if ((flags & ~(WRITING_FLAGS | CL_MAP_READ)) ||
        (discards && flags != CL_MAP_WRITE_INVALIDATE_REGION))
        call_fail(CL_INVALID_VALUE, "0x%llx is not a set of map flags.", (unsigned long long)flags);
    if (region_bytes(&part->bytes) == 0)
        call_fail(CL_INVALID_VALUE, "The size is 0.");
    area_check_host_access(part, flags & CL_MAP_READ, flags & WRITING_FLAGS);
}

// Returns where the bytes are on the host, which starts at 0 if the call fails.
static region enqueue_map(const enqueuing *asked, const area *part, cl_map_flags flags)
{
    mapping *map = allocate(sizeof *map);
    command *self = command_new(asked, (const void *)&map, sizeof(mapping *));
    flags = flags ? flags : CL_MAP_READ | CL_MAP_WRITE;
    check_map(part, flags);
    bool is_listed = part->memory && call_ok();
    if (is_listed) {
        memory *root = part->memory->root;
        *map = (mapping){.device = *part, .flags = flags, .site = *call_site()};
        map->next = root->mappings;
        root->mappings = map;
        choose_host_memory(map);
        command_hold(self, &part->memory->base);
    }
    region host = map->host;
    command_submit(self, run_map);
    if (flags & CL_MAP_READ)
        area_note_transfer(part, true);
    if (flags & WRITING_FLAGS)
        area_note_transfer(part, false);
    if (call_ok())
        return host;
    if (is_listed) {
        free_host_memory(map);
        remove_mapping(map);
    } else {
        free(map);
    }
    return region_span(0, 0);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size, EVENT_PARAMETERS,
                         cl_int *errcode_ret)
{
    ENTER(clEnqueueMapBuffer, command_queue, buffer, blocking_map, map_flags, offset, size,
          EVENT_ARGUMENTS, errcode_ret);
    area part = area_of_buffer(buffer, offset, size);
    region host = enqueue_map(REQUEST(CL_COMMAND_MAP_BUFFER, blocking_map), &part, map_flags);
    return call_end_with(region_host_row(&host, 0), errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *extent,
                        size_t *image_row_pitch, size_t *image_slice_pitch, EVENT_PARAMETERS,
                        cl_int *errcode_ret)
{
    ENTER(clEnqueueMapImage, command_queue, image, blocking_map, map_flags, origin, extent,
          image_row_pitch, image_slice_pitch, EVENT_ARGUMENTS, errcode_ret);
    area part = area_of_image(image, origin, extent);
    cl_mem_object_type type = part.memory ? part.memory->type : 0;
    bool has_slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool has_layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    if (!image_row_pitch || (!image_slice_pitch && (has_slices || has_layers)))
        call_fail(CL_INVALID_VALUE, "The place for a pitch is NULL.");
    region host = enqueue_map(REQUEST(CL_COMMAND_MAP_IMAGE, blocking_map), &part, map_flags);
    if (call_ok() && image_row_pitch)
        *image_row_pitch = host.row_pitch;
    if (call_ok() && image_slice_pitch)
        *image_slice_pitch = has_slices ? host.slice_pitch : has_layers ? host.row_pitch : 0;
    return call_end_with(region_host_row(&host, 0), errcode_ret);
}

static cl_int run_unmap(command *self, cl_command_queue queue, cl_event *event)
{
    mapping *map = *(mapping **)self->details;
    const bool was_open = map->has_run;
    cl_int status;
    map->has_run = false; // its own bytes may now be written
    if (map->flags & WRITING_FLAGS) {
        unsigned char *packed = pending_take(self, &map->host);
        status = area_write(&map->device, queue, packed, event);
        free(packed);
        access_write(self, &map->device, true);
        simulated_host_wrote(&map->device);
    } else {
        note_lost_write(map);
        status = command_do_nothing(self, queue, event);
    }
    if (status != CL_SUCCESS)
        return status;
    if (!map->device.memory->host_pointer)
        pending_settle(self, &map->host);
    if (was_open && !map->device.memory->host_pointer)
        guard_retire(&map->guarded, map->site.call);
    if (was_open)
        remove_mapping(map);
    return CL_SUCCESS;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               EVENT_PARAMETERS)
{
    ENTER(clEnqueueUnmapMemObject, command_queue, memobj, mapped_ptr, EVENT_ARGUMENTS);
    memory *mapped = object_use(KIND_MEMORY, memobj);
    mapping *map = mapped ? mapped->root->mappings : NULL;
    while (map && !(is_open_on(map, mapped) && pointer_of(map) == mapped_ptr))
        map = map->next;
    command *self = command_new(REQUEST(CL_COMMAND_UNMAP_MEM_OBJECT, false), (const void *)&map,
                                sizeof(mapping *));
    if (!map)
        call_fail(CL_INVALID_VALUE, "The pointer is not from an open map of this object.");
    else if (call_ok())
        map->is_closing = true;
    command_hold(self, (api_object *)mapped);
    command_submit(self, run_unmap);
    return call_end();
}
