// Lab 01: made-up machines, and what a right program reports about them.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reference.h"

enum { SAVED_DEVICES = 8, NAME_BYTES = 6000, MESSAGE_BYTES = 200 };

// The values of OpenCL's constants, since a reference is built without its headers.
enum { TYPE_DEFAULT = 1, TYPE_CPU = 2, TYPE_GPU = 4, TYPE_ACCELERATOR = 8, TYPE_CUSTOM = 16 };
enum { MEMORY_LOCAL = 1, MEMORY_GLOBAL = 2 };
enum { DEVICE_NOT_AVAILABLE = -2, OUT_OF_RESOURCES = -5, OUT_OF_HOST_MEMORY = -6 };
enum { INVALID_VALUE = -30 };

// As in host.h.
enum { KIND_OTHER, KIND_CPU, KIND_GPU, KIND_ACCELERATOR };

// The parameter `machine` chooses one. A letter is a device (c: CPU, g: GPU, a: accelerator,
// x: custom), a capital also has the DEFAULT bit, and | starts the next platform.
static const char *const layouts[] = {
    "cGag",       // 0: one platform
    "c",          // 1: one device
    "cc||aGg|Ag", // 2: the first GPU comes after an empty platform, and is the default
    "|aCc|",      // 3: no GPU, and empty platforms at both ends
    "g|gc",       // 4: no accelerator, and no default
    "|",          // 5: no device
    "xc",         // 6: a device of none of the three kinds
    "cGagg",      // 7: the first GPU, the first that is not the default, and the last all differ
};

typedef struct {
    unsigned type;
    size_t platform;
    uint64_t units, group, items[3], global_bytes, local_bytes;
    bool dedicated;
    char name[NAME_BYTES];
} device;

typedef struct {
    device devices[SAVED_DEVICES];
    size_t count;
    size_t before_empty_platform; // how many devices come before the first platform with none
} machine;

// ---- Making up a machine ----

static uint64_t draw(ref_case *c, int32_t lowest, int32_t highest)
{
    return (uint64_t)ref_random_int(c, lowest, highest);
}

// Two devices have names longer than the buffers that people guess at.
static void draw_name(ref_case *c, char *name, size_t number)
{
    size_t length = draw(c, 20, 40);
    if (number == 1)
        length += 1024;
    if (number == 3)
        length += 5000;
    const size_t start = (size_t)snprintf(name, NAME_BYTES, "Made-up device ");
    for (size_t i = start; i < length; i++)
        name[i] = (char)('a' + draw(c, 0, 25));
    name[length] = '\0';
}

static unsigned type_of(char letter)
{
    const unsigned is_default = strchr("CGA", letter) != NULL ? TYPE_DEFAULT : 0;
    if (letter == 'x')
        return TYPE_CUSTOM;
    if (strchr("cC", letter) != NULL)
        return TYPE_CPU | is_default;
    return (strchr("gG", letter) != NULL ? TYPE_GPU : TYPE_ACCELERATOR) | is_default;
}

static void add_device(ref_case *c, machine *m, char letter, size_t platform)
{
    const size_t number = m->count++;
    device *d = &m->devices[number];
    d->type = type_of(letter);
    d->platform = platform;
    d->units = draw(c, 2, 300);
    d->group = 64 * draw(c, 9, 64);
    d->items[0] = d->group - 64;
    d->items[1] = 64 * draw(c, 3, 7);
    d->items[2] = 16 * draw(c, 1, 8);
    d->global_bytes = (draw(c, 1, 20) << 32) + (draw(c, 1, 4095) << 20);
    d->local_bytes = draw(c, 32, 227) << 10;
    // Not tied to the type, so that it has to be asked for.
    d->dedicated = number % 4 == 1 || number % 4 == 2;
    draw_name(c, d->name, number);
    ref_simulate(c,
                 "device %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
                 " %" PRIu64 " %d %s",
                 d->type, d->units, d->group, d->items[0], d->items[1], d->items[2],
                 d->global_bytes, d->local_bytes, d->dedicated ? MEMORY_LOCAL : MEMORY_GLOBAL,
                 d->name);
    ref_simulate(c, "dimensions %zu", ref_param_or(c, "dimensions", 3));
}

static void make_machine(ref_case *c, machine *m)
{
    const size_t choice = ref_param_or(c, "machine", 0);
    if (choice >= sizeof layouts / sizeof layouts[0]) {
        fprintf(stderr, "There is no machine %zu.\n", choice);
        exit(2);
    }
    *m = (machine){.before_empty_platform = SAVED_DEVICES};
    const char *at = layouts[choice];
    size_t platform = 0;
    do {
        ref_simulate(c, "platform Made-up platform %zu", platform);
        if ((*at == '|' || *at == '\0') && m->count < m->before_empty_platform)
            m->before_empty_platform = m->count;
        for (; *at != '|' && *at != '\0'; at++)
            add_device(c, m, *at, platform);
        platform++;
    } while (*at++ != '\0');
}

static void expect_int(ref_case *c, const char *name, int32_t value)
{
    *(int32_t *)ref_expect(c, name, OCL_INT, 1) = value;
}

static void suspect_int(ref_case *c, const char *name, int32_t value, const char *diagnosis,
                        const char *message)
{
    *(int32_t *)ref_suspect(c, name, diagnosis, message) = value;
}

static void expect_device_count(ref_case *c, size_t count)
{
    expect_int(c, "device_count", (int32_t)count);
    if (count > 0)
        suspect_int(c, "device_count", 0, "devices-missed",
                    "list_devices found none of this machine's devices.");
}

// ---- list ----

static void suspect_short_list(ref_case *c, const machine *m, size_t found, const char *which)
{
    if (found == 0 || found >= m->count)
        return;
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "list_devices found %zu of %zu devices, as many as %s.",
             found, m->count, which);
    suspect_int(c, "device_count", (int32_t)found, "devices-missed", message);
}

static void make_list(ref_case *c)
{
    machine m;
    make_machine(c, &m);
    expect_device_count(c, m.count);
    int32_t *numbers = ref_expect(c, "listed_device_numbers", OCL_INT, SAVED_DEVICES);

    size_t on_first_platform = 0;
    size_t gpus = 0;
    for (size_t i = 0; i < m.count; i++) {
        numbers[i] = (int32_t)i;
        on_first_platform += m.devices[i].platform == 0;
        gpus += (m.devices[i].type & TYPE_GPU) != 0;
    }
    suspect_short_list(c, &m, on_first_platform, "the first platform has");
    suspect_short_list(c, &m, m.before_empty_platform, "come before a platform with no device");
    suspect_short_list(c, &m, gpus, "there are GPUs");
}

// ---- describe ----

static uint64_t *expect_column(ref_case *c, const char *name)
{
    return ref_expect(c, name, OCL_ULONG, SAVED_DEVICES);
}

static void expect_names(ref_case *c, const machine *m)
{
    uint64_t *lengths = expect_column(c, "name_length");
    uint64_t *sums = expect_column(c, "name_byte_sum");
    for (size_t i = 0; i < m->count; i++) {
        lengths[i] = strlen(m->devices[i].name);
        for (size_t k = 0; k < lengths[i]; k++)
            sums[i] += (unsigned char)m->devices[i].name[k];
    }
}

static void expect_kinds(ref_case *c, const machine *m)
{
    uint64_t *kinds = expect_column(c, "kind");
    for (size_t i = 0; i < m->count; i++) {
        const unsigned type = m->devices[i].type;
        kinds[i] = type & TYPE_CPU ? KIND_CPU : type & TYPE_GPU ? KIND_GPU : KIND_ACCELERATOR;
        if (type == TYPE_CUSTOM)
            kinds[i] = KIND_OTHER;
    }
    uint64_t *compared = ref_suspect(c, "kind", "type-is-a-bit-mask",
                                     "The device whose type also has the bit "
                                     "CL_DEVICE_TYPE_DEFAULT was reported as KIND_OTHER.");
    for (size_t i = 0; i < m->count; i++)
        if (m->devices[i].type & TYPE_DEFAULT)
            compared[i] = KIND_OTHER;

    for (uint64_t guess = KIND_CPU; guess <= KIND_ACCELERATOR; guess++) {
        uint64_t *guessed = ref_suspect(c, "kind", "kind-guessed",
                                        "A device that is not a CPU, a GPU or an accelerator was "
                                        "reported as one of them.");
        for (size_t i = 0; i < m->count; i++)
            if (m->devices[i].type == TYPE_CUSTOM)
                guessed[i] = guess;
    }
}

static void expect_limits(ref_case *c, const machine *m)
{
    uint64_t *units = expect_column(c, "compute_units");
    uint64_t *groups = expect_column(c, "max_group_size");
    uint64_t *items = ref_expect_2d(c, "max_item_sizes", OCL_ULONG, SAVED_DEVICES, 3);
    for (size_t i = 0; i < m->count; i++) {
        units[i] = m->devices[i].units;
        groups[i] = m->devices[i].group;
        memcpy(&items[3 * i], m->devices[i].items, sizeof m->devices[i].items);
    }
}

static void expect_memory(ref_case *c, const machine *m)
{
    uint64_t *global = expect_column(c, "global_memory_bytes");
    uint64_t *local = expect_column(c, "local_memory_bytes");
    uint64_t *dedicated = expect_column(c, "local_memory_is_dedicated");
    for (size_t i = 0; i < m->count; i++) {
        global[i] = m->devices[i].global_bytes;
        local[i] = m->devices[i].local_bytes;
        dedicated[i] = m->devices[i].dedicated;
    }
    uint64_t *cut = ref_suspect(c, "global_memory_bytes", "value-cut-short",
                                "global_memory_bytes holds only the low 32 bits of each size.");
    for (size_t i = 0; i < m->count; i++)
        cut[i] = (uint32_t)global[i];
}

static void make_describe(ref_case *c)
{
    machine m;
    make_machine(c, &m);
    expect_device_count(c, m.count);
    expect_names(c, &m);
    expect_kinds(c, &m);
    expect_limits(c, &m);
    expect_memory(c, &m);
}

// ---- broken ----

static const struct {
    unsigned parameter;
    const char *name;
} queries[SAVED_DEVICES] = {
    {0x1000, "CL_DEVICE_TYPE"},
    {0x1002, "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {0x1004, "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {0x1005, "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {0x101F, "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {0x1022, "CL_DEVICE_LOCAL_MEM_TYPE"},
    {0x1023, "CL_DEVICE_LOCAL_MEM_SIZE"},
    {0x102B, "CL_DEVICE_NAME"},
};

// Tries the numbers that people return for any failure.
static void suspect_other_codes(ref_case *c, const char *output, const char *query, int32_t code)
{
    static const int32_t others[] = {-1, 1, INVALID_VALUE};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        char message[MESSAGE_BYTES];
        snprintf(message, sizeof message,
                 "The query for %s failed with code %d, but describe_device returned %d.", query,
                 code, others[i]);
        suspect_int(c, output, others[i], "error-code-changed", message);
    }
}

// One device for each query, which fails on that device alone.
static void make_broken(ref_case *c)
{
    static const int32_t codes[] = {DEVICE_NOT_AVAILABLE, OUT_OF_RESOURCES, OUT_OF_HOST_MEMORY};
    machine m = {0};
    ref_simulate(c, "platform Made-up platform");
    expect_device_count(c, SAVED_DEVICES);

    const size_t first = draw(c, 0, SAVED_DEVICES - 1);
    for (size_t i = 0; i < SAVED_DEVICES; i++) {
        const size_t query = (first + i) % SAVED_DEVICES;
        const int32_t code = codes[i % 3];
        add_device(c, &m, 'g', 0);
        ref_simulate(c, "broken-query %u %d", queries[query].parameter, code);

        char output[32];
        char message[MESSAGE_BYTES];
        snprintf(output, sizeof output, "code_for_device_%zu", i);
        snprintf(message, sizeof message,
                 "The query for %s failed with code %d, but describe_device returned CL_SUCCESS.",
                 queries[query].name, code);
        expect_int(c, output, code);
        suspect_int(c, output, 0, "error-not-returned", message);
        suspect_other_codes(c, output, queries[query].name, code);
    }
}

// ---- pick ----

// The first device whose type, without the bits in `ignored`, is `wanted`. Else -1.
static int32_t first_of_type(const machine *m, unsigned wanted, unsigned ignored)
{
    for (size_t i = 0; i < m->count; i++)
        if ((m->devices[i].type & ~ignored) == wanted)
            return (int32_t)i;
    return -1;
}

static int32_t last_of_type(const machine *m, unsigned wanted)
{
    int32_t last = -1;
    for (size_t i = 0; i < m->count; i++)
        if (m->devices[i].type & wanted)
            last = (int32_t)i;
    return last;
}

static void expect_pick(ref_case *c, const machine *m, const char *output, unsigned wanted)
{
    const int32_t match = first_of_type(m, wanted, TYPE_DEFAULT);
    if (m->count == 0) {
        expect_int(c, output, -1);
    } else if (match < 0) {
        expect_int(c, output, 0);
        suspect_int(c, output, -1, "no-fallback",
                    "No device has the wanted type, and pick_device returned CL_DEVICE_NOT_FOUND "
                    "although there are others.");
    } else {
        expect_int(c, output, match);
        suspect_int(c, output, -1, "devices-missed",
                    "pick_device returned CL_DEVICE_NOT_FOUND although a device has the wanted "
                    "type.");
        const int32_t exact = first_of_type(m, wanted, 0);
        if (exact > match)
            suspect_int(c, output, exact, "type-is-a-bit-mask",
                        "pick_device passed over a device of the wanted type that also has the "
                        "bit CL_DEVICE_TYPE_DEFAULT.");
        const int32_t last = last_of_type(m, wanted);
        if (last > match)
            suspect_int(c, output, last, "not-the-first-match",
                        "pick_device picked the last device of the wanted type.");
    }
}

static void make_pick(ref_case *c)
{
    machine m;
    make_machine(c, &m);
    expect_pick(c, &m, "device_picked_for_gpu", TYPE_GPU);
    expect_pick(c, &m, "device_picked_for_cpu", TYPE_CPU);
    expect_pick(c, &m, "device_picked_for_accelerator", TYPE_ACCELERATOR);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {{"list", make_list},
                                         {"describe", make_describe},
                                         {"dimensions", make_describe},
                                         {"broken", make_broken},
                                         {"pick", make_pick}};
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}
