// Reads the kernels' signatures, as the driver lists them:
//
//     kernel NAME GROUP_X GROUP_Y GROUP_Z LOCAL_BYTES     or     unfit NAME PROBLEM
//     KIND NAME BYTES NUMBER TYPE                         for each parameter
#include <string.h>

#include "base/encoding.h"
#include "course/own_launch.h"

typedef LIST_OF(own_kernel) kernel_list;

static const char *const kinds[] = {
    [OWN_VALUE] = "value",    [OWN_INPUT] = "input",           [OWN_BUFFER] = "buffer",
    [OWN_LOCAL] = "local",    [OWN_READ_IMAGE] = "read-image", [OWN_WRITE_IMAGE] = "write-image",
    [OWN_SAMPLER] = "sampler"};

static size_t size_in(const char *word)
{
    uint64_t number = 0;
    return text_to_number(word, &number) && number <= UINT32_MAX ? (size_t)number : 0;
}

static const char *words_from(pool *p, text_list words, size_t first)
{
    return text_join(p, (text_list){words.items + first, words.count - first}, " ");
}

// "uint4" is made of uints.
static bool find_number(pool *p, const char *name, ocl_type *number)
{
    const char *stem = text_copy(p, name, strcspn(name, DIGITS));
    const char *rest = name + strlen(stem);
    for (ocl_type type = OCL_CHAR; !rest[strspn(rest, DIGITS)] && type <= OCL_DOUBLE; type++) {
        if (text_equal(stem, ocl_type_name(type))) {
            *number = type;
            return true;
        }
    }
    return false;
}

// The compiled kernel knows what a typedef is made of, but not whether that is signed.
static own_parameter parameter_of(pool *p, own_kind kind, text_list words)
{
    const char *type = words_from(p, words, 4);
    own_parameter a = {.kind = kind,
                       .name = words.items[1],
                       .type = text_copy(p, type, strcspn(type, "*")),
                       .bytes = size_in(words.items[2]),
                       .number = OCL_FLOAT,
                       .width = 1,
                       .stride = 1};
    if (kind > OWN_LOCAL)
        return a;
    const bool is_known =
        !text_equal(words.items[3], "struct") &&
        (find_number(p, a.type, &a.number) || find_number(p, words.items[3], &a.number));
    a.stride = a.bytes / ocl_type_size(a.number);
    a.width = a.stride == 4 && text_ends(a.type, "3") ? 3 : a.stride;
    a.is_struct = !is_known || a.stride == 0 || a.stride > 16 || text_starts(a.type, "half") ||
                  text_equal(a.type, "void");
    return a;
}

static void read_line(pool *p, text_list words, kernel_list *kernels)
{
    if (words.count >= 3 && text_equal(words.items[0], "unfit"))
        LIST_APPEND(p, *kernels,
                    ((own_kernel){.name = words.items[1], .problem = words_from(p, words, 2)}));
    if (words.count == 6 && text_equal(words.items[0], "kernel")) {
        own_kernel k = {.name = words.items[1], .local_bytes = size_in(words.items[5])};
        for (size_t i = 0; i < 3; i++)
            k.required_group[i] = size_in(words.items[2 + i]);
        LIST_APPEND(p, *kernels, k);
    }
    for (own_kind kind = 0; kernels->count > 0 && words.count >= 5 && kind < COUNT_OF(kinds);
         kind++) {
        own_kernel *last = &kernels->items[kernels->count - 1];
        if (text_equal(words.items[0], kinds[kind]))
            LIST_APPEND(p, last->parameters, parameter_of(p, kind, words));
    }
}

const own_kernel *own_kernel_find(pool *p, const char *listing, const own_request *q, fault *f)
{
    kernel_list kernels = {0};
    const text_list lines = text_lines(p, encoding_printable(p, listing, MIB));
    for (size_t i = 0; i < lines.count; i++)
        read_line(p, text_split(p, lines.items[i], " "), &kernels);
    text_list names = {0};
    LIST_EACH(const own_kernel, k, kernels) {
        text_list_add(p, &names, k->name);
        if (q->kernel ? !text_equal(q->kernel, k->name) : kernels.count > 1)
            continue;
        if (k->problem)
            fault_machine(f, "the simulator cannot run %s: %s", k->name, k->problem);
        return k->problem ? NULL : k;
    }
    if (names.count == 0)
        fault_input(f, "%s has no kernel. One starts with 'kernel void'", q->file);
    else if (q->kernel)
        fault_input(f, "%s has no kernel '%s'. Its kernels are: %s", q->file, q->kernel,
                    text_join(p, names, ", "));
    else
        fault_input(f, "%s has %zu kernels: %s. Choose one, as in:\n    %s --kernel %s", q->file,
                    names.count, text_join(p, names, ", "), q->command, names.items[0]);
    return NULL;
}
