// Makes the five parts of a fingerprint, and compares them.
#include "class/folder/fingerprint.h"

#include <inttypes.h>
#include <string.h>

#include "base/digest.h"
#include "run/machine.h"

// ---- What this machine would grade with, asked inside the sandbox as a job would meet it ----

typedef struct {
    text_list tools;       // compilers, simulator, driver and device; empty if one is not found
    const char *processor; // PoCL's name for it, or NULL on another driver
} machine_facts;

#define FACT_MARK "is " // drivers print things of their own too

// False if one of them is missing.
static bool add_tools(pool *p, const machine *w, const lab *l, text_list *tools)
{
    job_command ask = {.argv = words_of(p, MACHINE_CC, "--version", NULL),
                       .folder = scratch_new_folder(p, &w->scratch, NULL)};
    const char *compiler = ask.folder ? command_must_run(p, w, &ask, MACHINE_CC, NULL) : NULL;
    if (!compiler || (lab_has_kernels(l) && !w->toolchain))
        return false;
    text_list_add(p, tools, compiler);
    if (lab_has_kernels(l))
        text_list_add(p, tools, w->toolchain);
    ask.argv =
        words_of(p, scratch_tool(p, &w->scratch, "driver"), "identify", w->device.name, NULL);
    ask.backend = ON_DEVICE;
    const char *said = command_must_run(p, w, &ask, "the driver", NULL);
    text_list lines = text_lines(p, said ? said : "");
    for (size_t i = 0; i < lines.count; i++)
        if (text_starts(lines.items[i], FACT_MARK))
            text_list_add(p, tools, lines.items[i]);
    return said != NULL;
}

// It cannot fail: a missing tool is reported when there is work to grade.
static machine_facts ask_machine(pool *p, const course *c, const lab *l, const char *device)
{
    const machine *w = machine_open(p, c, device, NULL);
    if (!w)
        return (machine_facts){0};
    // PoCL calls its device "basic-" and then the processor's name.
    size_t kind_length =
        w->device.quirks.names_processor ? strcspn(w->device.name, "-") : strlen(w->device.name);
    machine_facts found = {
        words_of(p, w->device.platform, text_copy(p, w->device.name, kind_length), NULL),
        w->device.quirks.names_processor ? w->device.name : NULL};
    bool complete = add_tools(p, w, l, &found.tools);
    machine_close(w);
    return complete ? found : (machine_facts){0};
}

// ---- Making fingerprints ----

typedef enum { PART_FILES, PART_LAB, PART_GRADER, PART_TOOLS, PART_PROCESSOR, PARTS } digest_part;

// 128 bits, since a student chooses what the first part digests.
enum { PART_DIGITS = 32 };

#define NO_TOOLS "none"
#define ANY_PROCESSOR "any"

static const char *part_of(pool *p, text_list facts)
{
    return text_copy(p, digest_hex(p, bytes_of(text_join(p, facts, "\n"))), PART_DIGITS);
}

static bool add_file(pool *p, text_list *facts, const char *path, fault *f)
{
    LOCAL_POOL(scratch);
    bytes contents = {0};
    bool ok = file_read(scratch, path, 256 * MIB, &contents, f);
    if (ok)
        text_list_format(p, facts, "%s %s", path_base(path), digest_hex(p, contents));
    return ok;
}

// Not the handout, nor the starters, which the instructor may be editing.
static bool is_part_of_grading(const lab *l, const char *name)
{
    return name[0] != '.' && !text_list_has(l->files, name) &&
           (text_ends(name, ".c") || text_ends(name, ".h") || text_equal(name, "lab.ini"));
}

bool fingerprint_lab_sources(pool *p, const lab *l, text_list *paths, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(p, l->folder, &names, f);
    for (size_t i = 0; ok && i < names.count; i++)
        if (is_part_of_grading(l, names.items[i]))
            text_list_add(p, paths, path_join(p, l->folder, names.items[i]));
    return ok;
}

const char *fingerprint_of_lab(pool *p, const lab *l, fault *f)
{
    text_list facts = words_of(p, l->name, NULL);
    text_list sources = {0};
    bool ok = fingerprint_lab_sources(p, l, &sources, f);
    for (size_t i = 0; ok && i < sources.count; i++)
        ok = add_file(p, &facts, sources.items[i], f);
    for (size_t s = 0; s < l->suites.count; s++)
        for (size_t i = 0; i < l->suites.items[s].cases.count; i++)
            if (l->suites.items[s].cases.items[i].secret)
                text_list_add(p, &facts, l->suites.items[s].cases.items[i].secret);
    return ok ? part_of(p, facts) : NULL;
}

static const char *grader_part(pool *p, const course *c, uint64_t seed, const char *device,
                               fault *f)
{
    text_list facts = words_of(p, text_format(p, "%" PRIu64, seed), device, NULL);
    text_list probes = {0};
    bool ok = add_file(p, &facts, "/proc/self/exe", f) && folder_list(p, c->probes, &probes, f);
    for (size_t i = 0; ok && i < probes.count; i++) {
        const char *path = path_join(p, c->probes, probes.items[i]);
        ok = path_is_folder(path) || add_file(p, &facts, path, f);
    }
    return ok ? part_of(p, facts) : NULL;
}

const char *fingerprint_of_setting(pool *p, const course *c, const lab *l, uint64_t seed,
                                   const char *device, fault *f)
{
    const char *lab_part = fingerprint_of_lab(p, l, f);
    const char *grader = lab_part ? grader_part(p, c, seed, device, f) : NULL;
    if (!grader)
        return NULL;
    machine_facts found = ask_machine(p, c, l, device);
    return text_format(p, "%s-%s-%s-%s", lab_part, grader,
                       found.tools.count > 0 ? part_of(p, found.tools) : NO_TOOLS,
                       found.processor ? part_of(p, words_of(p, found.processor, NULL))
                                       : ANY_PROCESSOR);
}

const char *fingerprint_on_any_processor(pool *p, const char *setting)
{
    if (!setting)
        return NULL;
    return text_format(p, "%.*s-" ANY_PROCESSOR, (int)(strrchr(setting, '-') - setting), setting);
}

static const char *files_part(pool *p, const submission *files)
{
    text_list facts = {0};
    LIST_EACH(const submission_file, file, *files) {
        const char *digest = digest_hex(p, bytes_of(file->text ? file->text : file->problem));
        text_list_format(p, &facts, "%s %s %s", digest, file->text ? "text" : "problem",
                         digest_hex(p, bytes_of(file->name)));
    }
    text_list_sort(facts);
    return part_of(p, facts);
}

const char *fingerprint_of_work(pool *p, const char *setting, const submission *files)
{
    return text_format(p, "%s-%s", files_part(p, files), setting);
}

// ---- Comparing fingerprints ----

// Empty if the text has no such part.
static bytes find_part(const char *fingerprint, digest_part wanted)
{
    const char *start = fingerprint;
    for (digest_part i = PART_FILES; start && i < wanted; i++)
        start = text_after(start, "-");
    return start ? (bytes){start, strcspn(start, "-")} : (bytes){"", 0};
}

static bool same_bytes(bytes a, bytes b)
{
    return a.size > 0 && bytes_equal(a, b);
}

static bool part_is(const char *fingerprint, digest_part which, const char *text)
{
    return same_bytes(find_part(fingerprint, which), bytes_of(text));
}

static bool agree_in(const char *a, const char *b, digest_part which)
{
    return same_bytes(find_part(a, which), find_part(b, which));
}

bool fingerprint_holds_elsewhere(const char *stored, const char *wanted)
{
    return agree_in(stored, wanted, PART_FILES) && agree_in(stored, wanted, PART_LAB) &&
           agree_in(stored, wanted, PART_GRADER);
}

bool fingerprint_holds(const char *stored, const char *wanted)
{
    bool same_processor = agree_in(stored, wanted, PART_PROCESSOR) ||
                          part_is(stored, PART_PROCESSOR, ANY_PROCESSOR) ||
                          part_is(wanted, PART_PROCESSOR, ANY_PROCESSOR);
    bool same_machine = agree_in(stored, wanted, PART_TOOLS) && same_processor;
    return fingerprint_holds_elsewhere(stored, wanted) &&
           (same_machine || part_is(wanted, PART_TOOLS, NO_TOOLS));
}

bool fingerprint_has_parts(const char *stored)
{
    return find_part(stored, PARTS - 1).size > 0;
}

bool fingerprint_is_of_files(const char *stored, const submission *files)
{
    LOCAL_POOL(p);
    return part_is(stored, PART_FILES, files_part(p, files));
}

bool fingerprint_is_of_lab(const char *stored, const char *lab_part)
{
    return part_is(stored, PART_LAB, lab_part);
}
