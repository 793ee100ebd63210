// clkit new-lab: starts an instructor's own lab from the template.
#include "cli/cli.h"
#include "report/report.h"
#include "ship/contents.h"
#include "ship/draft.h"

#define PATCH_SCRIPT "scripts/make-patch.sh"
#define IGNORE_FILE "solutions/.gitignore"
#define IGNORE_ALL "*"

typedef struct {
    pool *pool;
    const char *root;   // of the course that gets the lab
    const char *source; // of the course that has the template
    const char *template;
    bool is_handout;
    bool has_host;
    bool is_project;
    lab_naming name;
    draft_files files;
    fault *fault;
} new_lab;

// A handout has no template, and then that of the program's own course serves.
static bool find_source(new_lab *n)
{
    const char *roots[] = {n->root, course_home(n->pool)};
    for (size_t i = 0; i < COUNT_OF(roots) && !n->source; i++)
        if (contents_template_in(n->pool, roots[i], n->template))
            n->source = roots[i];
    return n->source || fault_input(n->fault,
                                    "%s has no templates/%s/. Run the installed clkit there, "
                                    "or a checkout's with CLKIT_COURSE set to that folder",
                                    n->root, n->template);
}

// Whatever is there has its name, even if it is only half of a lab.
static bool add_entries(const new_lab *n, const char *root, const char *side, text_list *paths)
{
    const char *folder = path_join(n->pool, root, side);
    text_list names = {0};
    if (path_exists(folder) && !folder_list(n->pool, folder, &names, n->fault))
        return false;
    for (size_t i = 0; i < names.count; i++)
        text_list_add(n->pool, paths, path_join(n->pool, side, names.items[i]));
    return true;
}

// A handout may get the rest of its course's labs later, so their numbers are passed over.
static bool choose_name(new_lab *n, const char *wanted)
{
    text_list taken = {0};
    text_list reserved = {0};
    return add_entries(n, n->root, "labs", &taken) &&
           add_entries(n, n->root, "solutions", &taken) &&
           (!n->is_handout || add_entries(n, n->source, "labs", &reserved)) &&
           naming_choose(n->pool, wanted, taken, reserved, &n->name, n->fault);
}

static bool add_patch_script(new_lab *n)
{
    pool *p = n->pool;
    if (path_exists(path_join(p, n->root, PATCH_SCRIPT)))
        return true;
    draft_file script = {PATCH_SCRIPT,
                         file_read_text(p, path_join(p, n->source, PATCH_SCRIPT), MIB, n->fault),
                         true};
    LIST_APPEND(p, n->files, script);
    return script.text != NULL;
}

// The rule stands inside solutions/, where no change to the handout's own .gitignore can undo it.
static bool hide_solutions(new_lab *n)
{
    pool *p = n->pool;
    const char *path = path_join(p, n->root, IGNORE_FILE);
    if (!path_exists(path)) {
        draft_file rule = {.path = IGNORE_FILE,
                           .text = "# Answers must not reach students.\n" IGNORE_ALL "\n"};
        LIST_APPEND(p, n->files, rule);
        return true;
    }
    const char *text = file_read_text(p, path, MIB, n->fault);
    if (!text)
        return false;
    text_list rules = text_split(p, text, "\n");
    return (rules.count > 0 && text_equal(rules.items[rules.count - 1], IGNORE_ALL)) ||
           fault_input(n->fault,
                       "%s could let git give the answers to students. Make '" IGNORE_ALL
                       "' its last line, or remove it",
                       path);
}

static void print_project_steps(const new_lab *n)
{
    const char *folder = n->name.folder;
    printf("Wrote an open project, in %s:\n", n->root);
    printf("  labs/%s/       what students get\n", folder);
    printf("  solutions/%s/  a small project that passes, from which the starter is cut\n\n",
           folder);
    printf("To make it your own:\n");
    printf("  1. In labs/%s/, edit lab.ini and README.md.\n", folder);
    printf("  2. clkit audit %s\n\n", n->name.number);
    printf("The guide is in %s/docs/writing-labs.md\n", n->source);
}

static void print_next_steps(const new_lab *n)
{
    const char *folder = n->name.folder;
    const char *number = n->name.number;
    printf("Wrote a lab %s, in %s:\n", n->has_host ? "that reverses an array" : "of two puzzles",
           n->root);
    printf("  labs/%s/       what students get\n", folder);
    printf("  solutions/%s/  the answer, mistakes and other right answers\n\n", folder);
    printf("To make it your own:\n");
    printf("  1. Write the answer in solutions/%s/: kernel.cl%s.\n", folder,
           n->has_host ? " and host.c" : "");
    printf("  2. In labs/%s/, edit reference.c, lab.ini and README.md.\n", folder);
    printf("  3. Replace the mistakes and alternatives, using " PATCH_SCRIPT ".\n");
    printf("  4. clkit audit --write-starters %s\n", number);
    printf("  5. clkit audit %s --mutate\n\n", number);
    printf("The tutorial is in %s/docs/writing-labs.md\n", n->source);
}

static void warn_of_solutions(void)
{
    fflush(stdout);
    fputc('\n', stderr);
    report_paragraph(
        stderr, 0, "Warning: ",
        "This folder is a handout, and solutions/ must not reach students. Git "
        "ignores it here, so keep a copy elsewhere. Leave it out of any archive or "
        "shared folder, and do not commit the edited copies that you make patches from.");
}

static exit_status run_new_lab(cli_call *call)
{
    pool *p = call->pool;
    const char *wanted = cli_operand(call, 0);
    if (!wanted) {
        fault_input(&call->fault, "name the new lab, as in 'clkit new-lab 18-blur'");
        return cli_fail(call);
    }
    const bool is_project = cli_value(call, "project") != NULL;
    if (is_project && cli_value(call, "kernels-alone")) {
        fault_input(&call->fault, "give --project or --kernels-alone, not both");
        return cli_fail(call);
    }
    const course *c = course_open_to_change(p, &call->fault);
    if (!c)
        return cli_fail(call);
    const bool has_host = !cli_value(call, "kernels-alone");
    new_lab n = {.pool = p,
                 .template = is_project ? "project"
                             : has_host ? "lab"
                                        : "puzzles",
                 .is_project = is_project,
                 .has_host = has_host,
                 .root = c->root,
                 .is_handout = path_exists(path_join(p, c->root, MARKER_FILE)),
                 .fault = &call->fault};
    // The rule for git is the first file, so no answer is ever on disk without it.
    if (!find_source(&n) || !choose_name(&n, wanted) || (n.is_handout && !hide_solutions(&n)) ||
        !add_patch_script(&n) ||
        !draft_from_template(p,
                             path_join(p, n.source, contents_template_in(p, n.source, n.template)),
                             &n.name, &n.files, n.fault) ||
        !draft_write(p, n.files, n.root, n.fault))
        return cli_fail(call);
    (n.is_project ? print_project_steps : print_next_steps)(&n);
    if (n.is_handout)
        warn_of_solutions();
    return EXIT_OK;
}

static const cli_option options[] = {
    {"kernels-alone", NULL, "make a lab of puzzles, which has no host code"},
    {"project", NULL, "make an open project, which students build with their own Makefile"},
    {0},
};

const cli_command new_lab_command = {
    "new-lab", "NAME", 1, "Start a lab of your own, such as 18-blur", options, run_new_lab};
