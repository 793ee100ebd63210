// What `clkit check` prints for a terminal or a CI job, and the table of its formats (docs/ci.md).
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "report/report.h"

// ---- Inert text ----
//
// CI services take orders from what a job prints, so a student's text must hold none.
//
// GitHub's runner searches with .NET's linguistic comparison, which can pass over invisible
// characters. So nothing outside ASCII counts as keeping the parts of a marker apart.

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x7f;
}

const char *ci_inert(pool *p, const char *text, size_t limit)
{
    const char *printable = encoding_printable(p, text, limit);
    char *inert = pool_alloc(p, 2 * strlen(printable) + 1);
    char *out = inert;
    char last[2] = {0}; // the two ASCII characters before this one, the nearer first
    size_t marks = 0;   // how many of the line's ASCII characters so far are not blank
    for (const char *c = printable; *c; c++) {
        if ((*c == '[' && last[0] == '#' && last[1] == '#') ||
            (*c == ':' && last[0] == ':' && marks == 1) ||
            (last[0] == '[' && text_starts(c, "[ATTACHMENT")))
            *out++ = ' ';
        *out++ = *c;
        if (!is_ascii(*c))
            continue;
        last[1] = last[0];
        last[0] = *c;
        marks = *c == '\n' ? 0 : marks + (*c != ' ' && *c != '\t');
    }
    return inert;
}

// No line of JSON starts with a colon, and only inside a string can "[" follow such a character.
const char *ci_inert_json(pool *p, const char *json)
{
    memory_file file;
    FILE *out = memory_file_open(&file);
    for (const char *c = json; *c; c++) {
        if (*c == '[' && c > json && (c[-1] == '#' || !is_ascii(c[-1])))
            fputs("\\u005b", out);
        else
            fputc(*c, out);
    }
    return memory_file_close(p, &file).data;
}

const char *ci_feedback(pool *p, const result *r)
{
    return ci_inert(p, report_feedback(p, r, false), MIB);
}

void report_notice(pool *p, const char *text)
{
    if (!text)
        return;
    fflush(stdout);
    fprintf(stderr, "%s\n", ci_inert(p, text, 8 * KIB));
}

const char *ci_variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[0] ? value : otherwise;
}

// ---- The formats ----

static void show_newest(const graded_labs *labs, bool inert)
{
    const result *r = labs->records.items[labs->records.count - 1];
    if (labs->records.count > 1)
        putchar('\n');
    const char *folder = labs->folders.items[labs->records.count - 1];
    const bool colour = report_wants_colour(stdout);
    if (inert)
        fputs(ci_feedback(labs->pool, r), stdout);
    else if (labs->shows_all)
        fputs(report_full(labs->pool, r, folder, colour), stdout);
    else
        fputs(report_brief(labs->pool, r, folder, colour), stdout);
    fflush(stdout);
}

// GitHub's runner reads the output of every step, whatever its format.
static void show_text(const graded_labs *labs)
{
    show_newest(labs, getenv("GITHUB_ACTIONS") != NULL);
}

static void show_inert_text(const graded_labs *labs)
{
    show_newest(labs, true);
}

static bool finish_text(const graded_labs *labs, fault *f)
{
    (void)f;
    if (labs->is_list)
        report_summary(stdout, labs->records);
    return true;
}

static bool finish_junit(const graded_labs *labs, fault *f)
{
    (void)f;
    fputs(report_junit(labs->pool, labs->records), stdout);
    return true;
}

static bool finish_json(const graded_labs *labs, fault *f)
{
    (void)f;
    text_list objects = {0};
    for (size_t i = 0; i < labs->records.count; i++)
        text_list_add(labs->pool, &objects,
                      text_trim(labs->pool, result_to_json(labs->pool, labs->records.items[i])));
    const char *json = ci_inert_json(labs->pool, text_join(labs->pool, objects, ",\n"));
    printf(labs->is_list ? "[%s]\n" : "%s\n", json);
    return true;
}

static bool finish_gradescope(const graded_labs *labs, fault *f)
{
    (void)f;
    fputs(report_gradescope(labs->pool, labs->records, false), stdout);
    return true;
}

static const report_format formats[] = {
    {.name = "text", .after_lab = show_text, .finish = finish_text},
    {.name = "json", .finish = finish_json},
    {.name = "junit", .finish = finish_junit, .reports_faults = true},
    {.name = "github",
     .after_lab = show_inert_text,
     .finish = report_github_finish,
     .reports_faults = true},
    {.name = "classroom50",
     .prepare = report_classroom50_prepare,
     .finish = report_classroom50_finish,
     .reports_faults = true,
     .lost_points_succeed = true},
    {.name = "gradescope", .finish = finish_gradescope, .reports_faults = true},
};

const report_format *report_find_format(pool *p, const char *name, fault *f)
{
    const char *wanted = name ? text_lower(p, name) : "text";
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (text_equal(formats[i].name, wanted))
            return &formats[i];
        text_list_add(p, &names, formats[i].name);
    }
    const char *last = names.items[--names.count];
    fault_input(f, "--format takes %s or %s, not '%s'", text_join(p, names, ", "), last, name);
    return NULL;
}
