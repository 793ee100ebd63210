// Reads what a run left in its folder: how it ended, its outputs, and a sanitizer's report.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "run/events.h"
#include "run/steps.h"

// ---- Sanitizers' reports ----

// Turns a report of AddressSanitizer or UBSan into one finding in plain words.

enum { MOST_FRAMES = 48 };

typedef enum { NO_ACCESS, ACCESS, HEAP_ACCESS } report_kind;

// In the order of matching. `what` follows "The program reads 4 bytes" where there was an access.
static const struct {
    const char *report;
    const char *id;
    report_kind kind;
    const char *what;
} address_errors[] = {
    {"heap-buffer-overflow", ID_HOST_OUT_OF_RANGE, HEAP_ACCESS, "outside an array on the heap"},
    {"stack-buffer-", ID_HOST_OUT_OF_RANGE, ACCESS, "outside a local variable"},
    {"dynamic-stack-buffer-", ID_HOST_OUT_OF_RANGE, ACCESS, "outside a local array"},
    {"global-buffer-overflow", ID_HOST_OUT_OF_RANGE, ACCESS, "outside a static variable"},
    {"heap-use-after-free", ID_HOST_USE_AFTER_FREE, ACCESS, "of memory that it has freed"},
    {"stack-use-after-", ID_HOST_USE_AFTER_FREE, ACCESS,
     "of a local variable that no longer exists"},
    {"use-after-poison", ID_READ_NOT_WAITED, ACCESS, "that a transfer may still be filling"},
    {"attempting double-free", ID_HOST_USE_AFTER_FREE, NO_ACCESS, "frees the same memory twice"},
    {"attempting free", ID_HOST_MEMORY_ERROR, NO_ACCESS, "frees memory that malloc did not return"},
    {"SEGV", ID_CRASH, NO_ACCESS, "crashed on a bad address (segmentation fault)"},
    {"stack-overflow", ID_CRASH, NO_ACCESS,
     "ran out of stack: an array is too large, or a recursion"
     " goes too deep"},
    {"FPE", ID_CRASH, NO_ACCESS, "crashed on an integer division by zero"},
    {"ABRT", ID_CRASH, NO_ACCESS, "was aborted, by abort() or a failed assert"},
    {"ILL", ID_CRASH, NO_ACCESS, "crashed on an illegal instruction"},
    {"BUS", ID_CRASH, NO_ACCESS, "crashed on a bad address (bus error)"},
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
        stack_frame f = {module, strtoull(offset + 1, NULL, 16)};
        LIST_APPEND(p, where.stack, f);
    }
    return where;
}

static const char *describe_access(pool *p, const char *report, report_kind kind, const char *what)
{
    const char *read = text_after(report, "\nREAD of size ");
    const char *written = text_after(report, "\nWRITE of size ");
    unsigned long size = strtoul(read ? read : written ? written : "", NULL, 10);
    const char *message = text_format(p, "The program %s %lu byte%s %s.", read ? "reads" : "writes",
                                      size, text_plural(size), what);
    // "0x6020 is located 0 bytes to the right of 40-byte region"
    const char *region = strstr(report, "-byte region");
    if (!region || kind != HEAP_ACCESS)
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
        const report_kind kind = address_errors[i].kind;
        found.message = kind != NO_ACCESS ? describe_access(p, report, kind, what)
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
    uint64_t column = 0;
    if (found.place.line > 0 && text_to_number(parts.items[2], &column) && column < UINT32_MAX / 2)
        found.place.column = (unsigned)column;
    return found;
}

void run_read_sanitizer_report(pool *p, const char *errors, case_run *r)
{
    const char *address_error = text_after(errors, "ERROR: AddressSanitizer: ");
    const char *undefined = strstr(errors, ": runtime error: ");
    if (!address_error && !undefined)
        return;
    finding found = address_error ? read_address_error(p, address_error)
                                  : read_undefined_behaviour(p, errors, undefined);
    // The monitor has said more about memory that it guards: which transfer or map it was.
    const bool was_unmapped =
        text_equal(found.id, ID_READ_NOT_WAITED) && run_find(r, ID_USE_AFTER_UNMAP);
    if (!text_starts(address_error ? address_error : "", "ABRT"))
        r->stopped_by = was_unmapped ? ID_USE_AFTER_UNMAP : found.id;
    if (!run_find(r, found.id) && !was_unmapped)
        LIST_APPEND(p, r->findings, found);
}

// ---- The files of a run ----

#define LARGEST_RUN_FILE (64 * MIB)

enum { KEPT_PRINTED_BYTES = 8192 };
enum { KEPT_ERROR_LINES = 8, KEPT_ERROR_BYTES = 1500, SEARCHED_ERROR_BYTES = 256 * 1024 };

// Sizes are checked before reading, and the text is dropped after use, so that a flood of output
// in every run does not add up in the grader.
static bytes read_part(pool *p, const char *folder, const char *name, const char *part)
{
    bytes contents = bytes_of("");
    file_read_beneath(p, folder, path_join(p, name, part), LARGEST_RUN_FILE, &contents, NULL);
    return contents;
}

static bool read_ending(pool *p, const char *text, case_run *r)
{
    static const struct {
        const char *word;
        run_ending ending;
    } endings[] = {{"skipped", RUN_NOT_MADE},      {"exit", RUN_EXITED},
                   {"signal", RUN_SIGNALED},       {"cpu-limit", RUN_CPU_LIMIT},
                   {"wall-limit", RUN_WALL_LIMIT}, {"file-limit", RUN_OUTPUT_LIMIT}};
    text_list words = text_split(p, text_copy(p, text, strnlen(text, 64)), " \n");
    uint64_t code = 0;
    if (words.count > 1 && text_to_number(words.items[1], &code) && code <= INT_MAX)
        r->code = (int)code;
    for (size_t i = 0; words.count > 0 && i < COUNT_OF(endings); i++) {
        if (text_equal(words.items[0], endings[i].word)) {
            r->ending = endings[i].ending;
            return true;
        }
    }
    return false;
}

static const char *last_bytes(bytes text, size_t count)
{
    return text.size > count ? text.data + text.size - count : text.data;
}

// The last few lines that the program itself printed.
static const char *own_errors(pool *p, const char *errors)
{
    const char *report = strstr(errors, "=================================");
    const char *own = report ? text_copy(p, errors, (size_t)(report - errors)) : errors;
    text_list lines = text_split(p, last_bytes(bytes_of(own), KEPT_ERROR_BYTES), "\n");
    size_t first = lines.count > KEPT_ERROR_LINES ? lines.count - KEPT_ERROR_LINES : 0;
    const text_list kept = first > 0 ? (text_list){lines.items + first, KEPT_ERROR_LINES} : lines;
    return encoding_printable(p, text_join(p, kept, "\n"), KEPT_ERROR_BYTES);
}

static run_output read_output(pool *p, const char *folder, const char *name,
                              const case_answer *answer)
{
    run_output output = {0};
    bytes file = {0};
    fault f = {0};
    pool *scratch = pool_new();
    const char *path = text_format(scratch, "%s/out/%s.npy", name, answer->name);
    if (file_read_beneath(scratch, folder, path, 4 * answer->file.size + MIB, &file, &f))
        output.problem = case_data_parse_array(p, file, &output.values);
    else
        output.problem = "it was never saved";
    pool_free(scratch);
    return output;
}

static void read_stores(pool *p, const char *folder, const char *name, case_run *r)
{
    for (size_t i = 0; i < r->data->answers.count; i++) {
        LOCAL_POOL(scratch);
        const char *part = text_format(scratch, "out/%s.stores", r->data->answers.items[i].name);
        const bytes file = read_part(scratch, folder, name, part);
        if (file.size > 0 && file.size == r->outputs[i].values.count * sizeof(cell_store))
            r->outputs[i].stores = memcpy(pool_alloc(p, file.size), file.data, file.size);
    }
}

static void read_touches(pool *p, const char *folder, const char *name, case_run *r)
{
    for (size_t i = 0; i < r->data->answers.count; i++) {
        const char *part = text_format(p, "out/%s.touches", r->data->answers.items[i].name);
        const bytes file = read_part(p, folder, name, part);
        if (file.size > 0 && file.size == r->outputs[i].values.count)
            r->outputs[i].touches = file.data;
    }
}

bool run_read(pool *p, const char *folder, const char *name, case_run *r)
{
    pool *scratch = pool_new();
    bool ended = read_ending(scratch, read_part(scratch, folder, name, "ending.txt").data, r);
    bytes events = read_part(scratch, folder, name, "events.jsonl");
    run_read_events(p, events.data, r);
    r->events_unreadable = r->events_unreadable || strlen(events.data) != events.size;
    const char *errors =
        last_bytes(read_part(scratch, folder, name, "stderr.txt"), SEARCHED_ERROR_BYTES);
    if (!run_succeeded(r))
        run_read_sanitizer_report(p, errors, r);
    r->errors = own_errors(p, errors);
    if (r->lists_calls || r->failing_call > 0) {
        const bytes printed = read_part(scratch, folder, name, "stdout.txt");
        r->printed = text_format(p, "%s", last_bytes(printed, KEPT_PRINTED_BYTES));
    }
    r->recording = r->traced ? read_part(p, folder, name, "trace.json").data : NULL;
    if (r->simulated)
        file_read_beneath(p, folder, path_join(p, name, "events.jsonl" INTAKE_SUFFIX),
                          MOST_INTAKE_BYTES, &r->intake, NULL);
    r->outputs = pool_alloc(p, r->data->answers.count * sizeof *r->outputs);
    for (size_t i = 0; i < r->data->answers.count; i++)
        r->outputs[i] = read_output(p, folder, name, &r->data->answers.items[i]);
    const bool is_own = r->data->launch.own_local_bytes > 0;
    if (is_own) {
        r->kernel_output = read_part(p, folder, name, "stdout.txt");
        read_touches(p, folder, name, r);
    }
    // Only the driver's record is believed: a student's host could write one too.
    if (r->data->suite->is_kernel && run_succeeded(r) && (is_own || !run_is_right(r)))
        read_stores(p, folder, name, r);
    pool_free(scratch);
    return ended;
}
