// GitHub Actions: annotations on the student's lines, and the job's summary page.
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "report/report.h"

// ---- Annotations ----

enum {
    MOST_ANNOTATIONS = 10,  // of each kind that a step shows
    LONGEST_MESSAGE = 3000, // stays under GitHub's 4,096 when ci_inert has added its spaces
    SUMMARY_KIB = 512       // GitHub drops a summary of more than 1 MiB
};

// Of two errors, the one of the earlier rank gets the place.
typedef enum { NOT_GRADED, CAUSE, CONSEQUENCE } annotation_rank;

typedef struct {
    annotation_rank rank;
    size_t turn; // labs take turns, so that each shows its first cause
    size_t lab;
    const char *path; // or NULL
    unsigned line, column;
    const char *title;
    const char *message;
} annotation;

typedef LIST_OF(annotation) annotation_list;

// A lab's files are found in any letter case. NULL if the repository has no such file.
static const char *find_path(text_list paths, const char *file)
{
    const char *found = NULL;
    for (size_t i = 0; file && i < paths.count; i++) {
        const char *name = path_base(paths.items[i]);
        if (text_equal(name, file) || (!found && strcasecmp(name, file) == 0))
            found = paths.items[i];
    }
    return found;
}

static void put_escaped(FILE *out, const char *text, const char *special)
{
    for (const char *c = text; *c; c++) {
        if (strchr(special, *c))
            fprintf(out, "%%%02X", (unsigned)*c);
        else
            fputc(*c, out);
    }
}

static void put_annotation(FILE *out, pool *p, const char *kind, const annotation *a)
{
    fprintf(out, "::%s ", kind);
    if (a->path) {
        fputs("file=", out);
        put_escaped(out, ci_inert(p, a->path, 4 * KIB), "%\n:,");
        if (a->line > 0)
            fprintf(out, ",line=%u", a->line);
        if (a->line > 0 && a->column > 0)
            fprintf(out, ",col=%u", a->column);
        fputc(',', out);
    }
    fputs("title=", out);
    put_escaped(out, ci_inert(p, a->title, 200), "%\n:,");
    fputs("::", out);
    put_escaped(out, ci_inert(p, a->message, LONGEST_MESSAGE), "%\n");
    fputc('\n', out);
}

static void add_line(pool *p, text_list *lines, const char *label, const char *text)
{
    if (text && text[0])
        text_list_format(p, lines, "%s%s", label, text);
}

// The log comes last, since a long message loses its end.
static const char *describe(pool *p, const diagnosis *d, bool has_path)
{
    text_list lines = {0};
    if (d->file && d->line > 0 && !has_path)
        add_line(p, &lines, "", report_place(p, d->file, d->line, d->column));
    add_line(p, &lines, "", d->message);
    add_line(p, &lines, "Follows from ", d->follows_from);
    add_line(p, &lines, text_format(p, "See also line %u: ", d->other_line), d->other_source);
    add_line(p, &lines, "Case: ", d->case_text);
    add_line(p, &lines, "Why: ", d->why);
    add_line(p, &lines, "Try: ", d->advice);
    add_line(p, &lines, "Replay: ", d->replay);
    add_line(p, &lines, "", d->log);
    return text_join(p, lines, "\n");
}

// Why the record is no grade, or NULL.
static const char *why_not_graded(const result *r)
{
    for (size_t i = 0; i < r->checks.count; i++)
        if (r->checks.items[i].status == STATUS_ERROR)
            return r->checks.items[i].reason ? r->checks.items[i].reason : "";
    return r->incomplete;
}

static void add_errors(pool *p, annotation_list *errors, const result *r, size_t lab,
                       text_list paths)
{
    if (why_not_graded(r)) {
        annotation a = {.rank = NOT_GRADED,
                        .lab = lab,
                        .title = text_format(p, "%s was not graded", r->lab),
                        .message = text_format(p, "The grader or the machine is at fault. %s",
                                               why_not_graded(r))};
        LIST_APPEND(p, *errors, a);
    }
    size_t turns[CONSEQUENCE + 1] = {0};
    LIST_EACH(const check_result, check, r->checks) {
        for (size_t i = 0; check->status == STATUS_FAIL && i < check->diagnoses.count; i++) {
            const diagnosis *d = &check->diagnoses.items[i];
            annotation a = {.rank = d->follows_from ? CONSEQUENCE : CAUSE,
                            .lab = lab,
                            .path = find_path(paths, d->file),
                            .line = d->line,
                            .column = d->column,
                            .title = text_format(p, "%s (%s)", d->id, r->lab)};
            a.turn = turns[a.rank]++;
            a.message = describe(p, d, a.path != NULL);
            // A consequence with no line of its own would only crowd its cause.
            if (a.rank == CAUSE || (a.path && a.line > 0))
                LIST_APPEND(p, *errors, a);
        }
    }
}

static void add_warnings(pool *p, annotation_list *warnings, const result *r, size_t lab,
                         text_list paths)
{
    for (size_t i = 0; i < r->warnings.count; i++) {
        const warning *w = &r->warnings.items[i];
        annotation a = {.turn = i,
                        .lab = lab,
                        .path = find_path(paths, w->file),
                        .line = w->line,
                        .column = w->column,
                        .title = "Advice (costs no points)",
                        .message = w->message};
        if (a.path)
            LIST_APPEND(p, *warnings, a);
    }
}

static int compare_annotations(const void *left, const void *right)
{
    const annotation *a = left;
    const annotation *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return (a->lab > b->lab) - (a->lab < b->lab);
}

// Returns how many were left out.
static size_t put_foremost(FILE *out, pool *p, const char *kind, annotation_list list)
{
    size_t shown = list.count < MOST_ANNOTATIONS ? list.count : MOST_ANNOTATIONS;
    LIST_SORT(list, compare_annotations);
    for (size_t i = 0; i < shown; i++)
        put_annotation(out, p, kind, &list.items[i]);
    return list.count - shown;
}

void report_github_annotations(FILE *out, result_list records, const text_list *paths)
{
    LOCAL_POOL(p);
    annotation_list errors = {0};
    annotation_list warnings = {0};
    for (size_t i = 0; i < records.count; i++) {
        add_errors(p, &errors, records.items[i], i, paths[i]);
        add_warnings(p, &warnings, records.items[i], i, paths[i]);
    }
    size_t left_out = put_foremost(out, p, "error", errors);
    left_out += put_foremost(out, p, "warning", warnings);
    if (left_out > 0)
        fprintf(out, "::notice title=clkit::The job's summary has %zu more finding%s.\n", left_out,
                text_plural(left_out));
}

// ---- The summary ----

// A character reference is never markup, even in a table.
static void put_markdown(FILE *out, pool *p, const char *text)
{
    for (const char *c = encoding_one_line(p, text, 200); *c; c++) {
        if ((unsigned char)*c >= 0x80 || isalnum((unsigned char)*c) || strchr(" -/", *c))
            fputc(*c, out);
        else
            fprintf(out, "&#%d;", *c);
    }
}

static void put_row(FILE *out, pool *p, const result *r)
{
    fputs("| ", out);
    put_markdown(out, p, r->lab);
    fprintf(out, " | %s | ", report_points(p, r));
    put_markdown(out, p, report_outcome(p, r));
    fputs(" |\n", out);
}

// An indented block of code has no closing mark that its contents could imitate.
static void put_feedback(FILE *out, pool *p, const result *r, size_t room)
{
    fputs("\n### ", out);
    put_markdown(out, p, r->lab);
    fprintf(out, ": %s\n\n", report_points(p, r));
    text_list lines = text_lines(p, ci_feedback(p, r));
    for (size_t i = 0; i < lines.count; i++) {
        size_t size = strlen(lines.items[i]) + strlen("    \n");
        if (size > room) {
            fputs("\nThe rest is in the job's log.\n", out);
            return;
        }
        fprintf(out, "    %s\n", lines.items[i]);
        room -= size;
    }
}

void report_github_summary(FILE *out, result_list records)
{
    LOCAL_POOL(p);
    fputs("\n## clkit check\n", out);
    if (records.count > 0)
        fputs("\n| Lab | Points | Result |\n|---|--:|---|\n", out);
    for (size_t i = 0; i < records.count; i++)
        put_row(out, p, records.items[i]);
    fprintf(out, "\n%s\n", report_total(p, records));
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        if (report_first_problem(r) || r->incomplete || r->warnings.count > 0 ||
            result_has_status(r, STATUS_WAITING))
            put_feedback(out, p, r, SUMMARY_KIB * KIB / records.count);
    }
}

// ---- The job's repository and files ----

// The rest of `path` after the folder `root`, or NULL if it is not in there. Both are real paths.
static const char *below(const char *root, const char *path)
{
    if (!root || !text_starts(path, root))
        return NULL;
    const char *rest = path + strlen(root);
    if (rest[0] == '\0' || text_equal(root, "/"))
        return rest;
    return rest[0] == '/' ? rest + 1 : NULL;
}

static const char *nearest_repository(pool *p, const char *folder)
{
    for (; !text_equal(folder, "/"); folder = path_parent(p, folder))
        if (path_exists(path_join(p, folder, ".git")))
            return folder;
    return NULL;
}

// A workflow can check the repository out into a folder of its workspace.
static const char *repository_root(pool *p, const char *folder, const char *course_root)
{
    const char *named = ci_variable("GITHUB_WORKSPACE", NULL);
    const char *workspace = named ? path_real(p, named) : NULL;
    const char *nearest = nearest_repository(p, folder);
    if (workspace) {
        bool is_repository = path_exists(path_join(p, workspace, ".git"));
        return !is_repository && nearest && below(workspace, nearest) ? nearest : workspace;
    }
    if (nearest)
        return nearest;
    const char *real_root = path_real(p, course_root);
    return below(real_root, folder) ? real_root : path_real(p, ".");
}

// What a folder holds, as the repository names it. Nothing, if it lies outside.
static text_list repository_paths(pool *p, const char *folder, const char *course_root)
{
    const char *real = path_real(p, folder);
    const char *inside = real ? below(repository_root(p, real, course_root), real) : NULL;
    if (!inside)
        return (text_list){0};
    text_list paths = folder_names(p, real);
    for (size_t i = 0; inside[0] && i < paths.count; i++)
        paths.items[i] = path_join(p, inside, paths.items[i]);
    return paths;
}

static bool append_summary(const char *path, result_list records, fault *f)
{
    FILE *out = fopen(path, "ae");
    if (out) {
        report_github_summary(out, records);
        bool written = !ferror(out);
        if (fclose(out) == 0 && written)
            return true;
    }
    return fault_machine(f, "cannot write to %s, which GITHUB_STEP_SUMMARY names: %s", path,
                         strerror(errno));
}

bool report_github_finish(const graded_labs *labs, fault *f)
{
    pool *p = labs->pool;
    if (labs->is_list)
        report_summary(stdout, labs->records);
    text_list *paths = pool_alloc(p, labs->records.count * sizeof *paths);
    for (size_t i = 0; i < labs->records.count; i++)
        paths[i] = repository_paths(p, labs->folders.items[i], labs->course_root);
    report_github_annotations(stdout, labs->records, paths);
    const char *summary = ci_variable("GITHUB_STEP_SUMMARY", NULL);
    return !summary || append_summary(summary, labs->records, f);
}
