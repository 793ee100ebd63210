#include "run/case_set.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "course/catalogue.h"
#include "run/plans.h"

enum { REFERENCE_SECONDS = 30 };

const host_recipe sanitized_host = {"-fsanitize=address,undefined", "libprogram.a"};

text_list case_set_compiler(pool *p, const case_set *set)
{
    // 1 << 31 and memcpy(NULL, NULL, 0) are undefined on paper only, so they cost no points.
    // With DWARF 5, addr2line can give a line of a header as that line of host.c.
    return words_of(p, MACHINE_CC, "-std=gnu11", "-gdwarf-4", set->host.sanitizers,
                    "-fno-sanitize=shift-base,nonnull-attribute", "-fno-sanitize-recover=all",
                    "-fno-omit-frame-pointer", "-fdiagnostics-color=never", "-I", set->folder, "-I",
                    set->machine->scratch.tools, NULL);
}

static bool copy_course_files(pool *p, const case_set *set, const char *folder, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(p, set->lab->folder, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        const char *source = path_join(p, set->lab->folder, name);
        if (text_ends(name, ".h") && !text_list_has(set->lab->files, name))
            ok = file_publish(source, path_join(p, set->folder, name), f);
    }
    return ok && file_publish(path_join(p, set->lab->folder, "reference.c"),
                              path_join(p, folder, "reference.c"), f);
}

static bool must_compile(pool *p, const case_set *set, const char *folder, text_list argv, fault *f)
{
    job_command c = {
        .stage = "compile-lab", .argv = argv, .folder = folder, .readable = set->folder};
    const char *doing = text_format(p, "compiling the course's files in %s", set->lab->folder);
    if (command_must_run(p, set->machine, &c, doing, f))
        return true;
    const char *problem = control_problem(p, set->machine, set->lab, CONTROL_BUILD_HOST);
    if (problem)
        return fault_machine(f, "%s", problem);
    for (size_t i = 0; i < set->lab->files.count; i++) {
        const char *name = set->lab->files.items[i];
        if (f && strstr(f->message, text_format(p, " %s: No such file", name)))
            return fault_input(f,
                               "%s is in the 'files' of %s, so students may change it, and main.c, "
                               "reference.c and host.h cannot include it",
                               name, set->lab->name);
    }
    return false;
}

static text_list reference_compiler(pool *p, const case_set *set, const char *optimisation)
{
    const machine *m = set->machine;
    return words_of(p, MACHINE_CC, "-std=gnu11", optimisation, "-I", set->folder, "-I",
                    m->scratch.tools, "reference.c", scratch_tool(p, &m->scratch, "libreference.a"),
                    "-lm", "-o", "reference", NULL);
}

static bool compile_main(pool *p, case_set *set, const char *folder, fault *f)
{
    set->main_object = path_join(p, set->folder, "main.o");
    text_list main_part = case_set_compiler(p, set);
    text_list_add(p, &main_part, "-c");
    text_list_add(p, &main_part, "main.c");
    return file_publish(path_join(p, set->lab->folder, "main.c"), path_join(p, folder, "main.c"),
                        f) &&
           must_compile(p, set, folder, main_part, f) &&
           file_publish(path_join(p, folder, "main.o"), set->main_object, f);
}

static bool list_stand_ins(pool *p, case_set *set, const char *folder, fault *f)
{
    job_command list = {.stage = "list-stand-ins",
                        .argv = words_of(p, "./reference", "stand-ins", NULL),
                        .folder = folder};
    set->empty_kernels = command_must_run(p, set->machine, &list, "listing the stand-ins", f);
    const text_list lines = text_lines(p, set->empty_kernels ? set->empty_kernels : "");
    for (size_t i = 0; i < lines.count; i++) {
        const text_list words = text_split(p, lines.items[i], " (");
        if (words.count > 2 && text_equal(words.items[0], "kernel"))
            text_list_add(p, &set->stand_ins, words.items[2]);
    }
    return set->empty_kernels &&
           file_read(p, path_join(p, folder, "reference.c"), 16 * MIB, &set->reference, f);
}

// The linker keeps only what the list of stand-ins leads to, so main() and the recipes are left out.
const char *case_set_build_stand_ins(pool *p, const case_set *set, fault *f)
{
    const char *folder = scratch_new_folder(p, &set->machine->scratch, f);
    if (!folder)
        return NULL;
    text_list argv = reference_compiler(p, set, "-O0");
    text_list_add_all(p, &argv,
                      words_of(p, "-shared", "-fPIC", "-s", "-ffunction-sections",
                               "-fdata-sections", "-Wl,--gc-sections,--version-script=exports.map",
                               NULL));
    if (file_write(path_join(p, folder, "reference.c"), set->reference, f) &&
        file_write(path_join(p, folder, "exports.map"),
                   bytes_of("{ global: ref_stand_ins; local: *; };\n"), f) &&
        must_compile(p, set, folder, argv, f))
        return path_join(p, folder, "reference");
    folder_remove(folder);
    return NULL;
}

// A hash, so that one case's inputs tell nothing of another's. A student learns the seed from their
// feedback, but not a hidden case's secret.
static uint64_t case_seed(pool *p, const case_set *set, const case_data *data)
{
    const lab_case *spec = data->spec;
    return digest_number(bytes_of(text_format(
        p, "%" PRIu64 " %s %d %s %s%s", set->seed, set->lab->name, data->suite->is_kernel,
        data->suite->name, spec->name, spec->secret ? spec->secret : "")));
}

static text_list reference_call(pool *p, const case_set *set, const case_data *data,
                                const char *into)
{
    text_list argv = words_of(p, "./reference", "make", data->suite->recipe,
                              text_format(p, "%" PRIu64, case_seed(p, set, data)), into, NULL);
    text_list_add_all(p, &argv, data->spec->parameters);
    if (data->spec->device)
        text_list_format(p, &argv, "max_group=%zu", data->spec->device->kernel_group);
    if (set->has_small_numbers)
        text_list_add(p, &argv, "small_numbers=1");
    return argv;
}

static job_command reference_job(const case_set *set, text_list argv, const char *folder)
{
    return (job_command){.stage = "make-cases",
                         .argv = argv,
                         .folder = folder,
                         .cpu_seconds = REFERENCE_SECONDS * set->lab->budget};
}

static const char *case_folder(pool *p, size_t index)
{
    return text_format(p, "case-%zu", index);
}

// Starting the sandbox costs more than most cases do, so one script makes them all. If it fails, they
// are made again one at a time, to name the culprit.
static bool make_all_cases(pool *p, const case_set *set, const char *folder)
{
    text_list lines = words_of(p, "set -e", NULL);
    for (size_t n = 0; n < set->cases.count; n++) {
        text_list argv = reference_call(p, set, &set->cases.items[n], case_folder(p, n));
        for (size_t i = 0; i < argv.count; i++)
            argv.items[i] = text_shell_word(p, argv.items[i]);
        text_list_add(p, &lines, text_join(p, argv, " "));
    }
    fault f = {0};
    job_command make = reference_job(set, words_of(p, "sh", "cases.sh", NULL), folder);
    if (file_write(path_join(p, folder, "cases.sh"), bytes_of(text_join(p, lines, "\n")), &f) &&
        command_must_run(p, set->machine, &make, "making the cases", &f))
        return true;
    for (size_t n = 0; n < set->cases.count; n++)
        folder_remove(path_join(p, folder, case_folder(p, n)));
    return false;
}

static bool has_input(const case_data *data, const char *name)
{
    LIST_EACH(const case_input, input, data->inputs)
        if (text_equal(input->name, name))
            return true;
    return false;
}

// `ready` is the folder that holds the case already, or NULL.
static bool generate_case(pool *p, const case_set *set, const char *folder, const char *ready,
                          case_data *data, fault *f)
{
    job_command make = reference_job(set, reference_call(p, set, data, "case"), folder);
    const char *doing =
        data->spec->line == 0
            ? "with the parameters of --case, the lab's reference"
            : text_format(p, "%s:%u: the reference",
                          data->spec->secret ? "hidden.ini" : set->lab->manifest, data->spec->line);
    const char *made = path_join(p, folder, ready ? ready : "case");
    bool ok = (ready || command_must_run(p, set->machine, &make, doing, f)) &&
              case_data_read(p, made, data, f);
    folder_remove(made);
    if (ok && data->answers.count == 0)
        return fault_input(f, "%s expects no output of this case", doing);
    if (ok && data->suite->is_kernel && data->launch.dimensions == 0)
        return fault_input(f, "%s does not call ref_launch for this case", doing);
    for (size_t i = 0; ok && i < data->suite->read_inputs.count; i++)
        if (!has_input(data, data->suite->read_inputs.items[i]))
            return fault_input(f,
                               "%s gives this case no input '%s', which its task's 'reads' names",
                               doing, data->suite->read_inputs.items[i]);
    return ok;
}

static int smaller_first(const void *a, const void *b)
{
    const case_data *x = a;
    const case_data *y = b;
    if (!x->spec->secret != !y->spec->secret)
        return x->spec->secret ? 1 : -1;
    if (x->size != y->size)
        return x->size < y->size ? -1 : 1;
    return (x->spec->line > y->spec->line) - (x->spec->line < y->spec->line);
}

static bool choose_cases(pool *p, case_set *set, fault *f)
{
    text_list names = {0};
    LIST_EACH(const lab_suite, suite, set->lab->suites) {
        for (size_t i = 0; i < suite->cases.count; i++) {
            case_data data = {.suite = suite, .spec = &suite->cases.items[i]};
            text_list_add_once(p, &names, data.spec->name);
            if (!set->only_case || text_equal(set->only_case, data.spec->name))
                LIST_APPEND(p, set->cases, data);
        }
    }
    return set->cases.count > 0 ||
           fault_input(f, "%s has no case '%s'. Its cases are: %s", set->lab->name, set->only_case,
                       text_join(p, names, ", "));
}

bool case_set_needs_doubles(const case_set *set)
{
    LIST_EACH(const case_data, data, set->cases) {
        for (size_t i = 0; i < data->inputs.count; i++)
            if (data->suite->launches && data->inputs.items[i].values.type == OCL_DOUBLE)
                return true;
        for (size_t i = 0; i < data->answers.count; i++)
            if (data->suite->is_kernel && data->answers.items[i].values.type == OCL_DOUBLE)
                return true;
    }
    return set->lab->needs_doubles;
}

const case_set *case_set_make(pool *p, case_set wanted, fault *f)
{
    const machine *m = wanted.machine;
    case_set *set = pool_alloc(p, sizeof *set);
    *set = wanted;
    set->only_case = wanted.only_case ? text_lower(p, wanted.only_case) : NULL;
    set->folder = scratch_new_public_folder(p, &m->scratch, f);
    if (set->folder && lab_is_project(set->lab))
        return !set->only_case || fault_input(f, "an open project has no cases") ? set : NULL;
    const char *folder = set->folder ? scratch_new_folder(p, &m->scratch, f) : NULL;
    if (!folder)
        return NULL;
    const bool has_host = lab_has_host(set->lab);
    // Optimising takes longer than a light lab's cases do.
    const char *optimisation = set->lab->budget > 1 ? "-O1" : "-O0";
    bool ok = choose_cases(p, set, f) && copy_course_files(p, set, folder, f) &&
              (!has_host || compile_main(p, set, folder, f)) &&
              must_compile(p, set, folder, reference_compiler(p, set, optimisation), f) &&
              (!has_host || list_stand_ins(p, set, folder, f));
    bool all_made = ok && make_all_cases(p, set, folder);
    for (size_t i = 0; ok && i < set->cases.count; i++)
        ok = generate_case(p, set, folder, all_made ? case_folder(p, i) : NULL,
                           &set->cases.items[i], f);
    folder_remove(folder);
    LIST_SORT(set->cases, smaller_first);
    return ok ? set : NULL;
}

static bool is_defined(const case_set *set, const char *id, unsigned line, fault *f)
{
    return catalogue_find(id) || lab_find_diagnosis(set->lab, id) ||
           ini_fault(f, set->lab->manifest, line,
                     "this uses the diagnosis '%s', and there is no [diagnosis %s]", id, id);
}

bool case_set_check_diagnoses(const case_set *set, fault *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < set->lab->checks.count; i++) {
        const lab_check *check = &set->lab->checks.items[i];
        ok = !check->diagnosis || is_defined(set, check->diagnosis, check->line, f);
    }
    LIST_EACH(const case_data, data, set->cases)
        for (size_t a = 0; a < data->answers.count; a++)
            for (size_t i = 0; ok && i < data->answers.items[a].suspects.count; i++)
                ok = is_defined(set, data->answers.items[a].suspects.items[i].diagnosis,
                                data->spec->line, f);
    return ok;
}

const case_set *case_set_prepare(pool *p, const machine *m, const lab *l, uint64_t seed,
                                 const char *only_case, fault *f)
{
    const char *cache = getenv("CLKIT_KERNEL_CACHE");
    const case_set wanted = {.machine = m,
                             .lab = l,
                             .seed = seed,
                             .only_case = only_case,
                             .kernel_cache = cache && cache[0] ? cache : NULL,
                             .host = sanitized_host};
    const case_set *set = case_set_make(p, wanted, f);
    return set && case_set_check_diagnoses(set, f) ? set : NULL;
}

const case_data *case_set_make_timed_case(pool *p, const case_set *set, const lab_suite *suite,
                                          fault *f)
{
    const char *folder = scratch_new_folder(p, &set->machine->scratch, f);
    if (!folder)
        return NULL;
    case_data *data = pool_alloc(p, sizeof *data);
    *data = (case_data){.suite = suite, .spec = suite->timed};
    bool ok = copy_course_files(p, set, folder, f) &&
              must_compile(p, set, folder, reference_compiler(p, set, "-O2"), f) &&
              generate_case(p, set, folder, NULL, data, f);
    folder_remove(folder);
    return ok ? data : NULL;
}
