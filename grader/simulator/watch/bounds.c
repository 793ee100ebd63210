// Finds accesses outside an array, a row or a member, and those that break a buffer's rules.
#include <inttypes.h>

#include "base/event.h"
#include "simulator/run/findings.h"
#include "simulator/watch/watchers.h"

static const char *verb(access_kind kind)
{
    return kind == ACCESS_ATOMIC ? "updates" : kind == ACCESS_READ ? "reads" : "writes";
}

static const char *range_id(access_kind kind)
{
    return kind == ACCESS_READ ? ID_OUT_OF_RANGE_READ : ID_OUT_OF_RANGE_WRITE;
}

static const char *extent_text(const run *r, const object *o)
{
    const layout *l = o->layout;
    const size_t count = o->size / l->element_bytes;
    if (o->size % l->element_bytes != 0)
        return text_format(r->pool, "only %zu byte%s, and an element takes %zu", o->size,
                           text_plural(o->size), l->element_bytes);
    if (l->extents.count == 2 && l->extents.items[0] * l->extents.items[1] == count)
        return text_format(r->pool, "only %zu x %zu elements", l->extents.items[0],
                           l->extents.items[1]);
    if (count == 0)
        return "no elements";
    return text_format(r->pool, "only %zu element%s", count, text_plural(count));
}

// As "y[1000], but y has only 1000 elements".
static const char *stray_text(const run *r, const memory_access *a, int64_t offset)
{
    const object *o = a->object;
    const char *name = o->layout->name;
    if (o == r->objects)
        return offset >= 0 && offset <= UINT32_MAX
                   ? "through a null pointer"
                   : "through a pointer that is outside every array";
    if (element_index(o, offset) < 0)
        return text_format(r->pool, "%s at index %" PRId64 ", which is before its start", name,
                           element_index(o, offset));
    const char *elements = words_for_element(r, o, offset);
    if (a->size > o->layout->element_bytes)
        elements = text_format(r->pool, "%s to %s", elements,
                               words_for_element(r, o, offset + (int64_t)a->size - 1));
    return text_format(r->pool, "%s, but %s has %s", elements, name, extent_text(r, o));
}

static void report_stray(const run *r, const memory_access *a)
{
    const unsigned lane = first_lane(a->strays);
    if (finding_is_new(r, range_id(a->kind), a->instruction->line, 0))
        finding_report(r, range_id(a->kind), point_of(a->instruction), 0,
                       text_format(r->pool, "%s %s %s.", words_for_actor(r, a, lane), verb(a->kind),
                                   stray_text(r, a, a->offsets[lane])));
}

static void report_flag(const run *r, const memory_access *a, const char *id, const char *flag)
{
    const unsigned lane = first_lane(a->lanes);
    if (finding_is_new(r, id, a->instruction->line, 0))
        finding_report(r, id, point_of(a->instruction), 0,
                       text_format(r->pool, "%s %s %s, but %s was created with %s.",
                                   words_for_actor(r, a, lane), verb(a->kind),
                                   words_for_element(r, a->object, a->offsets[lane]),
                                   a->object->layout->name, flag));
}

static void check_alignment(const run *r, const memory_access *a)
{
    const unsigned line = a->instruction->line;
    EACH_LANE(lane, a->lanes) {
        const int64_t offset = a->offsets[lane];
        if (((size_t)offset & (a->alignment - 1)) == 0)
            continue;
        if (finding_is_new(r, ID_MISALIGNED_ACCESS, line, 0))
            finding_report(r, ID_MISALIGNED_ACCESS, point_of(a->instruction), 0,
                           text_format(r->pool,
                                       "%s %s %zu bytes as one value at %s, which is %" PRId64
                                       " bytes into %s. Such a value must start at a multiple of "
                                       "%s size.",
                                       words_for_actor(r, a, lane), verb(a->kind), a->size,
                                       words_for_element(r, a->object, offset), offset,
                                       a->object->layout->name,
                                       a->alignment < a->size ? "its elements'" : "its"));
        return;
    }
}

static void accessed(void *self, const memory_access *a)
{
    const run *r = self;
    if (a->strays != 0)
        report_stray(r, a);
    if (a->lanes == 0)
        return;
    if (a->object->is_read_only && a->kind != ACCESS_READ)
        report_flag(r, a, ID_WRITE_TO_READ_ONLY, "CL_MEM_READ_ONLY");
    if (a->object->is_write_only && a->kind != ACCESS_WRITE)
        report_flag(r, a, ID_READ_FROM_WRITE_ONLY, "CL_MEM_WRITE_ONLY");
    if (a->alignment > 1 && (a->offset_bits & (a->alignment - 1)) != 0)
        check_alignment(r, a);
}

static const char *inner_array_text(const run *r, const instruction *check, const object *o)
{
    const char *member = check->compute.member;
    if (!member)
        return text_format(r->pool, "a row of %s", o->layout->name);
    return *member ? text_format(r->pool, "the member %s of %s", member, o->layout->name)
                   : text_format(r->pool, "a member of %s", o->layout->name);
}

// An index that has left its row or its member. One that has left the object is a stray as well.
static void check_failed(void *self, const instruction *check, lane_mask failed)
{
    const run *r = self;
    const operation test = check->compute.op;
    const char *id = range_id(check->compute.use);
    if (test < OP_OUTSIDE || test > OP_OUTSIDE_SIGNED_64 || !finding_is_new(r, id, check->line, 0))
        return;
    EACH_LANE(lane, failed) {
        const uint64_t pointer = run_get(r, check->operands[2], lane);
        const object *o = run_object_of(r, pointer);
        if ((uint64_t)run_offset_of(r, o, pointer) >= o->size)
            continue;
        const uint64_t bits = run_get(r, check->operands[0], lane);
        const bool is_narrow = test == OP_OUTSIDE || test == OP_OUTSIDE_SIGNED;
        const uint64_t length = run_get(r, check->operands[1], lane);
        finding_report(
            r, id, point_of(check), 0,
            text_format(
                r->pool,
                "%s %s %s at index %" PRId64 ", but that has only %" PRIu64
                " element%s. The access lands in %s.",
                words_for_lane(r, lane), verb(check->compute.use), inner_array_text(r, check, o),
                is_narrow ? (int32_t)bits : (int64_t)bits, length, text_plural(length),
                check->compute.member ? "other bytes of it"
                                      : words_for_element(r, o, run_offset_of(r, o, pointer))));
        return;
    }
}

static void check_constant_memory(const run *r, const char *what, size_t size)
{
    const size_t limit = r->launch.constant_limit;
    if (limit != 0 && size > limit)
        finding_report(r, ID_CONSTANT_MEMORY_LIMIT, (source_point){0}, 0,
                       text_format(r->pool,
                                   "%s %zu bytes of constant memory, but the device has only %zu.",
                                   what, size, limit));
}

static void *begin(run *r)
{
    const sim_kernel *kernel = r->launch.kernel;
    for (const object *o = r->objects + 1; o <= r->objects + kernel->parameters.count; o++)
        if (o->space == SPACE_CONSTANT)
            check_constant_memory(
                r,
                text_format(r->pool, "The argument %s of %s takes", o->layout->name, kernel->name),
                o->size);
    check_constant_memory(r, text_format(r->pool, "The tables of %s take", kernel->name),
                          kernel->constant_bytes);
    return r;
}

const watcher bounds_watcher = {.begin = begin, .accessed = accessed, .check_failed = check_failed};
