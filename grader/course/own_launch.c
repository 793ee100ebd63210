// Gives each parameter of a user's kernel its argument, from the command line or by default.
#include "course/own_launch.h"

#include <string.h>

enum { USUAL_GROUP = 256 };

const char *own_request_value(const own_request *q, const char *name)
{
    for (size_t i = 0; i < q->values.count; i++)
        if (text_starts(q->values.items[i], name) && q->values.items[i][strlen(name)] == '=')
            return q->values.items[i] + strlen(name) + 1;
    return NULL;
}

// ---- The grid ----

static size_t product(const size_t *sizes, unsigned count)
{
    size_t all = 1;
    for (unsigned i = 0; i < count; i++)
        all *= sizes[i];
    return all;
}

// Groups are as large as divides the grid, and about as wide as they are high.
static void choose_groups(const own_request *q, size_t local[3])
{
    size_t room = q->device->kernel_group < USUAL_GROUP ? q->device->kernel_group : USUAL_GROUP;
    for (unsigned i = 0; i < q->dimensions; i++) {
        const size_t rest = product(q->global + i + 1, q->dimensions - i - 1);
        size_t most = 1;
        while (most < room && most * (most < rest ? most : rest) < room)
            most++;
        for (local[i] = most; q->global[i] % local[i] != 0;)
            local[i]--;
        room /= local[i];
    }
}

static bool lay_out_grid(const own_request *q, const own_kernel *k, case_launch *l, fault *f)
{
    const size_t *required = k->required_group;
    l->dimensions = q->dimensions;
    l->has_local = true;
    for (unsigned i = 0; i < 3; i++) {
        l->global[i] = i < q->dimensions ? q->global[i] : 1;
        l->local[i] = i >= q->dimensions ? 1 : q->local[0] ? q->local[i] : required[i];
    }
    if (l->local[0] == 0)
        choose_groups(q, l->local);
    if (required[0] && memcmp(required, l->local, sizeof l->local) != 0)
        return fault_input(f, "%s requires groups of %zu,%zu,%zu", k->name, required[0],
                           required[1], required[2]);
    for (unsigned i = 0; i < 3; i++)
        if (l->local[i] == 0 || l->global[i] % l->local[i] != 0)
            return fault_input(f, "the global size %zu is not a multiple of the local size %zu",
                               l->global[i], l->local[i]);
    return product(l->local, 3) <= q->device->kernel_group ||
           fault_input(f, "a group has %zu work-items, and the %s device allows at most %zu",
                       product(l->local, 3), q->device->name, q->device->kernel_group);
}

// One element for each work-item, with x along the rows.
static ocl_array shape_of_grid(const case_launch *l, bool for_image)
{
    const size_t items = product(l->global, 3);
    if (for_image)
        return (ocl_array){
            .rank = 2, .shape = {items / l->global[0], l->global[0]}, .count = items};
    ocl_array grid = {.rank = l->dimensions, .count = items};
    for (unsigned i = 0; i < l->dimensions; i++)
        grid.shape[i] = l->global[l->dimensions - 1 - i];
    return grid;
}

// ---- What is refused before any value is read ----

static bool check_names(pool *p, const own_request *q, const own_kernel *k, fault *f)
{
    text_list names = {0};
    text_list seen = {0};
    LIST_EACH(const own_parameter, a, k->parameters)
        text_list_add(p, &names, a->name);
    for (size_t i = 0; i < q->values.count; i++) {
        const char *name = text_copy(p, q->values.items[i], strcspn(q->values.items[i], "="));
        if (!text_list_has(names, name))
            return fault_input(f, "%s has no parameter '%s'. It has %s", k->name, name,
                               names.count > 0 ? text_join(p, names, ", ") : "none");
        if (text_list_has(seen, name))
            return fault_input(f, "%s is given twice", name);
        text_list_add(p, &seen, name);
    }
    return names.count <= CASE_MOST_ARGUMENTS ||
           fault_input(f, "%s has %zu parameters, and the limit is %d", k->name, names.count,
                       CASE_MOST_ARGUMENTS);
}

static bool check_types(const own_kernel *k, fault *f)
{
    LIST_EACH(const own_parameter, a, k->parameters) {
        const bool is_image = a->kind == OWN_READ_IMAGE || a->kind == OWN_WRITE_IMAGE;
        if (is_image ? !text_equal(a->type, "image2d_t") : a->is_struct && a->kind != OWN_LOCAL)
            return fault_input(
                f,
                "%s has the type %s%s. 'clkit run' can make numbers, vectors, buffers "
                "of those, image2d_t and sampler_t. For others, write a host and run "
                "it under 'clkit inspect'",
                a->name, a->type, is_image || a->kind == OWN_VALUE ? "" : " *");
    }
    return true;
}

// The examples suit the usual names: a width, a height, or the number of elements.
static size_t example_for(pool *p, const own_request *q, const own_parameter *a)
{
    const text_list columns = text_split(p, "w width cols columns nx", " ");
    const text_list rows = text_split(p, "h height rows ny", " ");
    const char *name = text_lower(p, a->name);
    if (a->number == OCL_FLOAT || a->number == OCL_DOUBLE || ocl_type_size(a->number) < 4)
        return 2;
    if (text_list_has(rows, name) && q->dimensions > 1)
        return q->global[1];
    return text_list_has(columns, name) || q->dimensions > 1 ? q->global[0]
                                                             : product(q->global, q->dimensions);
}

static bool check_scalars(pool *p, const own_request *q, const own_kernel *k, fault *f)
{
    text_list missing = {0};
    text_list examples = {0};
    LIST_EACH(const own_parameter, a, k->parameters) {
        if (a->kind != OWN_VALUE || own_request_value(q, a->name))
            continue;
        text_list_format(p, &missing, "%s (%s)", a->name, a->type);
        text_list_format(p, &examples, "%s=%zu", a->name, example_for(p, q, a));
    }
    return missing.count == 0 ||
           fault_input(f, "%s needs a value for %s. For example:\n    %s %s", k->name,
                       text_join(p, missing, ", "), q->command, text_join(p, examples, " "));
}

// ---- Arguments ----

static bool read_sampler(pool *p, const char *text, launch_argument *made, fault *f)
{
    static const char *const addresses[] = {"none", "clamp-to-edge", "clamp", "repeat",
                                            "mirrored-repeat"};
    made->role = ARGUMENT_SAMPLER;
    made->address = ADDRESS_CLAMP_TO_EDGE;
    const text_list words = text_split(p, text_lower(p, text ? text : ""), ", ");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        size_t address = 0;
        while (address < COUNT_OF(addresses) && !text_equal(word, addresses[address]))
            address++;
        if (address < COUNT_OF(addresses))
            made->address = (sampler_address)address;
        else if (text_equal(word, "linear") || text_equal(word, "nearest"))
            made->linear = word[0] == 'l';
        else if (text_equal(word, "normalised") || text_equal(word, "normalized"))
            made->normalised = true;
        else
            return fault_input(f,
                               "the sampler %s takes none, clamp-to-edge, clamp, repeat, "
                               "mirrored-repeat, nearest, linear and normalised, not '%s'",
                               made->name, word);
    }
    return true;
}

static bool read_local(const own_parameter *taken, const char *text, const case_launch *l,
                       launch_argument *made, fault *f)
{
    uint64_t count = product(l->local, 3);
    if (text && (!text_to_number(text, &count) || count == 0 || count > OWN_MOST_NUMBERS))
        return fault_input(f, "%s is local memory, so it takes only a number of elements, not '%s'",
                           taken->name, text);
    made->role = ARGUMENT_SCRATCH;
    made->scratch_bytes = (size_t)count * (taken->bytes > 0 ? taken->bytes : 1);
    return true;
}

static bool read_buffer(pool *p, const own_parameter *taken, const char *text, case_data *data,
                        launch_argument *made, fault *f)
{
    made->is_image = taken->kind == OWN_READ_IMAGE || taken->kind == OWN_WRITE_IMAGE;
    const ocl_array grid = shape_of_grid(&data->launch, made->is_image);
    own_array array;
    if (!own_array_read(p, taken, text ? text : "range", &grid, &array, f))
        return false;
    const ocl_array *values = &array.values;
    if (made->is_image && values->rank != 2 && (values->rank != 3 || values->shape[2] != 4))
        return fault_input(f, "the image %s must be ROWSxCOLUMNS, or ROWSxCOLUMNSx4", taken->name);
    const bool is_read_only = taken->kind == OWN_INPUT || taken->kind == OWN_READ_IMAGE;
    if (is_read_only && array.is_unset)
        return fault_input(f, "%s can only be read, so it cannot be unset", taken->name);
    made->array = *values;
    made->role = is_read_only                       ? ARGUMENT_INPUT
                 : array.is_unset || made->is_image ? ARGUMENT_OUTPUT
                                                    : ARGUMENT_INOUT;
    if (!is_read_only)
        LIST_APPEND(p, data->answers,
                    ((case_answer){.name = taken->name,
                                   .values = *values,
                                   .file.size = ocl_array_bytes(values)}));
    return true;
}

static bool add_argument(pool *p, const own_parameter *taken, const char *text, case_data *data,
                         fault *f)
{
    launch_argument made = {.role = ARGUMENT_SCALAR, .name = taken->name};
    const bool ok = taken->kind == OWN_VALUE     ? own_value_read(p, taken, text, &made.array, f)
                    : taken->kind == OWN_SAMPLER ? read_sampler(p, text, &made, f)
                    : taken->kind == OWN_LOCAL   ? read_local(taken, text, &data->launch, &made, f)
                                                 : read_buffer(p, taken, text, data, &made, f);
    if (ok && made.array.data && made.role != ARGUMENT_OUTPUT)
        LIST_APPEND(p, data->inputs, ((case_input){.name = made.name, .values = made.array}));
    data->size = made.array.count > data->size ? made.array.count : data->size;
    data->launch.arguments[data->launch.argument_count++] = made;
    return ok;
}

bool own_launch_make(pool *p, const own_request *q, const own_kernel *kernel, own_launch *made,
                     fault *f)
{
    lab_suite *suite = pool_alloc(p, sizeof *suite);
    lab_case *spec = pool_alloc(p, sizeof *spec);
    *suite = (lab_suite){.is_kernel = true, .name = kernel->name};
    *spec = (lab_case){.name = "own", .device = q->device};
    *made = (own_launch){kernel, {.suite = suite, .spec = spec}};
    case_launch *l = &made->data.launch;
    l->options = q->options[0] ? q->options : NULL;
    l->own_local_bytes = q->device->local_bytes;
    if (!check_names(p, q, kernel, f) || !check_types(kernel, f) ||
        !lay_out_grid(q, kernel, l, f) || !check_scalars(p, q, kernel, f))
        return false;
    size_t all_bytes = 0;
    LIST_EACH(const own_parameter, taken, kernel->parameters) {
        if (!add_argument(p, taken, own_request_value(q, taken->name), &made->data, f))
            return false;
        all_bytes += ocl_array_bytes(&l->arguments[l->argument_count - 1].array);
        if (all_bytes > OWN_MOST_BYTES)
            return fault_input(f, "the buffers are too large: the limit is %zu MiB in all",
                               OWN_MOST_BYTES / MIB);
    }
    return true;
}
