#include "run/run.h"

#include <limits.h>
#include <string.h>

#include "base/encoding.h"

#define LARGEST_RUN_FILE (64 * MIB)

enum { KEPT_ERROR_LINES = 8, KEPT_ERROR_BYTES = 1500, SEARCHED_ERROR_BYTES = 256 * 1024 };

// Sizes are checked before reading, and the text is dropped after use, so that a flood of output
// in every run does not add up in the grader.
static bytes read_part(pool *p, const char *folder, const char *name, const char *part)
{
    fault absent = {0};
    bytes contents = bytes_of("");
    file_read_beneath(p, folder, path_join(p, name, part), LARGEST_RUN_FILE, &contents, &absent);
    return contents;
}

static bool read_ending(pool *p, const char *text, run *r)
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
    text_list kept = {0};
    for (size_t i = first; i < lines.count; i++)
        text_list_add(p, &kept, lines.items[i]);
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

bool run_read(pool *p, const char *folder, const char *name, run *r)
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
    r->recording = r->traced ? read_part(p, folder, name, "trace.json").data : NULL;
    r->outputs = pool_alloc(p, r->data->answers.count * sizeof *r->outputs);
    for (size_t i = 0; i < r->data->answers.count; i++)
        r->outputs[i] = read_output(p, folder, name, &r->data->answers.items[i]);
    pool_free(scratch);
    return ended;
}

bool run_succeeded(const run *r)
{
    return r->ending == RUN_EXITED && r->code == 0;
}

const finding *run_find(const run *r, const char *id)
{
    for (size_t i = 0; i < r->findings.count; i++)
        if (text_equal(r->findings.items[i].id, id))
            return &r->findings.items[i];
    return NULL;
}

uint64_t measurement_of(measurement_list measurements, const char *measure)
{
    for (size_t i = 0; i < measurements.count; i++)
        if (text_equal(measurements.items[i].measure, measure))
            return measurements.items[i].value;
    return 0;
}

uint64_t run_measurement(const run *r, const char *measure)
{
    return measurement_of(r->measurements, measure);
}

// A host can ask for any sizes, and a product that wrapped round would look small or even be 0.
static size_t volume(const size_t sizes[3])
{
    size_t product = 1;
    for (size_t i = 0; i < 3; i++)
        if (__builtin_mul_overflow(product, sizes[i], &product))
            product = SIZE_MAX;
    return product;
}

size_t launch_items(const launch *l)
{
    return volume(l->global);
}

size_t launch_group_size(const launch *l)
{
    return l->has_local ? volume(l->local) : 0;
}

static bool read_planned_sizes(pool *p, const char *plan, const char *key, launch *l, size_t *sizes)
{
    const char *rest = text_after(plan, key);
    text_list words = text_split(p, rest ? text_copy(p, rest, strcspn(rest, "\n")) : "", " ");
    for (size_t i = 0; i < 3; i++) {
        uint64_t size = 1;
        if (i < words.count && text_to_number(words.items[i], &size))
            l->dimensions = i + 1;
        sizes[i] = size;
    }
    return words.count > 0;
}

void run_note_planned_launch(pool *p, run *r)
{
    const char *plan = text_format(p, "\n%s", r->data->launch);
    launch l = {.kernel = r->data->suite->name};
    read_planned_sizes(p, plan, "\nglobal ", &l, l.global);
    l.has_local = read_planned_sizes(p, plan, "\nlocal ", &l, l.local);
    LIST_APPEND(p, r->launches, l);
}
