#include "run/locate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { MOST_ADDRESSES = 2000 };

typedef LIST_OF(code_location *) place_list;

static void add_place(pool *p, place_list *places, code_location *where)
{
    places->items = pool_make_room(p, places->items, places->count, sizeof(void *));
    places->items[places->count++] = where;
}

static place_list all_places(pool *p, run_list runs)
{
    place_list places = {0};
    for (size_t n = 0; n < runs.count; n++) {
        run *r = &runs.items[n];
        for (size_t i = 0; i < r->findings.count; i++)
            add_place(p, &places, &r->findings.items[i].place);
        for (size_t i = 0; i < r->failed_calls.count; i++)
            add_place(p, &places, &r->failed_calls.items[i].place);
        for (size_t i = 0; i < r->launches.count; i++)
            add_place(p, &places, &r->launches.items[i].place);
        for (size_t i = 0; i < r->transfers.count; i++)
            add_place(p, &places, &r->transfers.items[i].place);
    }
    return places;
}

static const char *address_of(pool *p, const frame *f, const char *program)
{
    return text_equal(f->module, program) ? text_format(p, "0x%" PRIx64, f->offset) : NULL;
}

static text_list distinct_addresses(pool *p, place_list places, const char *program)
{
    text_list addresses = {0};
    for (size_t n = 0; n < places.count; n++) {
        for (size_t i = 0; i < places.items[n]->stack.count; i++) {
            const char *address = address_of(p, &places.items[n]->stack.items[i], program);
            if (address && addresses.count < MOST_ADDRESSES && !text_list_has(addresses, address))
                text_list_add(p, &addresses, address);
        }
    }
    return addresses;
}

// One line for each address, such as "host.c:12 (discriminator 1)".
static text_list ask_addr2line(pool *p, const machine *w, const char *program, text_list addresses)
{
    fault unused = {0};
    command ask = {.stage = "find-lines",
                   .argv = words_of(p, "addr2line", "--basenames", "-e", program, NULL),
                   .folder = machine_new_folder(p, w, &unused),
                   .readable = path_parent(p, program)};
    if (!ask.folder)
        return (text_list){0};
    for (size_t i = 0; i < addresses.count; i++)
        text_list_add(p, &ask.argv, addresses.items[i]);
    text_list lines = text_lines(p, machine_run(p, w, &ask).output);
    folder_remove(ask.folder);
    return lines;
}

static unsigned host_line(const char *address, text_list addresses, text_list lines)
{
    for (size_t i = 0; i < addresses.count; i++)
        if (text_equal(addresses.items[i], address) &&
            text_starts(lines.items[i], LAB_HOST_FILE ":"))
            return (unsigned)strtoul(text_after(lines.items[i], ":"), NULL, 10) & INT32_MAX;
    return 0;
}

void locate_runs(pool *p, const machine *w, const char *program, run_list runs)
{
    place_list places = all_places(p, runs);
    text_list addresses = distinct_addresses(p, places, program);
    if (addresses.count == 0)
        return;
    text_list lines = ask_addr2line(p, w, program, addresses);
    for (size_t n = 0; lines.count == addresses.count && n < places.count; n++) {
        code_location *where = places.items[n];
        for (size_t i = 0; i < where->stack.count && !where->file; i++) {
            const char *address = address_of(p, &where->stack.items[i], program);
            where->line = host_line(address, addresses, lines);
            where->file = where->line ? LAB_HOST_FILE : NULL;
        }
    }
}
