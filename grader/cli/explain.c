// clkit explain: what a diagnosis, a measure or an error code of OpenCL means. With --markdown it
// prints docs/diagnoses.md.
#include <string.h>

#include "base/cost.h"
#include "base/encoding.h"
#include "cli/cli.h"
#include "cli/explain.h"
#include "course/catalogue.h"
#include "ocl_error.h"
#include "report/report.h"

enum { LOWEST_ERROR_CODE = -2000, LONGEST_TERM = 100, MOST_SUGGESTIONS = 5 };

typedef struct {
    const char *part; // the heading that it stands under
    catalogue_entry entry;
} listed_diagnosis;

typedef LIST_OF(listed_diagnosis) listed_diagnoses;

static bool list_all(pool *p, listed_diagnoses *all, fault *f)
{
    const char *heading = NULL;
    for (size_t i = 0; i < catalogue_size; i++) {
        if (catalogue[i].heading)
            heading = catalogue[i].heading;
        else
            LIST_APPEND(p, *all, ((listed_diagnosis){heading, catalogue[i]}));
    }
    const course *c = course_open(p, f);
    for (size_t n = 0; c && n < c->labs.count; n++) {
        const lab *l = course_load_lab(p, c, c->labs.items[n], f);
        if (!l)
            return false;
        LIST_EACH(const lab_diagnosis, own, l->diagnoses) {
            if (!own->why)
                continue;
            listed_diagnosis item = {text_format(p, "Lab %s", l->name),
                                     {.id = own->id, .why = own->why, .advice = own->advice}};
            LIST_APPEND(p, *all, item);
        }
    }
    return c != NULL;
}

static const char *markdown_text(pool *p, const char *text)
{
    text_list pieces = {0};
    bool in_code = false;
    for (; *text; text++) {
        in_code = in_code != (*text == '`');
        bool special = !in_code && (*text == '<' || *text == '*');
        text_list_format(p, &pieces, "%s%c", special ? "\\" : "", *text);
    }
    return text_join(p, pieces, "");
}

static void print_markdown(pool *p, listed_diagnoses all)
{
    puts("# Diagnoses\n\n"
         "Each diagnosis has an id that does not change. `clkit explain ID` prints one, and\n"
         "`make docs` writes this page from the grader and the labs.");
    for (size_t i = 0; i < all.count; i++) {
        const catalogue_entry *entry = &all.items[i].entry;
        if (i == 0 || !text_equal(all.items[i].part, all.items[i - 1].part))
            printf("\n## %s\n", all.items[i].part);
        printf("\n### %s\n\n", entry->id);
        if (entry->what)
            printf("%s ", markdown_text(p, entry->what));
        printf("%s\n\nTry: %s\n", markdown_text(p, entry->why), markdown_text(p, entry->advice));
    }
}

// ---- Terms: all that can be explained ----

typedef struct {
    const char *part; // the heading that it is listed under
    const char *name;
    const char *title;
    const char *number; // of an error code, without its sign; else NULL
    const char *what, *why, *advice, *cause;
} term;

typedef LIST_OF(term) term_list;

static term term_of_measure(pool *p, const measure_meaning *m)
{
    term t = {.part = "Measures",
              .name = m->name,
              .title = text_format(p, "%s (a measure)", m->name),
              .what = m->meaning};
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (text_equal(m->name, limit_measures[limit]))
            t.what = text_format(p,
                                 "%s It is in the unit of cost, and says how long the launch would "
                                 "take if this alone held it up.",
                                 t.what);
    return t;
}

static term_list list_terms(pool *p, listed_diagnoses all)
{
    term_list terms = {0};
    LIST_EACH(const listed_diagnosis, d, all) {
        const term t = {.part = d->part,
                        .name = d->entry.id,
                        .title = d->entry.id,
                        .what = d->entry.what,
                        .why = d->entry.why,
                        .advice = d->entry.advice};
        LIST_APPEND(p, terms, t);
    }
    for (const measure_meaning *m = measure_meanings; m->name; m++)
        LIST_APPEND(p, terms, term_of_measure(p, m));
    for (cl_int code = CL_SUCCESS; code >= LOWEST_ERROR_CODE; code--) {
        const char *name = ocl_error_name(code);
        if (!text_starts(name, "CL_"))
            continue;
        const term t = {.part = "Error codes of OpenCL",
                        .name = name,
                        .title = text_format(p, "%s (%d)", name, code),
                        .number = text_format(p, "%d", -code),
                        .cause = ocl_error_cause(code)};
        LIST_APPEND(p, terms, t);
    }
    return terms;
}

static void print_names(term_list terms)
{
    for (size_t i = 0; i < terms.count; i++) {
        const term *t = &terms.items[i];
        if (i == 0 || !text_equal(t->part, t[-1].part))
            printf("%s\n", t->part);
        printf("  %s\n", t->number ? t->title : t->name);
    }
}

static void print_term(const term *t)
{
    const char *const labels[] = {"", "Why:  ", "Try:  ", "Usual cause: "};
    const char *const texts[] = {t->what, t->why, t->advice, t->cause};
    puts(t->title);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i])
            report_paragraph(stdout, 2, labels[i], texts[i]);
}

// ---- Finding a term ----

// Without letter case, punctuation, the sign of a number and the prefix CL_.
static const char *plain_form(pool *p, const char *name)
{
    const char *unsigned_name = text_replace(p, text_lower(p, name), "\u2212", "");
    const char *plain = text_join(p, text_split(p, unsigned_name, "-_ \t\r\n():,.`'\""), "-");
    return text_starts(plain, "cl-") ? plain + strlen("cl-") : plain;
}

// How many letters must be added, dropped or changed. `a` has at most LONGEST_TERM.
static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strlen(a);
    size_t row[LONGEST_TERM + 1] = {0};
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *b; b++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t changed = diagonal + (a[i - 1] != *b);
            const size_t added = (row[i] < row[i - 1] ? row[i] : row[i - 1]) + 1;
            diagonal = row[i];
            row[i] = changed < added ? changed : added;
        }
    }
    return row[length];
}

static bool has_every_word(pool *p, const char *name, const char *wanted)
{
    const text_list words = text_split(p, wanted, "-");
    for (size_t i = 0; i < words.count; i++)
        if (!strstr(name, words.items[i]))
            return false;
    return true;
}

// Slips of the keyboard come first, and then longer names that hold the same words.
static text_list near_matches(pool *p, term_list terms, const char *wanted)
{
    text_list near = {0};
    const size_t length = strlen(wanted);
    if (length < 3 || length > LONGEST_TERM)
        return near;
    for (size_t slips = 1; slips <= (length + 2) / 4 && near.count == 0; slips++)
        LIST_EACH(const term, t, terms)
            if (edit_distance(wanted, plain_form(p, t->name)) == slips)
                text_list_add_once(p, &near, t->name);
    LIST_EACH(const term, t, terms)
        if (has_every_word(p, plain_form(p, t->name), wanted))
            text_list_add_once(p, &near, t->name);
    if (near.count > MOST_SUGGESTIONS)
        near.count = MOST_SUGGESTIONS;
    return near;
}

// A name may have several meanings: bank-conflicts is a diagnosis and a measure.
static bool print_meanings(pool *p, term_list terms, const char *word, fault *f)
{
    const char *wanted = plain_form(p, word);
    text_list printed = {0};
    LIST_EACH(const term, t, terms) {
        const bool matches =
            text_equal(plain_form(p, t->name), wanted) || text_equal(t->number, wanted);
        if (!matches || text_list_has(printed, t->title))
            continue;
        if (printed.count > 0)
            putchar('\n');
        print_term(t);
        text_list_add(p, &printed, t->title);
    }
    if (printed.count > 0)
        return true;
    const text_list near = near_matches(p, terms, wanted);
    return fault_input(
        f, "there is no diagnosis, measure or error code '%s'; 'clkit explain' lists them%s%s",
        encoding_one_line(p, word, LONGEST_TERM), near.count > 0 ? ". These come close:\n  " : "",
        text_join(p, near, "\n  "));
}

static exit_status run_explain(cli_call *call)
{
    listed_diagnoses all = {0};
    const char *word = cli_operand(call, 0);
    if (!list_all(call->pool, &all, &call->fault))
        return cli_fail(call);
    const term_list terms = list_terms(call->pool, all);
    if (word)
        return print_meanings(call->pool, terms, word, &call->fault) ? EXIT_OK : cli_fail(call);
    if (cli_value(call, "markdown"))
        print_markdown(call->pool, all);
    else
        print_names(terms);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"markdown", NULL, "print the diagnoses as a Markdown page"},
    {0},
};

const cli_command explain_command = {"explain", "[NAME]",
                                     1,         "Explain a diagnosis, a measure or an error code",
                                     options,   run_explain};
