// Turns a report of AddressSanitizer or UBSan into one finding in plain words.
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/event.h"
#include "run/run.h"

enum { MOST_FRAMES = 48 };

// In the order of matching. `what` follows "The program reads 4 bytes" where there was an access.
static const struct {
    const char *report;
    const char *id;
    bool is_access;
    const char *what;
} address_errors[] = {
    {"heap-buffer-overflow", ID_HOST_OUT_OF_RANGE, true, "outside an array on the heap"},
    {"stack-buffer-", ID_HOST_OUT_OF_RANGE, true, "outside a local variable"},
    {"dynamic-stack-buffer-", ID_HOST_OUT_OF_RANGE, true, "outside a local array"},
    {"global-buffer-overflow", ID_HOST_OUT_OF_RANGE, true, "outside a static variable"},
    {"heap-use-after-free", ID_HOST_USE_AFTER_FREE, true, "of memory that it has freed"},
    {"stack-use-after-", ID_HOST_USE_AFTER_FREE, true, "of a local variable that no longer exists"},
    {"use-after-poison", ID_READ_NOT_WAITED, true, "that a transfer may still be filling"},
    {"attempting double-free", ID_HOST_USE_AFTER_FREE, false, "frees the same memory twice"},
    {"attempting free", ID_HOST_MEMORY_ERROR, false, "frees memory that malloc did not return"},
    {"SEGV", ID_CRASH, false, "crashed on a bad address (segmentation fault)"},
    {"stack-overflow", ID_CRASH, false,
     "ran out of stack: an array is too large, or a recursion"
     " goes too deep"},
    {"FPE", ID_CRASH, false, "crashed on an integer division by zero"},
    {"ABRT", ID_CRASH, false, "was aborted, by abort() or a failed assert"},
    {"ILL", ID_CRASH, false, "crashed on an illegal instruction"},
    {"BUS", ID_CRASH, false, "crashed on a bad address (bus error)"},
};

static const char *first_line(pool *p, const char *text)
{
    return encoding_one_line(p, text_copy(p, text, strcspn(text, "\n")), 300);
}

// Frames look like "    #1 0x5555555613f2  (/folder/program+0xd3f2)". Only the first stack counts.
static code_location read_stack(pool *p, const char *report)
{
    code_location where = {0};
    const char *start = strstr(report, "    #0 ");
    text_list lines = text_lines(p, start ? start : "");
    for (size_t i = 0; i < lines.count && i < MOST_FRAMES; i++) {
        if (!text_starts(lines.items[i], "    #"))
            break;
        const char *module = text_after(lines.items[i], "(");
        const char *offset = module ? strstr(module, "+0x") : NULL;
        if (!offset)
            continue;
        module = text_copy(p, module, (size_t)(offset - module));
        // A path's own bytes, in any encoding: it is compared with the program's and never shown.
        frame f = {module, strtoull(offset + 1, NULL, 16)};
        LIST_APPEND(p, where.stack, f);
    }
    return where;
}

static const char *describe_access(pool *p, const char *report, const char *what)
{
    const char *read = text_after(report, "\nREAD of size ");
    const char *written = text_after(report, "\nWRITE of size ");
    unsigned long size = strtoul(read ? read : written ? written : "", NULL, 10);
    const char *message = text_format(p, "The program %s %lu byte%s %s.", read ? "reads" : "writes",
                                      size, text_plural(size), what);
    // "0x6020 is located 0 bytes to the right of 40-byte region"
    const char *region = strstr(report, "-byte region");
    if (!region || !strstr(what, "heap"))
        return message;
    while (region > report && strchr("0123456789", region[-1]))
        region--;
    return text_format(p, "%s The array has %lu bytes.", message, strtoul(region, NULL, 10));
}

static finding read_address_error(pool *p, const char *report)
{
    finding found = {.id = ID_HOST_MEMORY_ERROR, .place = read_stack(p, report)};
    for (size_t i = 0; i < COUNT_OF(address_errors); i++) {
        if (!text_starts(report, address_errors[i].report))
            continue;
        const char *what = address_errors[i].what;
        found.id = address_errors[i].id;
        found.message = address_errors[i].is_access ? describe_access(p, report, what)
                                                    : text_format(p, "The program %s.", what);
        return found;
    }
    found.message = text_format(p, "AddressSanitizer stopped the program: %s.",
                                first_line(p, text_copy(p, report, strcspn(report, " :\n"))));
    return found;
}

// "host.c:12:5: runtime error: signed integer overflow: ..."
static finding read_undefined_behaviour(pool *p, const char *errors, const char *marker)
{
    const char *start = marker;
    while (start > errors && start[-1] != '\n')
        start--;
    text_list parts = text_split(p, first_line(p, start), ":");
    const char *what = first_line(p, text_after(marker, "error: "));
    finding found = {
        .id = strstr(what, "null pointer") ? ID_CRASH : ID_HOST_UNDEFINED_BEHAVIOUR,
        .message = text_format(p, "The program did something that C leaves undefined: %s.", what)};
    if (strstr(what, "out of bounds"))
        found.id = ID_HOST_OUT_OF_RANGE;
    uint64_t line = 0;
    if (parts.count > 2 && text_to_number(parts.items[1], &line) && line < UINT32_MAX / 2)
        found.place = (code_location){.file = path_base(parts.items[0]), .line = (unsigned)line};
    return found;
}

void run_read_sanitizer_report(pool *p, const char *errors, run *r)
{
    const char *address_error = text_after(errors, "ERROR: AddressSanitizer: ");
    const char *undefined = strstr(errors, ": runtime error: ");
    if (!address_error && !undefined)
        return;
    finding found = address_error ? read_address_error(p, address_error)
                                  : read_undefined_behaviour(p, errors, undefined);
    // The monitor has said more about this one: which transfer it was.
    if (!run_find(r, found.id))
        LIST_APPEND(p, r->findings, found);
}
