// Programs and their kernels.
#include <stdlib.h>
#include <string.h>

#include "simulator/load/translate.h"

enum { MOST_PARAMETERS = 1024 };

typedef struct {
    size_t module_number;
    uint32_t function;
    const sim_kernel *kernel; // once it is translated
} entry;

struct sim_program {
    loader loader;
    LIST_OF(module *) modules;
    text_list names;
    LIST_OF(entry) entries; // one for each name
};

static bool read_modules(sim_program *program, const bytes *modules, size_t count)
{
    pool *p = program->loader.pool;
    if (setjmp(program->loader.exit) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        module *m = module_read(&program->loader, modules[i]);
        LIST_APPEND(p, program->modules, m);
        for (size_t k = 0; k < m->entry_points.count; k++) {
            const statement s = m->entry_points.items[k];
            const char *name = module_string(m, s, 3);
            if (text_list_has(program->names, name))
                loader_refuse(m->loader, FAULT_INPUT, "the kernel %.200s is defined twice", name);
            text_list_add(p, &program->names, name);
            LIST_APPEND(p, program->entries, ((entry){.module_number = i, .function = s[2]}));
        }
    }
    return true;
}

sim_program *sim_load(const bytes *modules, size_t count, fault *f)
{
    pool *p = pool_new();
    sim_program *program = pool_alloc(p, sizeof *program);
    program->loader.pool = p;
    program->loader.fault = f;
    bool is_sound = read_modules(program, modules, count);
    // What the source has wrong fails the build. What the simulator lacks fails only its kernel.
    for (size_t i = 0; is_sound && i < program->names.count; i++) {
        fault own = {0};
        if (!sim_find_kernel(program, program->names.items[i], &own) && own.kind == FAULT_INPUT)
            is_sound = fault_input(f, "%s", own.message);
    }
    if (is_sound)
        return program;
    pool_free(p);
    return NULL;
}

void sim_unload(sim_program *program)
{
    if (program)
        pool_free(program->loader.pool);
}

text_list sim_kernel_names(const sim_program *program)
{
    return program->names;
}

// The translator keeps each parameter's type in a string, as "kernel_arg_type.NAME.float*,uint,".
static const char *noted_for(const translation *t, const char *what, const char *kernel,
                             size_t index)
{
    const char *prefix = text_format(t->scratch, "%s.%s.", what, kernel);
    for (size_t i = 0; i < t->m->strings.count; i++) {
        if (!text_starts(t->m->strings.items[i], prefix))
            continue;
        const char *text = t->m->strings.items[i] + strlen(prefix);
        for (; index > 0 && strchr(text, ','); index--)
            text = strchr(text, ',') + 1;
        return text_copy(t->pool, text, strcspn(text, ","));
    }
    return "";
}

static const value *value_parameter(translation *t, const type *of, sim_parameter *described,
                                    uint32_t index)
{
    if (!type_fits_registers(of))
        module_is_faulty(t->m, "a kernel with a parameter of no known kind");
    described->kind = of->kind == TYPE_SAMPLER ? PARAMETER_SAMPLER : PARAMETER_VALUE;
    described->size = of->size;
    value *v = new_value(t, of);
    const uint8_t size = (uint8_t)type_scalar(of)->size;
    for (size_t i = 0; i < v->count; i++)
        v->parts[i] = new_input(
            t, (input){.kind = INPUT_ARGUMENT, .bytes = size, .index = index, .value = i * size});
    return v;
}

// A translator guesses what a pointer points to from its uses. For a number, the source says.
static void heed_declared_type(layout *l, const char *declared)
{
    static const struct {
        const char *name;
        size_t size;
    } numbers[] = {{"char", 1}, {"short", 2}, {"int", 4}, {"long", 8}, {"float", 4}, {"double", 8}};
    declared += declared[0] == 'u';
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!text_starts(declared, numbers[i].name))
            continue;
        char *rest = NULL;
        const size_t count = strtoul(declared + strlen(numbers[i].name), &rest, 10);
        if (text_equal(rest, "*") && count <= MOST_PARTS)
            *l = (layout){l->name, numbers[i].size * (count == 0 ? 1 : count + (count == 3)),
                          .number = numbers[i].name,
                          .plain_bytes = numbers[i].size * (count == 0 ? 1 : count)};
    }
}

// Every parameter has an object, used or not, so that its number gives the object's.
static const value *add_parameter(translation *t, sim_kernel *kernel, statement s)
{
    const definition *d = module_find(t->m, s[2]);
    const type *of = type_by_id(t->m, s[1]);
    const size_t index = kernel->parameters.count;
    sim_parameter described = {.name = d->name ? d->name : "",
                               .type = noted_for(t, "kernel_arg_type", kernel->name, index),
                               .qualifiers =
                                   noted_for(t, "kernel_arg_type_qual", kernel->name, index)};
    const type *content = of->kind == TYPE_POINTER ? type_pointed_to(t->m, of) : of;
    variable object = {.layout = type_layout(t->pool, content, described.name)};
    const value *v = NULL;
    if (of->kind == TYPE_IMAGE) {
        described.kind = of->is_write_only ? PARAMETER_WRITE_IMAGE : PARAMETER_READ_IMAGE;
        described.space = object.space = SPACE_GLOBAL;
        object.layout.number = "char";
    } else if (of->kind == TYPE_POINTER) {
        described.kind = of->space == SPACE_PRIVATE ? PARAMETER_VALUE : PARAMETER_POINTER;
        described.space = object.space = of->space;
        heed_declared_type(&object.layout, described.type);
        object.layout.holds_bool = module_type_holds_bool(t->m, t->scratch, described.type);
        described.size = object.layout.extents.count > 0 || of->space == SPACE_PRIVATE
                             ? content->size
                             : object.layout.element_bytes;
        object.size = of->space == SPACE_PRIVATE ? content->size : 0;
    } else {
        v = value_parameter(t, of, &described, (uint32_t)index);
    }
    if (!object.layout.is_struct && object.layout.extents.count == 0)
        described.number = object.layout.number;
    object.layout.is_scalar &= object.space == SPACE_PRIVATE;
    LIST_APPEND(t->pool, t->code->variables, object);
    LIST_APPEND(t->pool, kernel->parameters, described);
    if (v)
        return v;
    value *pointer = new_value(t, of);
    pointer->parts[0] = new_input(
        t, (input){.kind = INPUT_POINTER, .bytes = sizeof(uint64_t), .index = (uint32_t)index});
    return pointer;
}

static void describe_needs(const translation *t, sim_kernel *kernel, uint32_t function)
{
    for (size_t i = 0; i < t->m->modes.count; i++) {
        const statement s = t->m->modes.items[i];
        if (length_of(s) == 6 && s[1] == function && s[2] == SpvExecutionModeLocalSize)
            for (size_t axis = 0; axis < 3; axis++)
                kernel->required_group[axis] = s[3 + axis];
    }
    for (size_t i = 0; i < t->code->variables.count; i++) {
        const variable *v = &t->code->variables.items[i];
        size_t *total = v->space == SPACE_LOCAL      ? &kernel->local_bytes
                        : v->space == SPACE_CONSTANT ? &kernel->constant_bytes
                                                     : &kernel->private_bytes;
        *total += v->size;
    }
}

static void make_kernel(translation *t, sim_kernel *kernel, uint32_t function)
{
    const variable nothing = {.layout = {.name = "memory", .element_bytes = 1, .number = "char"},
                              .space = SPACE_GLOBAL};
    LIST_APPEND(t->pool, t->code->variables, nothing);
    new_input(t, (input){.kind = INPUT_CONSTANT, .bytes = sizeof(uint64_t)});
    t->facts.items[ZERO].is_constant = true;
    LIST_APPEND(t->pool, t->code->scopes, (source_scope){.function = kernel->name});

    const value **arguments = pool_alloc(t->scratch, MOST_PARAMETERS * sizeof(value *));
    size_t count = 0;
    for (statement s = module_find(t->m, function)->statement;
         opcode_of(s) != SpvOpLabel && count < MOST_PARAMETERS; s = module_next(t->m, s))
        if (opcode_of(s) == SpvOpFunctionParameter)
            arguments[count++] = add_parameter(t, kernel, s);
    translate_kernel(t, function, arguments, count);
    code_tidy(t->pool, t->scratch, t->code);
    code_find_written(t->scratch, t->code, count);
    describe_needs(t, kernel, function);
}

static bool translate_entry(translation *t, sim_program *program, size_t index)
{
    if (setjmp(program->loader.exit) != 0)
        return false;
    sim_kernel *kernel = pool_alloc(t->pool, sizeof *kernel);
    *kernel = (sim_kernel){.name = program->names.items[index], .code = t->code};
    make_kernel(t, kernel, program->entries.items[index].function);
    program->entries.items[index].kernel = kernel;
    return true;
}

static translation *new_translation(sim_program *program, size_t module_number, pool *scratch)
{
    translation *t = pool_alloc(scratch, sizeof *t);
    t->loader = &program->loader;
    t->pool = program->loader.pool;
    t->scratch = scratch;
    t->code = pool_alloc(t->pool, sizeof(code));
    t->unit_count = program->modules.count;
    t->units = pool_alloc(scratch, t->unit_count * sizeof(unit));
    for (size_t i = 0; i < t->unit_count; i++) {
        module *m = program->modules.items[i];
        t->units[i] = (unit){m, pool_alloc(scratch, m->id_count * sizeof(value *)),
                             pool_alloc(scratch, m->id_count * sizeof(uint32_t)),
                             pool_alloc(scratch, m->id_count * sizeof(uint16_t)),
                             pool_alloc(scratch, m->id_count * sizeof(value *))};
    }
    t->unit = &t->units[module_number];
    t->m = t->unit->module;
    return t;
}

const sim_kernel *sim_find_kernel(sim_program *program, const char *name, fault *f)
{
    for (size_t i = 0; i < program->names.count; i++) {
        const entry *e = &program->entries.items[i];
        if (!text_equal(program->names.items[i], name))
            continue;
        if (!e->kernel) {
            pool *scratch = pool_new();
            program->loader.fault = f;
            translate_entry(new_translation(program, e->module_number, scratch), program, i);
            pool_free(scratch);
        }
        return e->kernel;
    }
    fault_input(f, "it has no kernel named %.200s", name);
    return NULL;
}
