// The instructions that read, write and measure images, and the uses that OpenCL leaves undefined.
#include <inttypes.h>
#include <string.h>

#include "base/event.h"
#include "simulator/run/execute.h"
#include "simulator/run/findings.h"
#include "simulator/run/image_sampling.h"
#include "simulator/run/pixels.h"

enum { MOST_AXES = 3, FIRST_READ_COORDINATE = 2, FIRST_WRITE_COORDINATE = 1 + COLOUR_PARTS };
enum { STEPS_A_BLENDED_PIXEL = 6 }; // beyond the first, which the executor counts

// The lanes of one read_image or write_image that go to one image.
typedef struct {
    run *r;
    const instruction *in;
    bool writes;
    object *object;
    const sim_image *image;
    pixel_format format;
    unsigned dimensions, axes; // an array of images has one more axis than dimensions
    const reg *coordinates;
    lane_mask lanes;
} image_call;

// Where one lane's coordinates lead.
typedef struct {
    axis_sample along[MOST_AXES];
} sample;

static object *object_in_lane(const run *r, const instruction *in, uint64_t lane)
{
    return run_object_of(r, run_get(r, in->operands[0], lane));
}

static void find_axes(image_call *call)
{
    const uint32_t type = call->image->type;
    const bool is_plane = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool is_array =
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    call->dimensions = type == CL_MEM_OBJECT_IMAGE3D ? 3 : is_plane ? 2 : 1;
    call->axes = call->dimensions + is_array;
}

// Takes from `rest` the lanes that go where its first does. False if that is no image they can use.
static bool take_call(run *r, const instruction *in, lane_mask *rest, image_call *call)
{
    object *o = object_in_lane(r, in, first_lane(*rest));
    *call = (image_call){
        .r = r, .in = in, .writes = in->kind == DO_WRITE_IMAGE, .object = o, .image = o->image};
    EACH_LANE(lane, *rest) {
        if (object_in_lane(r, in, lane) == o)
            call->lanes |= lane_bit(lane);
    }
    *rest &= ~call->lanes;
    if (!o->image || !o->memory || !pixel_format_of(o->image, &call->format))
        return false;

    find_axes(call);
    const unsigned first = call->writes ? FIRST_WRITE_COORDINATE : FIRST_READ_COORDINATE;
    if (in->operand_count < first + call->axes)
        return false;
    call->coordinates = in->operands + first;
    const size_t *extent = o->image->extent;
    const size_t size = extent[0] * extent[1] * extent[2] * o->image->pixel_bytes;
    return size > 0 && size <= o->size;
}

// Findings

static void report(const image_call *call, uint64_t lane, const char *id, const char *problem)
{
    const char suffix = call->in->image.suffix;
    const run *r = call->r;
    finding_report(r, id, point_of(call->in), 0,
                   text_format(r->pool, "%s calls %s_image%s on %s, %s.", words_for_lane(r, lane),
                               call->writes ? "write" : "read",
                               suffix == 'f'   ? "f"
                               : suffix == 'i' ? "i"
                                               : "ui",
                               call->object->layout->name, problem));
}

// What is wrong with the function or the sampler, or NULL.
static const char *misuse(const image_call *call, uint32_t sampler)
{
    const char suffix = call->format.suffix;
    if (call->in->image.suffix != suffix)
        return suffix == 'f'   ? "but its channels hold floats or normalised integers"
               : suffix == 'i' ? "but its channels hold signed integers"
                               : "but its channels hold unsigned integers";
    const bool is_whole = !call->in->image.has_float_coordinates;
    const uint32_t mode = sampler & SAMPLER_ADDRESS_BITS;
    if (sampler & SAMPLER_LINEAR && suffix != 'f')
        return "with a linear filter, which only read_imagef supports";
    if (sampler & SAMPLER_LINEAR && is_whole)
        return "with integer coordinates and a linear filter, which needs float coordinates";
    if (sampler & SAMPLER_NORMALISED && is_whole)
        return "with integer coordinates and a sampler for normalised ones";
    if (!(sampler & SAMPLER_NORMALISED) &&
        (mode == SAMPLER_REPEAT || mode == SAMPLER_MIRRORED_REPEAT))
        return "with a repeating address mode, which needs normalised coordinates";
    return NULL;
}

static const char *words_for_stray(const image_call *call, const sample *s)
{
    pool *p = call->r->pool;
    const size_t *extent = call->image->extent;
    const char *pixel = text_format(p, "%" PRId64, s->along[0].asked);
    const char *size = text_format(p, "%zu", extent[0]);
    for (unsigned axis = 1; axis < call->dimensions; axis++) {
        pixel = text_format(p, "%s, %" PRId64, pixel, s->along[axis].asked);
        size = text_format(p, "%s x %zu", size, extent[axis]);
    }
    if (call->dimensions > 1)
        pixel = text_format(p, "(%s)", pixel);
    if (call->axes > call->dimensions) {
        const size_t layers = extent[call->dimensions];
        pixel = text_format(p, "%s of layer %" PRId64, pixel, s->along[call->dimensions].asked);
        size = text_format(p, "%zu layer%s of %s", layers, layers == 1 ? "" : "s", size);
    }
    return text_format(p, "for pixel %s, but it has only %s pixel%s", pixel, size,
                       call->dimensions == 1 && extent[0] == 1 ? "" : "s");
}

static void check(const image_call *call, uint64_t lane, uint32_t sampler, const sample *s)
{
    const char *problem = misuse(call, sampler);
    if (problem) {
        if (finding_is_new(call->r, ID_IMAGE_MISUSE, call->in->line, 0))
            report(call, lane, ID_IMAGE_MISUSE, problem);
        return;
    }
    const char *id = call->writes ? ID_OUT_OF_RANGE_WRITE : ID_OUT_OF_RANGE_READ;
    // An unset coordinate is found as that, wherever it leads.
    for (unsigned axis = 0; axis < call->axes; axis++)
        if (call->r->warp->registers[call->coordinates[axis]].unset & lane_bit(lane))
            return;
    for (unsigned axis = 0; axis < call->axes; axis++)
        if (s->along[axis].strays && finding_is_new(call->r, id, call->in->line, 0))
            report(call, lane, id, words_for_stray(call, s));
}

// From coordinates to bytes

static axis_sample sample_axis(const image_call *call, uint64_t lane, unsigned axis,
                               uint32_t sampler)
{
    const colour bits = {.u = {(uint32_t)run_get(call->r, call->coordinates[axis], lane)}};
    const bool is_float = call->in->image.has_float_coordinates;
    const size_t length = call->image->extent[axis];
    if (axis == call->dimensions && !call->writes)
        return sample_layer(is_float ? (double)bits.f[0] : bits.i[0], length);
    return is_float ? sample_at_float(bits.f[0], length, sampler)
                    : sample_at_integer(bits.i[0], length, sampler);
}

// Fills in the call's lanes of `samples`, and says whether any of them blends pixels.
static bool take_samples(const image_call *call, sample *samples)
{
    run *r = call->r;
    const instruction *in = call->in;
    const bool has_sampler = !call->writes && in->image.has_sampler;
    for (unsigned axis = 0; axis < call->axes; axis++)
        unset_note_use(r, in, call->coordinates[axis], "A coordinate");

    bool blends = false;
    EACH_LANE(lane, call->lanes) {
        const uint32_t sampler = has_sampler ? (uint32_t)run_get(r, in->operands[1], lane) : 0;
        const uint32_t usable =
            call->format.suffix == 'f' ? sampler : sampler & ~(uint32_t)SAMPLER_LINEAR;
        for (unsigned axis = 0; axis < call->axes; axis++)
            samples[lane].along[axis] = sample_axis(call, lane, axis, usable);
        check(call, lane, sampler, &samples[lane]);
        blends |= (usable & SAMPLER_LINEAR) != 0;
    }
    return blends;
}

// A filter blends the pixels at the corners of a box. A corner has a bit for each axis.
static float weight_of(const image_call *call, const sample *s, unsigned corner)
{
    float weight = 1;
    for (unsigned axis = 0; axis < call->axes; axis++)
        weight *= s->along[axis].weights[corner >> axis & 1];
    return weight;
}

// Negative outside the image.
static int64_t offset_of(const image_call *call, const sample *s, unsigned corner)
{
    int64_t offset = 0, stride = (int64_t)call->image->pixel_bytes;
    for (unsigned axis = 0; axis < call->axes; axis++) {
        const int64_t pixel = s->along[axis].pixels[corner >> axis & 1];
        const int64_t length = (int64_t)call->image->extent[axis];
        if (pixel < 0 || pixel >= length)
            return -1;
        offset += pixel * stride;
        stride *= length;
    }
    return offset;
}

// Lanes outside the image are left out, since `check` has the words for those.
static memory_access access_to(const image_call *call, const sample *samples, unsigned corner)
{
    memory_access a = {
        .kind = call->writes ? ACCESS_WRITE : ACCESS_READ,
        .instruction = call->in,
        .object = call->object,
        .is_of_pixels = true,
        .first_item = call->r->warp->first_item,
        .size = call->image->pixel_bytes,
        .part_bytes = call->format.cell_bytes,
        .used_parts = (1u << call->format.cell_count) - 1,
        .alignment = 1,
    };
    EACH_LANE(lane, call->lanes) {
        const int64_t offset = offset_of(call, &samples[lane], corner);
        if (offset < 0 || weight_of(call, &samples[lane], corner) == 0)
            continue;
        a.lanes |= lane_bit(lane);
        a.offsets[lane] = offset;
    }
    return a;
}

// Reading

typedef struct {
    colour colour;
    mark origins[COLOUR_PARTS];
    bool has_begun;
} blend;

static void blend_in(blend *b, colour c, float weight)
{
    // Integers and NaNs must come through whole where nothing is blended.
    if (!b->has_begun && weight == 1)
        b->colour = c;
    else
        for (unsigned part = 0; part < COLOUR_PARTS; part++)
            b->colour.f[part] += weight * c.f[part];
    b->has_begun = true;
}

static void follow_unset(const image_call *call, const memory_access *a, uint64_t lane,
                         const mark *marks, blend *b)
{
    static const mark all_set[LARGEST_PIXEL] = {MARK_SET};
    const mark *own = marks + lane * a->size;
    if (memcmp(own, all_set, a->size) == 0)
        return;
    for (unsigned part = 0; part < COLOUR_PARTS; part++) {
        const int cell = pixel_cell_of(&call->format, part);
        for (size_t i = 0; cell >= 0 && i < a->part_bytes && b->origins[part] == MARK_SET; i++) {
            const size_t byte = (size_t)cell * a->part_bytes + i;
            b->origins[part] = unset_in_byte(call->r, a, lane, byte, own[byte]);
        }
    }
}

static void read_corner(const image_call *call, const sample *samples, unsigned corner,
                        blend *blends)
{
    unsigned char data[SIM_WIDEST_WARP * LARGEST_PIXEL];
    mark marks[SIM_WIDEST_WARP * LARGEST_PIXEL];
    const memory_access a = access_to(call, samples, corner);
    if (a.lanes)
        memory_read(call->r, &a, data, marks);
    EACH_LANE(lane, call->lanes) {
        const float weight = weight_of(call, &samples[lane], corner);
        if (a.lanes & lane_bit(lane)) {
            blend_in(&blends[lane], pixel_unpack(&call->format, data + lane * a.size), weight);
            follow_unset(call, &a, lane, marks, &blends[lane]);
        } else if (weight != 0) {
            blend_in(&blends[lane], pixel_border(&call->format), weight);
        }
    }
}

void image_read(run *r, const instruction *in)
{
    blend blends[SIM_WIDEST_WARP] = {0};
    for (lane_mask rest = r->active; rest;) {
        image_call call;
        if (!take_call(r, in, &rest, &call))
            continue;
        sample samples[SIM_WIDEST_WARP];
        const unsigned corners = take_samples(&call, samples) ? 1u << call.dimensions : 1;
        for (unsigned corner = 0; corner < corners; corner++)
            read_corner(&call, samples, corner, blends);
        r->steps += (uint64_t)(corners - 1) * lane_count(call.lanes) * STEPS_A_BLENDED_PIXEL;
    }
    for (unsigned part = 0; part < in->result_count && part < COLOUR_PARTS; part++)
        EACH_LANE(lane, r->active) {
            const blend *b = &blends[lane];
            run_put(r, in->results[part], lane, b->colour.u[part], b->origins[part]);
        }
}

// Writing

static void pack_lane(const image_call *call, uint64_t lane, unsigned char *pixel, mark *marks)
{
    const pixel_format *format = &call->format;
    colour c;
    for (unsigned part = 0; part < COLOUR_PARTS; part++) {
        const reg from = call->in->operands[1 + part];
        c.u[part] = (uint32_t)run_get(call->r, from, lane);
        if (!pixel_keeps(format, part))
            continue;
        const mark from_unset = unset_in_register(call->r, call->in, from, lane);
        if (from_unset != MARK_SET)
            memset(marks + (size_t)pixel_cell_of(format, part) * format->cell_bytes, from_unset,
                   format->cell_bytes);
    }
    pixel_pack(format, c, pixel);
}

void image_write(run *r, const instruction *in)
{
    for (lane_mask rest = r->active; rest;) {
        image_call call;
        if (!take_call(r, in, &rest, &call))
            continue;
        sample samples[SIM_WIDEST_WARP];
        take_samples(&call, samples);

        unsigned char data[SIM_WIDEST_WARP * LARGEST_PIXEL] = {0};
        mark marks[SIM_WIDEST_WARP * LARGEST_PIXEL] = {MARK_SET};
        memory_access a = access_to(&call, samples, 0);
        a.data = data;
        EACH_LANE(lane, a.lanes) {
            pack_lane(&call, lane, data + lane * a.size, marks + lane * a.size);
        }
        if (a.lanes)
            memory_write(r, &a, marks);
    }
}

// Measuring

static uint64_t answer(const sim_image *image, image_query query, unsigned part)
{
    switch (query) {
    case QUERY_CHANNEL_TYPE:
        return image->channel_type - CL_SNORM_INT8;
    case QUERY_CHANNEL_ORDER:
        return image->channel_order - CL_R;
    case QUERY_SIZE:
        break;
    }
    return part < MOST_AXES ? image->extent[part] : 0;
}

void image_query_run(run *r, const instruction *in)
{
    EACH_LANE(lane, r->active) {
        const sim_image *image = object_in_lane(r, in, lane)->image;
        for (unsigned part = 0; part < in->result_count; part++)
            run_put(r, in->results[part], lane, image ? answer(image, in->image.query, part) : 0,
                    MARK_SET);
    }
}
