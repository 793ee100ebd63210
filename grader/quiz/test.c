// A test on given kernels, from an INI file that lists their launches (docs/quizzes.md).
#include <string.h>

#include "quiz/scene.h"

enum { MOST_DRAWN = 64, FEWEST_CHOICES = 20 };

static const char *value_of(const ini_section *section, const char *key)
{
    LIST_EACH(const ini_entry, entry, section->entries)
        if (text_equal(entry->key, key))
            return entry->value;
    return "";
}

static unsigned read_sizes(pool *p, const char *text, size_t sizes[3])
{
    const text_list words = text_split(p, text, ", ");
    for (size_t i = 0; i < words.count; i++) {
        uint64_t size = 0;
        if (i == 3 || !text_to_number(words.items[i], &size) || size == 0 || size > MOST_ITEMS)
            return 0;
        sizes[i] = (size_t)size;
    }
    return (unsigned)words.count;
}

// "NAME=draw:8" becomes eight different small numbers.
static const char *with_numbers_drawn(pool *p, const char *value, uint64_t *random)
{
    const char *asked = text_after(value, "=draw:");
    uint64_t count = 0;
    if (!asked || !text_to_number(asked, &count) || count > MOST_DRAWN)
        return value;
    text_list numbers = {0};
    while (numbers.count < count)
        text_list_add_once(p, &numbers,
                           text_format(p, "%zu", 1 + quiz_draw(random, FEWEST_CHOICES + count)));
    return text_format(p, "%.*s=%s", (int)strcspn(value, "="), value, text_join(p, numbers, ","));
}

static bool add_part(pool *p, const machine *m, const char *folder, const ini_section *section,
                     uint64_t *random, quiz *q, fault *f)
{
    const text_list keys = text_split(p, "file global local options values ask", " ");
    LIST_EACH(const ini_entry, entry, section->entries)
        if (!text_list_has(keys, entry->key))
            return fault_input(f, "unknown key '%s'. The keys are: %s", entry->key,
                               text_join(p, keys, ", "));
    const char *path = value_of(section, "file");
    own_request request = {.file = path[0] == '/' ? path : path_join(p, folder, path),
                           .command = "values =",
                           .kernel = section->name,
                           .options = value_of(section, "options"),
                           .device = lab_default_device()};
    request.dimensions = read_sizes(p, value_of(section, "global"), request.global);
    if (request.dimensions == 0 ||
        read_sizes(p, value_of(section, "local"), request.local) != request.dimensions)
        return fault_input(f, "'global' and 'local' each need one to three sizes of at most %d",
                           MOST_ITEMS);
    const text_list values = text_split(p, value_of(section, "values"), " \t");
    for (size_t i = 0; i < values.count; i++) {
        if (!strchr(values.items[i], '='))
            return fault_input(f, "'%s' is not NAME=VALUE", values.items[i]);
        text_list_add(p, &request.values, with_numbers_drawn(p, values.items[i], random));
    }
    const text_list kinds = text_split(p, text_lower(p, value_of(section, "ask")), ", \t");
    if (kinds.count == 0 || !*path)
        return fault_input(f, "a kernel needs 'file' and 'ask'");
    const submission_file file = {LAB_KERNEL_FILE,
                                  file_read_text(p, request.file, SUBMISSION_FILE_LIMIT, f), NULL};
    submission files = {0};
    LIST_APPEND(p, files, file);
    own_launch made = {0};
    const evidence *e = file.text ? gather_own_launch(p, m, &request, &files, &made, f) : NULL;
    if (!e)
        return false;
    case_set set = {.machine = m, .lab = e->lab, .folder = m->scratch.folder};
    if (!e->kernel.refused)
        LIST_APPEND(p, set.cases, made.data);
    return quiz_on_launch(p, &set, &files, kinds, quiz_draw(random, SIZE_MAX), q, f);
}

bool quiz_from_file(pool *p, const machine *m, const char *path, uint64_t seed, quiz *q, fault *f)
{
    ini_file ini = {0};
    if (!ini_file_read(p, path, &ini, f))
        return false;
    q->title = "Test";
    LIST_EACH(const ini_section, section, ini.sections) {
        fault why = {0};
        if (text_equal(section->kind, "test") && *value_of(section, "title"))
            q->title = value_of(section, "title");
        else if (!text_equal(section->kind, "kernel") || !*section->name)
            fault_input(&why, "a section is [test], with a title, or [kernel NAME]");
        else
            add_part(p, m, path_parent(p, path), section, &seed, q, &why);
        if (why.kind == FAULT_MACHINE)
            return fault_machine(f, "%s", why.message);
        if (why.kind)
            return ini_fault(f, path, section->line, "%s", why.message);
    }
    return q->parts.count > 0 || fault_input(f, "%s has no [kernel NAME] section", path);
}
