#include "cli/ci_formats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/student.h"
#include "report/ci.h"
#include "report/report.h"

#define RESULT_FILE "result.json"
#define TAG_PREFIX "submit/"

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[0] ? value : otherwise;
}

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
    const char *named = variable("GITHUB_WORKSPACE", NULL);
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
    text_list paths = {0};
    fault unreadable = {0};
    const char *real = path_real(p, folder);
    const char *inside = real ? below(repository_root(p, real, course_root), real) : NULL;
    if (!inside || !folder_list(p, real, &paths, &unreadable))
        return (text_list){0};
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

bool github_finish(const graded_labs *labs, fault *f)
{
    pool *p = labs->pool;
    text_list *paths = pool_alloc(p, labs->records.count * sizeof *paths);
    for (size_t i = 0; i < labs->records.count; i++)
        paths[i] = repository_paths(p, labs->folders.items[i], labs->course_root);
    report_github_annotations(stdout, labs->records, paths);
    const char *summary = variable("GITHUB_STEP_SUMMARY", NULL);
    return !summary || append_summary(summary, labs->records, f);
}

static const char *utc_now(pool *p)
{
    enum { ROOM = 32 };
    char *text = pool_alloc(p, ROOM);
    time_t now = time(NULL);
    struct tm parts;
    strftime(text, ROOM, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    return text;
}

// The runner sets all of these, and then stamps its own owner, type and time on the result.
static classroom_facts read_facts(pool *p)
{
    const char *commit = variable("COMMIT_URL", "local");
    return (classroom_facts){.classroom = variable("CLASSROOM", "local"),
                             .assignment = variable("ASSIGNMENT", "local"),
                             .assignment_type = variable("ASSIGNMENT_TYPE", "individual"),
                             .owner = variable("OWNER", variable("USERNAME", "local")),
                             .submission = variable("SUBMISSION_TAG", TAG_PREFIX "local"),
                             .commit = commit,
                             .release = variable("RELEASE_URL", "local"),
                             .review = variable("REVIEW_URL", commit),
                             .datetime = utc_now(p)};
}

static void tell_of_unset_variables(pool *p)
{
    static const char *const needed[] = {"CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL",
                                         "RELEASE_URL"};
    text_list unset = {0};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!variable(needed[i], NULL))
            text_list_add(p, &unset, needed[i]);
    if (unset.count > 0)
        student_tell(p, text_format(p, "Not set, so " RESULT_FILE " says \"local\" instead: %s.",
                                    text_join(p, unset, ", ")));
}

bool classroom50_prepare(pool *p, fault *f)
{
    const char *tag = read_facts(p).submission;
    if (unlink(RESULT_FILE) != 0 && errno != ENOENT)
        return fault_input(f, "cannot replace " RESULT_FILE ": %s", strerror(errno));
    if (!text_starts(tag, TAG_PREFIX))
        return fault_input(f, "SUBMISSION_TAG must start with " TAG_PREFIX ", but is '%s'", tag);
    tell_of_unset_variables(p);
    return true;
}

bool classroom50_finish(const graded_labs *labs, fault *f)
{
    pool *p = labs->pool;
    classroom_facts facts = read_facts(p);
    const char *json = report_classroom50(p, labs->records, &facts);
    fputs(json, stdout);
    // The result has no place for the reason, so the log must give it.
    for (size_t i = 0; i < labs->records.count; i++)
        if (!result_is_complete(labs->records.items[i]))
            student_tell(p, ci_feedback(p, labs->records.items[i]));
    return file_write(RESULT_FILE, bytes_of(json), f);
}
