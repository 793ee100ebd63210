// Reads and writes a case's launch.txt and settings.txt.
#include "case_format.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 127, MOST_BANKS = 1024 };

// Each list is in the order of its enum, or of false and true, and ends with NULL.
static const char *const roles[] = {"scalar",  "input",   "inout", "output",
                                    "scratch", "sampler", NULL};
static const char *const addresses[] = {"none",   "clamp-to-edge",   "clamp",
                                        "repeat", "mirrored-repeat", NULL};
static const char *const scales[] = {"plain", "normalised", NULL};
static const char *const filters[] = {"nearest", "linear", NULL};

// ---- Lines and words ----

typedef struct {
    char *text; // what follows this line
    char *line; // what is left of this line
    unsigned line_number;
    char *problem; // empty until the first one, which stays
} line_reader;

static line_reader start_reading(char *text, char *problem)
{
    problem[0] = '\0';
    return (line_reader){.text = text, .problem = problem};
}

__attribute__((format(printf, 2, 3))) static void complain(line_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*r->problem)
        vsnprintf(r->problem, CASE_PROBLEM_BYTES, format, arguments);
    va_end(arguments);
}

// Moves to the next line that is not blank, unless the text has ended or there is a problem.
static bool next_line(line_reader *r)
{
    while (*r->text && !*r->problem) {
        r->line = r->text + strspn(r->text, " \t");
        r->line_number++;
        char *end = r->line + strcspn(r->line, "\n");
        r->text = *end ? end + 1 : end;
        r->line[strcspn(r->line, "\r\n")] = '\0';
        if (*r->line)
            return true;
    }
    return false;
}

// Cuts the next word off the line. It is empty at the line's end.
static const char *take_word(line_reader *r)
{
    char *word = r->line;
    char *end = word + strcspn(word, " \t");
    r->line = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

// A base of 0 takes C's syntax.
static bool parse_number(const char *word, int base, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(word, &end, base);
    return isdigit((unsigned char)*word) && !*end && errno == 0;
}

static bool is_power_of_two(uint64_t number, uint64_t most)
{
    return number > 0 && number <= most && (number & (number - 1)) == 0;
}

// ---- Reading a launch ----

// The word's place among the choices. Any other word is a problem, and stands between two texts.
static unsigned choose(line_reader *r, const char *word, const char *const *choices,
                       const char *before, const char *after)
{
    for (unsigned i = 0; choices[i]; i++)
        if (strcmp(choices[i], word) == 0)
            return i;
    complain(r, "launch.txt has %s\"%s\"%s", before, word, after);
    return 0;
}

// Takes the rest of the line as at most `most` numbers, and returns how many there were.
static unsigned take_sizes(line_reader *r, size_t *sizes, unsigned most)
{
    unsigned count = 0;
    while (*r->line) {
        const char *word = take_word(r);
        uint64_t size;
        if (!parse_number(word, 10, &size))
            complain(r, "launch.txt has \"%s\" where a size belongs", word);
        else if (count == most)
            complain(r, "launch.txt has more than %u sizes on one line", most);
        else
            sizes[count++] = (size_t)size;
    }
    return count;
}

static ocl_type take_type(line_reader *r)
{
    const char *word = take_word(r);
    for (ocl_type type = OCL_CHAR; type <= OCL_DOUBLE; type++)
        if (strcmp(ocl_type_name(type), word) == 0)
            return type;
    complain(r, "launch.txt has the unknown type \"%s\"", word);
    return OCL_CHAR;
}

static void read_argument(line_reader *r, case_launch *launch, const char *keyword)
{
    launch_argument a = {0};
    a.is_image = strcmp(keyword, "image-input") == 0 || strcmp(keyword, "image-output") == 0;
    a.role = (argument_role)choose(r, a.is_image ? keyword + strlen("image-") : keyword, roles,
                                   "a line that starts with the unknown word ", "");
    a.name = take_word(r);
    if (!*a.name || strlen(a.name) > LONGEST_NAME || strchr(a.name, '/'))
        complain(r, "launch.txt has \"%s\" where an argument's name belongs", a.name);
    if (a.is_image || a.role == ARGUMENT_SAMPLER)
        a.normalised = choose(r, take_word(r), scales, "", " where normalised or plain belongs");

    if (a.role == ARGUMENT_OUTPUT) {
        a.array.type = take_type(r);
        a.array.rank = take_sizes(r, a.array.shape, OCL_MAX_RANK);
    } else if (a.role == ARGUMENT_SAMPLER) {
        a.address =
            (sampler_address)choose(r, take_word(r), addresses, "the unknown address mode ", "");
        a.linear = choose(r, take_word(r), filters, "", " where nearest or linear belongs");
    } else if (a.role == ARGUMENT_SCRATCH && take_sizes(r, &a.scratch_bytes, 1) == 0) {
        complain(r, "launch.txt gives no size for %s", a.name);
    }

    if (launch->argument_count == CASE_MOST_ARGUMENTS)
        complain(r, "launch.txt has more than %d arguments", CASE_MOST_ARGUMENTS);
    else
        launch->arguments[launch->argument_count++] = a;
}

static device_profile read_count(line_reader *r)
{
    size_t n[2] = {0};
    take_sizes(r, n, 2);
    if (!is_power_of_two(n[0], CASE_WIDEST_WARP) || !is_power_of_two(n[1], MOST_BANKS))
        complain(r,
                 "launch.txt must count with two powers of two, up to %d and %d, as in "
                 "\"count 32 32\"",
                 CASE_WIDEST_WARP, MOST_BANKS);
    return (device_profile){.warp_width = (unsigned)n[0], .banks = (unsigned)n[1]};
}

bool case_launch_read(case_launch *launch, char *text, char problem[CASE_PROBLEM_BYTES])
{
    *launch = (case_launch){0};
    line_reader r = start_reading(text, problem);
    unsigned local_dimensions = 0;
    while (next_line(&r)) {
        const char *keyword = take_word(&r);
        if (strcmp(keyword, "options") == 0)
            launch->options = *r.line ? r.line : NULL;
        else if (strcmp(keyword, "count") == 0)
            launch->counted_on = read_count(&r);
        else if (strcmp(keyword, "trace") == 0)
            launch->traced = true;
        else if (strcmp(keyword, "backwards") == 0)
            launch->backwards = true;
        else if (strcmp(keyword, "own") == 0)
            take_sizes(&r, &launch->own_local_bytes, 1);
        else if (strcmp(keyword, "global") == 0)
            launch->dimensions = take_sizes(&r, launch->global, 3);
        else if (strcmp(keyword, "local") == 0)
            local_dimensions = take_sizes(&r, launch->local, 3);
        else
            read_argument(&r, launch, keyword);
    }
    launch->has_local = local_dimensions > 0;
    if (launch->dimensions == 0)
        complain(&r, "launch.txt gives no global size");
    if (launch->has_local && local_dimensions != launch->dimensions)
        complain(&r, "launch.txt has global and local sizes of different dimensions");
    return !*problem;
}

// ---- Writing a launch ----

const char *argument_role_name(argument_role role)
{
    return roles[role];
}

static void write_sizes(FILE *file, const char *word, const size_t *sizes, size_t count)
{
    fputs(word, file);
    for (size_t i = 0; i < count; i++)
        fprintf(file, " %zu", sizes[i]);
    fputc('\n', file);
}

static void write_argument(FILE *file, const launch_argument *a)
{
    fprintf(file, "%s%s %s", a->is_image ? "image-" : "", roles[a->role], a->name);
    if (a->is_image || a->role == ARGUMENT_SAMPLER)
        fprintf(file, " %s", scales[a->normalised]);
    if (a->role == ARGUMENT_OUTPUT) {
        fputc(' ', file);
        write_sizes(file, ocl_type_name(a->array.type), a->array.shape, a->array.rank);
    } else if (a->role == ARGUMENT_SAMPLER) {
        fprintf(file, " %s %s\n", addresses[a->address], filters[a->linear]);
    } else if (a->role == ARGUMENT_SCRATCH) {
        fprintf(file, " %zu\n", a->scratch_bytes);
    } else {
        fputc('\n', file);
    }
}

void case_launch_write(const case_launch *launch, FILE *file)
{
    if (launch->counted_on.warp_width > 0)
        fprintf(file, "count %u %u\n", launch->counted_on.warp_width, launch->counted_on.banks);
    if (launch->traced)
        fputs("trace\n", file);
    if (launch->own_local_bytes > 0)
        fprintf(file, "own %zu\n", launch->own_local_bytes);
    if (launch->options)
        fprintf(file, "options %s\n", launch->options);
    write_sizes(file, "global", launch->global, launch->dimensions);
    if (launch->has_local)
        write_sizes(file, "local", launch->local, launch->dimensions);
    if (launch->backwards)
        fputs("backwards\n", file);
    for (unsigned i = 0; i < launch->argument_count; i++)
        write_argument(file, &launch->arguments[i]);
}

// ---- Reading settings ----

static bool take_numbers(line_reader *r, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!parse_number(take_word(r), 0, &numbers[i]))
            return false;
    return true;
}

static bool read_profile(line_reader *r, case_settings *s)
{
    const char *type = take_word(r);
    bool is_gpu = strcmp(type, "gpu") == 0;
    uint64_t n[3];
    uint64_t warp = 0;
    if ((!is_gpu && strcmp(type, "cpu") != 0) || !take_numbers(r, n, 3))
        return false;
    if (*r->line && (!take_numbers(r, &warp, 1) || !is_power_of_two(warp, CASE_WIDEST_WARP)))
        return false;
    s->profile = (device_profile){.type = is_gpu ? PROFILE_GPU : PROFILE_CPU,
                                  .group = n[0],
                                  .kernel_group = n[1] < n[0] ? n[1] : n[0],
                                  .local_bytes = n[2],
                                  .warp_width = (unsigned)warp};
    return s->profile.kernel_group > 0 && !*r->line;
}

static bool read_knock_out(line_reader *r, case_settings *s)
{
    s->knock_out = true;
    return !*r->line;
}

static bool read_list_calls(line_reader *r, case_settings *s)
{
    s->lists_calls = true;
    return !*r->line;
}

static bool read_fail_call(line_reader *r, case_settings *s)
{
    uint64_t number;
    if (!take_numbers(r, &number, 1) || number == 0 || *r->line)
        return false;
    s->failing_call = (size_t)number;
    return true;
}

static bool read_kernel_limit(line_reader *r, case_settings *s)
{
    const char *kernel = take_word(r);
    uint64_t group;
    if (!take_numbers(r, &group, 1) || group == 0 || *r->line)
        return false;
    s->kernel_limits[s->kernel_limit_count++] = (kernel_limit){kernel, (size_t)group};
    return true;
}

static bool read_intake(line_reader *r, case_settings *s)
{
    s->follows_intake = true;
    return !*r->line;
}

static bool read_wipe(line_reader *r, case_settings *s)
{
    s->wipe = (store_wipe){.is_on = true, .kernel = take_word(r)};
    return *s->wipe.kernel && !*r->line;
}

static bool read_wipe_beyond(line_reader *r, case_settings *s)
{
    uint64_t allowance = 0;
    const bool is_number = take_numbers(r, &allowance, 1);
    s->wipe = (store_wipe){.is_on = true, .allowance = allowance};
    return is_number && !*r->line;
}

static bool read_inspect(line_reader *r, case_settings *s)
{
    s->journal = r->line;
    return *r->line == '/';
}

static bool read_study(line_reader *r, case_settings *s)
{
    uint64_t number = 0;
    const bool is_number = take_numbers(r, &number, 1) && number > 0;
    const char *how = take_word(r);
    const char *kernel = take_word(r);
    s->studied = (launch_choice){number, *kernel ? kernel : NULL, strcmp(how, "trace") == 0};
    return is_number && (s->studied.traced || strcmp(how, "count") == 0) && !*r->line;
}

static bool read_duration(line_reader *r, case_settings *s)
{
    const char *kernel = take_word(r);
    uint64_t n[2];
    if (!take_numbers(r, n, 2) || *r->line)
        return false;
    s->durations[s->duration_count++] = (kernel_duration){kernel, n[0], n[1]};
    return true;
}

static bool read_platform(line_reader *r, case_settings *s)
{
    s->platforms[s->platform_count++].name = r->line;
    return true;
}

static bool read_device(line_reader *r, case_settings *s)
{
    uint64_t n[9];
    if (s->platform_count == 0 || !take_numbers(r, n, 9))
        return false;
    s->devices[s->device_count++] = (made_up_device){r->line, s->platform_count - 1, n[0], n[1],
                                                     n[2],    {n[3], n[4], n[5]},    n[6], n[7],
                                                     n[8],    CASE_USUAL_DIMENSIONS};
    return true;
}

static bool read_dimensions(line_reader *r, case_settings *s)
{
    uint64_t count;
    if (s->device_count == 0 || !take_numbers(r, &count, 1) || count < CASE_USUAL_DIMENSIONS ||
        count > CASE_MOST_DIMENSIONS || *r->line)
        return false;
    s->devices[s->device_count - 1].dimensions = count;
    return true;
}

static bool read_broken_query(line_reader *r, case_settings *s)
{
    const char *parameter = take_word(r);
    const char *code = take_word(r);
    bool is_named = strncmp(parameter, "CL_", 3) == 0;
    uint64_t number = 0;
    uint64_t magnitude;
    if (s->device_count == 0 || (!is_named && !parse_number(parameter, 0, &number)) ||
        *code != '-' || !parse_number(code + 1, 0, &magnitude) || magnitude > INT32_MAX || *r->line)
        return false;
    s->broken_queries[s->broken_query_count++] =
        (broken_query){s->device_count - 1, (uint32_t)number, is_named ? parameter : NULL,
                       -(int32_t)magnitude, r->line_number};
    return true;
}

// Returns NULL, or what the line should have been.
static const char *read_setting(line_reader *r, case_settings *s)
{
    static const struct {
        const char *keyword;
        bool (*read)(line_reader *r, case_settings *s);
        const char *form;
    } forms[] = {
        {"profile", read_profile, "profile gpu|cpu GROUP KERNEL_GROUP LOCAL_BYTES [WARP]"},
        {"knock-out", read_knock_out, "knock-out alone"},
        {"intake", read_intake, "intake alone"},
        {"wipe", read_wipe, "wipe KERNEL"},
        {"wipe-beyond", read_wipe_beyond, "wipe-beyond BYTES"},
        {"inspect", read_inspect, "inspect and an absolute folder"},
        {"study", read_study, "study NUMBER count|trace [KERNEL]"},
        {"duration", read_duration, "duration KERNEL NS NS"},
        {"platform", read_platform, "platform NAME"},
        {"device", read_device, "device, nine numbers and a name, after a platform"},
        {"dimensions", read_dimensions, "dimensions and a number from 3 to 16, after a device"},
        {"kernel-limit", read_kernel_limit, "kernel-limit KERNEL GROUP"},
        {"list-calls", read_list_calls, "list-calls alone"},
        {"fail-call", read_fail_call, "fail-call and a number from 1"},
        {"broken-query", read_broken_query, BROKEN_QUERY_FORM},
    };
    const char *keyword = take_word(r);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (strcmp(keyword, forms[i].keyword) == 0)
            return forms[i].read(r, s) ? NULL : forms[i].form;
    return "profile, knock-out, inspect, duration, platform, device, dimensions, "
           "kernel-limit, study, intake, wipe, wipe-beyond, list-calls, fail-call or broken-query";
}

// One block holds the lists, each with room for every line of the text.
static bool make_lists(case_settings *s, const char *text)
{
    size_t lines = 1;
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    s->storage = calloc(lines, sizeof *s->durations + sizeof *s->platforms + sizeof *s->devices +
                                   sizeof *s->broken_queries + sizeof *s->kernel_limits);
    if (!s->storage)
        return false;
    s->durations = s->storage;
    s->platforms = (made_up_platform *)(s->durations + lines);
    s->devices = (made_up_device *)(s->platforms + lines);
    s->broken_queries = (broken_query *)(s->devices + lines);
    s->kernel_limits = (kernel_limit *)(s->broken_queries + lines);
    return true;
}

bool case_settings_read(case_settings *settings, char *text, char problem[CASE_PROBLEM_BYTES])
{
    *settings = (case_settings){0};
    line_reader r = start_reading(text, problem);
    if (!make_lists(settings, text))
        complain(&r, "1: there is not enough memory");
    while (next_line(&r)) {
        const char *expected = read_setting(&r, settings);
        if (expected)
            complain(&r, "%u: expected %s", r.line_number, expected);
    }
    return !*problem;
}

// ---- Writing settings ----

static void write_device(FILE *file, const case_settings *s, size_t index)
{
    const made_up_device *d = &s->devices[index];
    const uint64_t numbers[] = {d->type,         d->units,       d->group,
                                d->items[0],     d->items[1],    d->items[2],
                                d->global_bytes, d->local_bytes, d->local_type};
    fputs("device", file);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        fprintf(file, " %" PRIu64, numbers[i]);
    fprintf(file, " %s\n", d->name);
    if (d->dimensions > CASE_USUAL_DIMENSIONS)
        fprintf(file, "dimensions %" PRIu64 "\n", d->dimensions);
    for (size_t i = 0; i < s->broken_query_count; i++) {
        const broken_query *q = &s->broken_queries[i];
        if (q->device == index && q->parameter_name)
            fprintf(file, "broken-query %s -%" PRId32 "\n", q->parameter_name, -q->code);
        else if (q->device == index)
            fprintf(file, "broken-query %" PRIu32 " -%" PRId32 "\n", q->parameter, -q->code);
    }
}

static void write_profile(FILE *file, const device_profile *device)
{
    fprintf(file, "profile %s %zu %zu %zu", device->type == PROFILE_GPU ? "gpu" : "cpu",
            device->group, device->kernel_group, device->local_bytes);
    if (device->warp_width > 0)
        fprintf(file, " %u", device->warp_width);
    fputc('\n', file);
}

void case_settings_write(const case_settings *settings, FILE *file)
{
    for (size_t i = 0; i < settings->duration_count; i++) {
        const kernel_duration *d = &settings->durations[i];
        fprintf(file, "duration %s %" PRIu64 " %" PRIu64 "\n", d->kernel, d->with_local_size,
                d->without_local_size);
    }
    for (size_t platform = 0; platform < settings->platform_count; platform++) {
        fprintf(file, "platform %s\n", settings->platforms[platform].name);
        for (size_t i = 0; i < settings->device_count; i++)
            if (settings->devices[i].platform == platform)
                write_device(file, settings, i);
    }
    if (settings->profile.type != 0)
        write_profile(file, &settings->profile);
    for (size_t i = 0; i < settings->kernel_limit_count; i++)
        fprintf(file, "kernel-limit %s %zu\n", settings->kernel_limits[i].kernel,
                settings->kernel_limits[i].group);
    if (settings->lists_calls)
        fputs("list-calls\n", file);
    if (settings->failing_call > 0)
        fprintf(file, "fail-call %zu\n", settings->failing_call);
    if (settings->knock_out)
        fputs("knock-out\n", file);
    if (settings->follows_intake)
        fputs("intake\n", file);
    if (settings->wipe.kernel)
        fprintf(file, "wipe %s\n", settings->wipe.kernel);
    else if (settings->wipe.is_on)
        fprintf(file, "wipe-beyond %zu\n", settings->wipe.allowance);
    const launch_choice *studied = &settings->studied;
    if (studied->number > 0)
        fprintf(file, "study %zu %s%s%s\n", studied->number, studied->traced ? "trace" : "count",
                studied->kernel ? " " : "", studied->kernel ? studied->kernel : "");
    if (settings->journal)
        fprintf(file, "inspect %s\n", settings->journal);
}

bool case_settings_change_answer(const case_settings *settings)
{
    return settings->duration_count > 0 || settings->platform_count > 0 || settings->journal;
}

bool case_settings_are_empty(const case_settings *settings)
{
    return !case_settings_change_answer(settings) && settings->profile.type == 0 &&
           settings->kernel_limit_count == 0 && !settings->lists_calls &&
           settings->failing_call == 0 && !settings->knock_out && !settings->follows_intake &&
           !settings->wipe.is_on && settings->studied.number == 0;
}
