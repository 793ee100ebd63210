// Finds a lab's stand-ins, and describes each as the kernel that it replaces.
#include "stand_in.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

bool stand_in_replaces(const char *name)
{
    LOCAL_POOL(p);
    const char *names = getenv("CLKIT_STAND_INS");
    return names && text_list_has(text_split(p, names, " "), name);
}

static const ref_stand_in *find_stand_in(const char *name, fault *f)
{
    static const ref_stand_in *all;
    if (!all) {
        const char *path = getenv("CLKIT_STAND_IN_LIBRARY");
        void *library = path ? dlopen(path, RTLD_NOW) : NULL;
        all = library ? dlsym(library, "ref_stand_ins") : NULL;
    }
    for (const ref_stand_in *s = all; s && s->kernel; s++)
        if (text_equal(s->kernel, name))
            return s;
    fault_machine(f, "its stand-in cannot be loaded");
    return NULL;
}

// As "uint" or "float4". Returns its size, or 0 if it is neither a number nor a vector.
static size_t read_number_type(const char *word, ocl_type *number)
{
    for (*number = OCL_CHAR; *number <= OCL_DOUBLE; (*number)++) {
        const char *name = ocl_type_name(*number);
        uint64_t lanes = 1;
        if (text_equal(word, name) ||
            (text_starts(word, name) && text_to_number(word + strlen(name), &lanes)))
            return ocl_type_size(*number) * (lanes == 3 ? 4 : lanes);
    }
    return 0;
}

// As "global const float *in": qualifiers, a type and a name.
static bool read_parameter(pool *p, const char *text, sim_parameter *taken, ocl_type *number)
{
    const text_list words = text_split(p, text, " *");
    if (words.count < 2)
        return false;
    const char *type = words.items[words.count - 2];
    *taken = (sim_parameter){.kind = PARAMETER_VALUE,
                             .name = words.items[words.count - 1],
                             .type = type,
                             .qualifiers = text_list_has(words, "const") ? "const" : ""};
    if (text_equal(type, "sampler_t")) {
        taken->kind = PARAMETER_SAMPLER;
        return true;
    }
    if (text_equal(type, "image2d_t")) {
        taken->kind =
            text_list_has(words, "write_only") ? PARAMETER_WRITE_IMAGE : PARAMETER_READ_IMAGE;
        taken->space = SPACE_GLOBAL;
        return true;
    }
    if (strchr(text, '*')) {
        taken->kind = PARAMETER_POINTER;
        taken->type = text_format(p, "%s*", type);
        taken->space = text_list_has(words, "local")      ? SPACE_LOCAL
                       : text_list_has(words, "constant") ? SPACE_CONSTANT
                                                          : SPACE_GLOBAL;
    }
    taken->size = read_number_type(type, number);
    return taken->size > 0;
}

const sim_kernel *stand_in_new(const program *owner, const char *name, fault *f)
{
    pool *p = owner->pool;
    const ref_stand_in *code = find_stand_in(name, f);
    if (!code)
        return NULL;
    const text_list declared = text_split(p, code->parameters, ",");
    ocl_type *numbers = pool_alloc(p, declared.count * sizeof *numbers);
    stand_in_kernel *self = pool_alloc(p, sizeof *self);
    *self = (stand_in_kernel){{.name = code->kernel, .native = stand_in_run}, code, numbers, owner};
    for (size_t i = 0; i < declared.count; i++) {
        sim_parameter taken;
        if (!read_parameter(p, declared.items[i], &taken, &numbers[i])) {
            fault_machine(f, "its stand-in has the parameter `%s`, whose type is not known",
                          text_trim(p, declared.items[i]));
            return NULL;
        }
        LIST_APPEND(p, self->kernel.parameters, taken);
    }
    return &self->kernel;
}

// The number that follows `keyword` and the name, among these words.
static bool find_definition(text_list words, const char *keyword, const char *name, size_t *value)
{
    for (size_t i = 0; i + 2 < words.count; i++) {
        if (text_equal(words.items[i], keyword) && text_equal(words.items[i + 1], name)) {
            *value = strtoul(words.items[i + 2], NULL, 0);
            return true;
        }
    }
    return false;
}

// A host may also put a definition in front of the source, where it comes before the default.
size_t stand_in_macro(const stand_in_kernel *self, const char *name, size_t fallback)
{
    LOCAL_POOL(p);
    const program *owner = self->owner;
    const char *options = owner->options;
    const char *source = "";
    LIST_EACH(const compiled_module, m, owner->modules) {
        options = text_format(p, "%s %s", options, m->options ? m->options : "");
        source = text_format(p, "%s\n%s", source, m->source.data);
    }
    size_t value = fallback;
    if (!find_definition(text_split(p, text_replace(p, options, "-D", " -D "), " \t\r\n=\"()"),
                         "-D", name, &value))
        find_definition(text_split(p, source, " \t\r\n#()"), "define", name, &value);
    return value;
}
