// Remarks on launches in which the host and the kernel seem to disagree: about the size of an
// element, the type of a number, or the dimensions of the grid. The host's types are out of sight,
// so each is a guess from sizes and bits.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "simulator/run/findings.h"
#include "simulator/watch/watchers.h"

// What the launch did with one argument's memory.
typedef struct {
    bool is_measured; // its elements are of a kind that hosts get wrong
    bool is_written;
    unsigned line;    // of the first access, or 0
    int64_t furthest; // offset, whether in range or not
} use;

typedef struct {
    run *run;
    use *uses; // by argument
} arguments;

static const object *object_for(const run *r, size_t argument)
{
    return &r->objects[1 + argument];
}

static void *begin(run *r)
{
    const sim_kernel *kernel = r->launch.kernel;
    arguments *self = pool_alloc(r->pool, sizeof *self);
    *self = (arguments){r, pool_alloc(r->pool, kernel->parameters.count * sizeof(use))};
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const layout *l = object_for(r, i)->layout;
        self->uses[i].is_measured =
            kernel->parameters.items[i].kind == PARAMETER_POINTER &&
            (l->is_struct || l->holds_bool || l->plain_bytes != l->element_bytes);
    }
    return self;
}

static void accessed(void *pointer, const memory_access *a)
{
    const arguments *self = pointer;
    if (a->object->argument < 0)
        return;
    use *u = &self->uses[a->object->argument];
    u->is_written |= a->kind != ACCESS_READ;
    if (u->line == 0)
        u->line = a->instruction->line;
    EACH_LANE(lane, u->is_measured ? a->lanes | a->strays : 0)
        u->furthest = a->offsets[lane] > u->furthest ? a->offsets[lane] : u->furthest;
}

// ---- Numbers ----

// Whether the argument is one number of 4 or 8 bytes, and not a vector or a struct.
static bool is_number(const run *r, size_t argument, const char *narrow, const char *wide)
{
    const sim_parameter *taken = &r->launch.kernel->parameters.items[argument];
    const layout *l = object_for(r, argument)->layout;
    return taken->kind == PARAMETER_VALUE && !l->is_struct &&
           (taken->size == 4 || taken->size == 8) &&
           text_equal(l->number, taken->size == 4 ? narrow : wide);
}

// Its bits, as a signed integer.
static int64_t as_integer(const run *r, size_t argument)
{
    const size_t size = r->launch.kernel->parameters.items[argument].size;
    uint64_t bits = 0;
    memcpy(&bits, r->launch.arguments[argument].value, size);
    return size == 4 ? (int32_t)bits : (int64_t)bits;
}

static double as_real(const run *r, size_t argument)
{
    float narrow = 0;
    double wide = 0;
    const size_t size = r->launch.kernel->parameters.items[argument].size;
    memcpy(size == 4 ? (void *)&narrow : &wide, r->launch.arguments[argument].value, size);
    return size == 4 ? narrow : wide;
}

// As people write numbers, such as 1000 or 0.25. Hardly any integer's bits are such a float's.
static bool is_round(double real)
{
    const double size = fabs(real);
    return (size >= 1 && size <= 0x1p20 && size == round(size)) ||
           (size >= 0.005 && size < 100 && (float)size == (float)(round(size * 100) / 100));
}

static void doubt_number(const run *r, size_t argument)
{
    const bool is_real = is_number(r, argument, "float", "double");
    if (!is_real && !is_number(r, argument, "int", "long"))
        return;
    const sim_parameter *taken = &r->launch.kernel->parameters.items[argument];
    const int64_t integer = as_integer(r, argument);
    const double real = as_real(r, argument);
    // As a float, such an integer is a denormal number or an unusual NaN.
    if (is_real && integer != 0 && integer > -0x10000 && integer < 0x800000)
        finding_remark(r, ID_ARGUMENT_WRONG_TYPE, (source_point){0}, SIM_LIKELY,
                       text_format(r->pool,
                                   "The parameter `%s %s` of %s gets %g. Those are the bits of the "
                                   "integer %" PRId64 ".",
                                   taken->type, taken->name, r->launch.kernel->name,
                                   isnan(real) ? NAN : real, integer));
    if (!is_real && is_round(real))
        finding_remark(r, ID_ARGUMENT_WRONG_TYPE, (source_point){0},
                       finding_exists(r, "out-of-range-") ? SIM_LIKELY : SIM_POSSIBLE,
                       text_format(r->pool,
                                   "The parameter `%s %s` of %s gets %" PRId64
                                   ". Those are the bits of the floating-point number %g.",
                                   taken->type, taken->name, r->launch.kernel->name, integer,
                                   real));
}

// ---- Buffers ----

static bool some_argument_is(const run *r, size_t count)
{
    for (size_t i = 0; i < r->launch.kernel->parameters.count; i++)
        if (is_number(r, i, "int", "long") && as_integer(r, i) == (int64_t)count)
            return true;
    return false;
}

// The size that the host seems to give an element, of which the kernel uses `count`; or 0. It must
// fit better than a missing guard or some padding would.
static size_t size_on_host(const run *r, const object *o, size_t count)
{
    const size_t own = o->layout->element_bytes;
    const size_t plain = o->layout->plain_bytes;
    const bool is_ragged = o->size % own != 0;
    if (plain > 0 && plain < own && o->size % plain == 0 && count <= o->size / plain &&
        count * own > o->size &&
        (is_ragged || (count == o->size / plain && !some_argument_is(r, o->size / own))))
        return plain;
    const size_t share = o->size / count;
    const bool is_near = share != own && 2 * share > own && share <= 2 * own;
    const bool may_be_padded = share > own && (!is_ragged || o->size % 4096 == 0);
    return o->layout->is_struct && count > 1 && o->size % count == 0 && is_near && !may_be_padded &&
                   (is_ragged || some_argument_is(r, count))
               ? share
               : 0;
}

static void doubt_elements(const run *r, size_t argument, const use *u)
{
    const object *o = object_for(r, argument);
    const layout *l = o->layout;
    const char *type = r->launch.kernel->parameters.items[argument].type;
    const size_t count = (size_t)u->furthest / l->element_bytes + 1;
    const size_t host = size_on_host(r, o, count);
    if (host != 0)
        finding_remark(
            r, ID_ELEMENT_SIZE_DIFFERS, (source_point){.line = u->line}, SIM_LIKELY,
            text_format(r->pool,
                        "%s has %zu bytes, which suits %zu element%s of %zu bytes on the "
                        "host. In the kernel, one %.*s takes %zu bytes.",
                        l->name, o->size, o->size / host, text_plural(o->size / host), host,
                        (int)strcspn(type, "*"), type, l->element_bytes));
    if (!l->holds_bool || o->space == SPACE_LOCAL)
        return;
    if (!l->is_struct && o->size % 4 == 0 && o->size >= 4 * count)
        finding_remark(r, ID_BOOL_IN_BUFFER, (source_point){.line = u->line}, SIM_LIKELY,
                       text_format(r->pool,
                                   "%s holds bool, whose size is not fixed. Here it is 1 byte, so "
                                   "the kernel uses no more than the first %zu of the %zu bytes.",
                                   l->name, count, o->size));
    else if (r->launch.wants_advice)
        finding_remark(r, ID_BOOL_IN_BUFFER, (source_point){.line = u->line},
                       host != 0 ? SIM_LIKELY : SIM_POSSIBLE,
                       text_format(r->pool,
                                   "%s holds bool, whose size is not fixed. Here it is 1 byte, and "
                                   "a cl_bool has 4.",
                                   l->name));
}

// A small launch may happen not to read an input. But in a user's own program, a buffer that is not
// read may only fill a place.
static bool is_input(const arguments *self, size_t argument)
{
    const sim_launch *launch = &self->run->launch;
    const use *u = &self->uses[argument];
    const char *qualifiers = launch->kernel->parameters.items[argument].qualifiers;
    const bool is_const = qualifiers && strstr(qualifiers, "const");
    return !u->is_written && (u->line != 0 || (is_const && !launch->wants_advice));
}

// To work in place is common, and is left to the watcher of races.
static void doubt_repeat(const arguments *self, size_t argument)
{
    const run *r = self->run;
    const object *o = object_for(r, argument);
    for (size_t i = 0; o->memory && i < argument; i++) {
        const object *other = object_for(r, i);
        if (is_input(self, i) && other->memory == o->memory && other->start == o->start)
            finding_remark(r, ID_SAME_BUFFER_TWICE, (source_point){0}, SIM_POSSIBLE,
                           text_format(r->pool, "The arguments %s and %s of %s are one buffer.",
                                       other->layout->name, o->layout->name,
                                       r->launch.kernel->name));
    }
}

// ---- The grid ----

static bool asks_for_id(const code *c, unsigned axis)
{
    LIST_EACH(const input, in, c->inputs)
        if (in->kind >= INPUT_GLOBAL_ID && in->kind <= INPUT_GROUP_ID && in->index == axis)
            return true;
    return false;
}

// With these, work-items that cannot tell each other apart may still do different things.
static bool counts_or_prints(const code *c)
{
    LIST_EACH(const instruction, in, c->instructions)
        if (in->kind == DO_ATOMIC || in->kind == DO_PRINT)
            return true;
    return false;
}

static void doubt_grid(const run *r)
{
    const code *c = r->code;
    if (!asks_for_id(c, 0) && !asks_for_id(c, 1) && !asks_for_id(c, 2))
        return;
    for (unsigned axis = 0; axis < r->launch.dimensions; axis++)
        if (r->launch.global[axis] > 1 && !asks_for_id(c, axis))
            finding_remark(r, ID_DIMENSION_IGNORED, (source_point){0},
                           counts_or_prints(c) ? SIM_POSSIBLE : SIM_LIKELY,
                           text_format(r->pool,
                                       "The grid has %zu work-items along dimension %u, but %s "
                                       "ignores that dimension: it never uses an id in it.",
                                       r->launch.global[axis], axis, r->launch.kernel->name));
}

static void end(void *pointer)
{
    const arguments *self = pointer;
    const run *r = self->run;
    doubt_grid(r);
    for (size_t i = 0; i < r->launch.kernel->parameters.count; i++) {
        const use *u = &self->uses[i];
        if (u->is_measured && u->line != 0)
            doubt_elements(r, i, u);
        if (r->launch.doubts_arguments)
            doubt_number(r, i);
        if (r->launch.doubts_arguments && is_input(self, i))
            doubt_repeat(self, i);
    }
}

const watcher arguments_watcher = {.begin = begin, .accessed = accessed, .end = end};
