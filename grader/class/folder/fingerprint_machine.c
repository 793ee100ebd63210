#include "class/folder/fingerprint_machine.h"

#include <string.h>

#define FACT_MARK "is " // drivers print things of their own too

static bool add_host_compiler(pool *p, const machine *w, const char *folder, text_list *tools)
{
    fault missing = {0};
    command ask = {.argv = words_of(p, MACHINE_CC, "--version", NULL), .folder = folder};
    const char *said = machine_must_run(p, w, &ask, MACHINE_CC, &missing);
    if (said)
        text_list_add(p, tools, said);
    return said != NULL;
}

static bool add_simulator(pool *p, const machine *w, text_list *tools)
{
    if (w->toolchain)
        text_list_add(p, tools, w->toolchain);
    return w->toolchain != NULL;
}

static bool add_driver(pool *p, const machine *w, const char *folder, text_list *tools)
{
    fault missing = {0};
    command ask = {.argv = words_of(p, machine_tool(p, w, "driver"), "identify", w->device, NULL),
                   .folder = folder,
                   .backend = ON_DEVICE};
    const char *said = machine_must_run(p, w, &ask, "the driver", &missing);
    text_list lines = text_lines(p, said ? said : "");
    for (size_t i = 0; i < lines.count; i++)
        if (text_starts(lines.items[i], FACT_MARK))
            text_list_add(p, tools, lines.items[i]);
    return said != NULL;
}

machine_facts fingerprint_machine(pool *p, const course *c, const lab *l, const char *device)
{
    fault missing = {0};
    const machine *w = machine_open(p, c, device, &missing);
    if (!w)
        return (machine_facts){0};
    // PoCL calls its device "basic-" and then the processor's name.
    size_t kind_length = w->is_pocl ? strcspn(w->device, "-") : strlen(w->device);
    machine_facts found = {words_of(p, w->platform, text_copy(p, w->device, kind_length), NULL),
                           w->is_pocl ? w->device : NULL};
    const char *folder = machine_new_folder(p, w, &missing);
    bool complete = folder && add_host_compiler(p, w, folder, &found.tools) &&
                    (!lab_has_kernels(l) || add_simulator(p, w, &found.tools)) &&
                    add_driver(p, w, folder, &found.tools);
    machine_close(w);
    return complete ? found : (machine_facts){0};
}
