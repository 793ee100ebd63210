// clkit explain: what a diagnosis means. With --markdown it prints docs/diagnoses.md.
#include "cli/cli.h"
#include "course/catalogue.h"
#include "report/report.h"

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

static void print_ids(listed_diagnoses all)
{
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || !text_equal(all.items[i].part, all.items[i - 1].part))
            printf("%s\n", all.items[i].part);
        printf("  %s\n", all.items[i].entry.id);
    }
}

static bool print_one(listed_diagnoses all, const char *id, fault *f)
{
    for (size_t i = 0; i < all.count; i++) {
        const catalogue_entry *entry = &all.items[i].entry;
        if (!text_equal(entry->id, id))
            continue;
        printf("%s\n", id);
        if (entry->what)
            report_paragraph(stdout, 2, "", entry->what);
        report_paragraph(stdout, 2, "Why:  ", entry->why);
        report_paragraph(stdout, 2, "Try:  ", entry->advice);
        return true;
    }
    return fault_input(f, "there is no diagnosis '%s'; 'clkit explain' lists them", id);
}

static exit_status run_explain(cli_call *call)
{
    listed_diagnoses all = {0};
    const char *id = cli_operand(call, 0);
    if (!list_all(call->pool, &all, &call->fault))
        return cli_fail(call);
    if (id)
        return print_one(all, text_lower(call->pool, id), &call->fault) ? EXIT_OK : cli_fail(call);
    if (cli_value(call, "markdown"))
        print_markdown(call->pool, all);
    else
        print_ids(all);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"markdown", NULL, "print all of them as a Markdown page"},
    {0},
};

const cli_command explain_command = {"explain", "[DIAGNOSIS]",
                                     1,         "Say what a diagnosis means, or list them all",
                                     options,   run_explain};
