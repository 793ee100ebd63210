// Runs a launch of a stand-in, one group after another, and checks each access as the simulator
// would. A stand-in is right, so whatever is found here is the host's doing.
//
// Plain C does not show which values went into which. So once a group has read an unset value, all
// that it writes from then on counts as unset.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stand_in.h"

#undef CL_TARGET_OPENCL_VERSION
#include "simulator/run/pixels.h"

enum { STEPS_AN_ACCESS = 3, MESSAGE_ROOM = 400, PLACE_ROOM = 120 };

// One argument of the launch.
typedef struct {
    const sim_parameter *taken;
    const sim_argument *given;
    ocl_type number;
    const char *known_as; // the very string that the stand-in last named it by
    // If it overlaps another: the first group, from 1, to read and to write each byte through it.
    size_t *readers, *writers;
} operand;

typedef struct {
    ref_group group; // first, so that a call leads here
    size_t group_number;
    pool *pool;
    simulator *sim;
    const sim_launch *launch;
    const stand_in_kernel *kernel;
    LIST_OF(operand) operands;
    bool is_strict;
    uint8_t unset;           // the mark of the first unset value that this group has read, or 0
    measurement_list macros; // those that were asked for, with their values
    LIST_OF(const char *) reported;
    uint64_t steps;
    jmp_buf over_budget;
} native_run;

static native_run *run_of(const ref_group *g)
{
    return (native_run *)g;
}

static void spend(native_run *r, uint64_t steps)
{
    r->steps += steps;
    if (r->launch->budget > 0 && r->steps > r->launch->budget)
        longjmp(r->over_budget, 1);
}

// ---- Findings ----

// A mistake may repeat a million times, so ask this before making its message.
static bool is_new(const native_run *r, const char *id)
{
    for (size_t i = 0; i < r->reported.count; i++)
        if (r->reported.items[i] == id)
            return false;
    return true;
}

// The message continues "The stand-in for KERNEL".
__attribute__((format(printf, 3, 4))) static void report(native_run *r, const char *id,
                                                         const char *format, ...)
{
    if (!is_new(r, id))
        return;
    LIST_APPEND(r->pool, r->reported, id);
    char deed[MESSAGE_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(deed, sizeof deed, format, arguments);
    va_end(arguments);
    const char *name = r->launch->kernel->name;
    sim_native_report(r->sim, id, name,
                      text_format(r->pool, "The stand-in for %s %s.", name, deed));
}

// Without exit handlers, which could launch again.
static _Noreturn void stop(void)
{
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static const char *sizes_text(const native_run *r, const size_t sizes[3])
{
    text_list parts = {0};
    for (unsigned axis = 0; axis < r->launch->dimensions; axis++)
        text_list_format(r->pool, &parts, "%zu", sizes[axis]);
    return text_join(r->pool, parts, " x ");
}

// No kernel that keeps the contract need do anything sensible from here on, so the program ends.
static void broke_contract(const ref_group *g, const char *rule)
{
    native_run *r = run_of(g);
    if (!rule && !r->is_strict)
        return;
    const char *name = r->launch->kernel->name;
    sim_native_report(
        r->sim, ID_CONTRACT_BROKEN, name,
        text_format(r->pool,
                    "The contract of %s says that %s. This launch, with a global size of %s and a "
                    "local size of %s, does not keep to that.",
                    name, rule ? rule : "its launches are plain ones",
                    sizes_text(r, r->launch->global), sizes_text(r, r->launch->local)));
    stop();
}

// ---- Reaching memory ----

// `kinds` has a bit for each kind of parameter that will do.
static operand *find(native_run *r, const char *name, unsigned kinds)
{
    LIST_EACH(operand, o, r->operands)
        if (o->known_as == name && (kinds >> o->taken->kind & 1))
            return o;
    LIST_EACH(operand, o, r->operands) {
        if (text_equal(o->taken->name, name) && (kinds >> o->taken->kind & 1)) {
            o->known_as = name;
            return o;
        }
    }
    report(r, ID_SIMULATOR_FAILURE, "has no parameter %s of the kind that it asks for", name);
    stop();
}

enum {
    NUMBERS = 1 << PARAMETER_VALUE | 1 << PARAMETER_POINTER,
    POINTERS = 1 << PARAMETER_POINTER,
    IMAGES = 1 << PARAMETER_READ_IMAGE | 1 << PARAMETER_WRITE_IMAGE,
    SAMPLERS = 1 << PARAMETER_SAMPLER
};

// As "y[1000]", for the byte at this offset in the argument.
static const char *place_text(char text[PLACE_ROOM], const operand *o, size_t offset)
{
    const sim_image *image = &o->given->image;
    if (o->taken->kind == PARAMETER_POINTER)
        snprintf(text, PLACE_ROOM, "%s[%zu]", o->taken->name, offset / o->taken->size);
    else
        snprintf(text, PLACE_ROOM, "pixel (%zu, %zu) of %s",
                 offset / image->pixel_bytes % image->extent[0],
                 offset / image->pixel_bytes / image->extent[0], o->taken->name);
    return text;
}

static const char *room_text(const native_run *r, const operand *o)
{
    const size_t size = o->given->size;
    const size_t element = o->taken->size;
    if (!o->given->memory && o->taken->space != SPACE_LOCAL)
        return "is a null pointer";
    if (size % element != 0)
        return text_format(r->pool, "has only %zu byte%s, and an element takes %zu", size,
                           text_plural(size), element);
    return text_format(r->pool, "has only %zu element%s", size / element,
                       text_plural(size / element));
}

static void check_sharing(native_run *r, operand *o, size_t offset, bool writes)
{
    const size_t at = o->given->offset + offset;
    size_t *own = writes ? &o->writers[at] : &o->readers[at];
    *own = *own ? *own : r->group_number;
    LIST_EACH(const operand, other, r->operands) {
        if (other == o || !other->readers || other->given->memory != o->given->memory)
            continue;
        const bool was_written = other->writers[at] && other->writers[at] != r->group_number;
        const bool was_read = other->readers[at] && other->readers[at] != r->group_number;
        char place[PLACE_ROOM];
        if ((was_written || (writes && was_read)) && is_new(r, ID_RACE_BETWEEN_GROUPS))
            report(r, ID_RACE_BETWEEN_GROUPS,
                   "gets the same memory as %s and as %s. One group %s %s, which another %s "
                   "through %s, and groups run in any order",
                   other->taken->name, o->taken->name, writes ? "writes" : "reads",
                   place_text(place, o, offset), was_written ? "writes" : "reads",
                   other->taken->name);
    }
}

static void note_unset(native_run *r, operand *o, size_t offset, uint8_t found)
{
    broke_contract(&r->group, NULL);
    if (r->unset)
        return;
    char place[PLACE_ROOM];
    char deed[MESSAGE_ROOM];
    const char *name = r->launch->kernel->name;
    snprintf(deed, sizeof deed, "The stand-in for %s reads %s", name, place_text(place, o, offset));
    r->unset = sim_native_origin(r->sim, found, name, o->taken->name, deed);
}

// Every access to device memory comes through here. The bytes lie within the argument.
static unsigned char *reach(native_run *r, operand *o, size_t offset, size_t size, bool writes)
{
    const sim_argument *given = o->given;
    const char *forbidden = writes ? ID_WRITE_TO_READ_ONLY : ID_READ_FROM_WRITE_ONLY;
    char place[PLACE_ROOM];
    if ((writes ? given->is_read_only : given->is_write_only) && is_new(r, forbidden))
        report(r, forbidden, "%s %s, but %s was created with %s", writes ? "writes" : "reads",
               place_text(place, o, offset), o->taken->name,
               writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    if (o->readers)
        check_sharing(r, o, offset, writes);
    if (writes) {
        sim_native_write(given->memory, given->offset + offset, size, r->unset);
    } else {
        const uint8_t found = sim_native_read(given->memory, given->offset + offset, size);
        if (found)
            note_unset(r, o, offset, found);
    }
    return given->memory->data + given->offset + offset;
}

// NULL for a number that is out of range.
static unsigned char *reach_number(native_run *r, operand *o, size_t index, bool writes)
{
    const size_t size = ocl_type_size(o->number);
    spend(r, STEPS_AN_ACCESS);
    if (o->given->memory && index < o->given->size / size)
        return reach(r, o, index * size, size, writes);
    const char *id = writes ? ID_OUT_OF_RANGE_WRITE : ID_OUT_OF_RANGE_READ;
    // An index that was made from poison is found as that, wherever it leads.
    if (r->unset && index > UINT32_MAX / 2)
        sim_native_used_unset(r->sim, r->unset, "An index");
    else if (is_new(r, id))
        report(r, id, "%s %s[%zu], but %s %s", writes ? "writes" : "reads", o->taken->name,
               index / (o->taken->size / size), o->taken->name, room_text(r, o));
    return NULL;
}

// ---- Numbers ----

// The device is little-endian.
static uint64_t read_bits(native_run *r, operand *o, size_t index)
{
    const size_t size = ocl_type_size(o->number);
    const unsigned char *from = NULL;
    if (o->taken->kind == PARAMETER_POINTER)
        from = reach_number(r, o, index, false);
    else if (index < o->taken->size / size)
        from = (const unsigned char *)o->given->value + index * size;
    uint64_t bits = 0;
    if (from)
        memcpy(&bits, from, size);
    else
        memset(&bits, DEVICE_POISON, size);
    return bits;
}

static int64_t read_integer(const ref_group *g, const char *name, size_t index)
{
    operand *o = find(run_of(g), name, NUMBERS);
    const uint64_t bits = read_bits(run_of(g), o, index);
    switch (o->number) {
    case OCL_CHAR:
        return (int8_t)bits;
    case OCL_SHORT:
        return (int16_t)bits;
    case OCL_INT:
        return (int32_t)bits;
    default:
        return (int64_t)bits;
    }
}

typedef union {
    uint64_t bits;
    float as_float;
    double as_double;
} real_number;

static double read_real(const ref_group *g, const char *name, size_t index)
{
    operand *o = find(run_of(g), name, NUMBERS);
    const real_number number = {read_bits(run_of(g), o, index)};
    return o->number == OCL_FLOAT ? number.as_float : number.as_double;
}

static void write_bits(native_run *r, operand *o, size_t index, uint64_t bits)
{
    unsigned char *to = reach_number(r, o, index, true);
    if (to)
        memcpy(to, &bits, ocl_type_size(o->number));
}

static void write_integer(const ref_group *g, const char *name, size_t index, int64_t value)
{
    write_bits(run_of(g), find(run_of(g), name, POINTERS), index, (uint64_t)value);
}

static void write_real(const ref_group *g, const char *name, size_t index, double value)
{
    operand *o = find(run_of(g), name, POINTERS);
    real_number number = {.as_double = value};
    if (o->number == OCL_FLOAT)
        number.as_float = (float)value;
    write_bits(run_of(g), o, index, number.bits);
}

static void use_local(const ref_group *g, const char *name, size_t count)
{
    native_run *r = run_of(g);
    const operand *o = find(r, name, POINTERS);
    if (o->given->size / o->taken->size < count && is_new(r, ID_OUT_OF_RANGE_WRITE))
        report(r, ID_OUT_OF_RANGE_WRITE,
               "needs the %zu element%s of %s that the contract promises, but %s %s", count,
               text_plural(count), name, name, room_text(r, o));
}

// Every group asks again, and a macro is slow to look up.
static size_t macro(const ref_group *g, const char *name, size_t fallback)
{
    native_run *r = run_of(g);
    LIST_EACH(const measurement, known, r->macros)
        if (text_equal(known->measure, name))
            return known->value;
    const measurement found = {name, stand_in_macro(r->kernel, name, fallback)};
    LIST_APPEND(r->pool, r->macros, found);
    return found.value;
}

// ---- Images ----

static size_t image_size(const ref_group *g, const char *name, unsigned axis)
{
    return find(run_of(g), name, IMAGES)->given->image.extent[axis != 0];
}

// NULL for a pixel that is outside the image, or whose channels are of another kind.
static unsigned char *reach_pixel(native_run *r, const char *name, ref_scale channels,
                                  const size_t at[2], bool writes, pixel_format *format)
{
    operand *o = find(r, name, IMAGES);
    const sim_image *image = &o->given->image;
    const char *verb = writes ? "writes" : "reads";
    spend(r, 2 * (uint64_t)STEPS_AN_ACCESS);
    if (!pixel_format_of(image, format) ||
        format->suffix != (channels == REF_NORMALISED ? 'f' : 'u')) {
        report(r, ID_IMAGE_MISUSE,
               "%s %s as %s, as the contract says, but the image has channels of another type",
               verb, name, channels == REF_NORMALISED ? "normalised values" : "unsigned integers");
        return NULL;
    }
    if (at[0] < image->extent[0] && at[1] < image->extent[1])
        return reach(r, o, (at[1] * image->extent[0] + at[0]) * image->pixel_bytes,
                     image->pixel_bytes, writes);
    report(r, writes ? ID_OUT_OF_RANGE_WRITE : ID_OUT_OF_RANGE_READ,
           "%s pixel (%zu, %zu) of %s, which has only %zu x %zu pixels", verb, at[0], at[1], name,
           image->extent[0], image->extent[1]);
    return NULL;
}

static ref_pixel read_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x,
                            size_t y)
{
    pixel_format format;
    const unsigned char *from =
        reach_pixel(run_of(g), name, channels, (size_t[]){x, y}, false, &format);
    const colour c = from ? pixel_unpack(&format, from) : (colour){0};
    ref_pixel pixel;
    for (size_t i = 0; i < COLOUR_PARTS; i++)
        pixel.channel[i] = channels == REF_NORMALISED ? (double)c.f[i] : (double)c.u[i];
    return pixel;
}

static void write_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x,
                        size_t y, ref_pixel pixel)
{
    pixel_format format;
    unsigned char *to = reach_pixel(run_of(g), name, channels, (size_t[]){x, y}, true, &format);
    colour c;
    for (size_t i = 0; i < COLOUR_PARTS; i++) {
        if (channels == REF_NORMALISED)
            c.f[i] = (float)pixel.channel[i];
        else
            c.u[i] = (uint32_t)fmin(fmax(round(pixel.channel[i]), 0), UINT32_MAX);
    }
    if (to)
        pixel_pack(&format, c, to);
}

static bool sampler_is(const ref_group *g, const char *name, ref_scale coordinates,
                       ref_address address, ref_filter filter)
{
    return find(run_of(g), name, SAMPLERS)->given->sampler ==
           sampler_bits(coordinates == REF_NORMALISED, address, filter == REF_LINEAR);
}

// ---- The launch ----

static const struct ref_calls calls = {read_integer, read_real,   write_integer,  write_real,
                                       use_local,    macro,       broke_contract, image_size,
                                       read_pixel,   write_pixel, sampler_is};

static bool overlap(const sim_argument *a, const sim_argument *b)
{
    return a != b && a->memory && a->memory == b->memory && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

static size_t *visitors_for(const native_run *r, const sim_memory *memory)
{
    return pool_adopt(r->pool, pool_must_have(calloc(memory->size, sizeof(size_t))));
}

static void take_arguments(native_run *r)
{
    const size_t count = r->launch->kernel->parameters.count;
    for (size_t i = 0; i < count; i++) {
        operand o = {.taken = &r->launch->kernel->parameters.items[i],
                     .given = &r->launch->arguments[i],
                     .number = r->kernel->numbers[i]};
        if (o.given->memory)
            sim_native_begin(o.given->memory);
        for (size_t other = 0; other < count && !o.readers; other++) {
            if (!overlap(o.given, &r->launch->arguments[other]))
                continue;
            broke_contract(&r->group, NULL);
            o.readers = visitors_for(r, o.given->memory);
            o.writers = visitors_for(r, o.given->memory);
        }
        LIST_APPEND(r->pool, r->operands, o);
    }
}

static void take_grid(native_run *r)
{
    const sim_launch *l = r->launch;
    const unsigned wanted = r->kernel->code->dimensions;
    for (unsigned axis = 0; axis < 3; axis++) {
        const bool is_used = axis < l->dimensions;
        r->group.size[axis] = is_used ? l->local[axis] : 1;
        r->group.count[axis] = is_used ? l->global[axis] / l->local[axis] : 1;
        if (is_used && axis >= wanted && l->global[axis] > 1)
            broke_contract(&r->group, wanted == 1 ? "the grid has one dimension"
                                                  : "the grid has two dimensions");
        if (is_used && l->offset[axis] != 0)
            broke_contract(&r->group, NULL);
    }
}

static sim_ending run_groups(native_run *r)
{
    if (setjmp(r->over_budget) != 0)
        return SIM_OVER_BUDGET;
    ref_group *g = &r->group;
    while (r->group_number < g->count[0] * g->count[1] * g->count[2]) {
        size_t rest = r->group_number++;
        for (unsigned axis = 0; axis < 3; axis++) {
            g->id[axis] = rest % g->count[axis];
            rest /= g->count[axis];
            g->first[axis] = g->id[axis] * g->size[axis] +
                             (axis < r->launch->dimensions ? r->launch->offset[axis] : 0);
            g->end[axis] = g->first[axis] + g->size[axis];
        }
        spend(r, g->size[0] * g->size[1] * g->size[2]);
        r->unset = 0;
        r->kernel->code->run(g);
    }
    return SIM_FINISHED;
}

sim_outcome stand_in_run(simulator *sim, const sim_launch *launch)
{
    LOCAL_POOL(p);
    native_run r = {.group.calls = &calls,
                    .pool = p,
                    .sim = sim,
                    .launch = launch,
                    .kernel = (const stand_in_kernel *)launch->kernel,
                    .is_strict = getenv("CLKIT_STAND_INS_STRICT") != NULL};
    take_grid(&r);
    take_arguments(&r);
    const sim_ending ending = run_groups(&r);
    return (sim_outcome){.ending = ending, .steps = r.steps};
}
