#include "ship/autograder.h"

#include <sys/random.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/zip.h"

#define SECRET_FILE ".clkit/autograder-secret"

static void add_file(pool *p, contents *files, const char *path, const char *text, bool is_program)
{
    shipped_file file = {.path = path, .data = bytes_of(text), .is_program = is_program};
    LIST_APPEND(p, *files, file);
}

// Read as text, since a shell cannot run the CRLF of a checkout made on Windows.
static bool add_template(pool *p, template_place source, const char *path, contents *files,
                         fault *f)
{
    const char *text = file_read_text(p, path_join(p, source.owner.root, source.path), MIB, f);
    if (text)
        add_file(p, files, path, contents_mend_template(p, bytes_of(text)).data,
                 text_ends(source.path, ".sh"));
    return text != NULL;
}

// The two scripts come from one folder. A course's own folder need not have a Dockerfile.
static bool add_templates(pool *p, const course *c, contents *files, fault *f)
{
    const template_place folder = contents_find_template(p, c, "gradescope");
    const template_place setup = {folder.owner, path_join(p, folder.path, "setup.sh")};
    const template_place run = {folder.owner, path_join(p, folder.path, "run_autograder.sh")};
    const template_place docker = contents_find_template(p, c, "gradescope/Dockerfile");
    return add_template(p, setup, "setup.sh", files, f) &&
           add_template(p, run, "run_autograder", files, f) &&
           add_template(p, docker, "Dockerfile", files, f);
}

static const char *settings(pool *p, const lab *l, autograder_limits limits)
{
    return text_format(p,
                       "# Written by clkit package, format 1.\n"
                       "LAB=%s\nTIMEOUT_SECONDS=%u\nMEMORY_MB=%u\n%s%s",
                       text_shell_word(p, l->name), limits.timeout_seconds, limits.memory_mb,
                       limits.has_leaderboard ? "LEADERBOARD=yes\n" : "",
                       limits.hold ? text_format(p, "HOLD=%s\n", limits.hold) : "");
}

static bool can_rank(const lab *l, contents files, fault *f)
{
    if (!text_after(contents_find(files, "run_autograder")->data.data, "--leaderboard"))
        return fault_input(f, "the course's own run_autograder.sh does not pass --leaderboard to "
                              "clkit autograde, so there can be no leaderboard");
    return lab_cost_check(l) ||
           fault_input(f,
                       "%s has nothing for a leaderboard to rank: it needs a check with "
                       "'measure = cost' and 'solution'",
                       l->name);
}

static bool can_hold(contents files, fault *f)
{
    return text_after(contents_find(files, "run_autograder")->data.data, "--hold") ||
           fault_input(f, "the course's own run_autograder.sh does not pass --hold to clkit "
                          "autograde, so results cannot be held");
}

const char *autograder_visibility(const char *hold, fault *f)
{
    if (text_equal(hold, "due"))
        return "after_due_date";
    if (text_equal(hold, "published"))
        return "after_published";
    fault_input(f, "--hold takes due or published, not '%s'", hold);
    return NULL;
}

static const char *stored_secret(pool *p, const course *c)
{
    const char *text = file_read_text(p, path_join(p, c->root, SECRET_FILE), KIB, NULL);
    return text && *text_trim(p, text) ? text_trim(p, text) : NULL;
}

static bool store_secret(pool *p, const course *c, const char *secret)
{
    const char *path = path_join(p, c->root, SECRET_FILE);
    if (c->is_installed || !folder_make(path_parent(p, path), &(fault){0}))
        return false;
    mode_t before = umask(077);
    bool stored = file_store(path, bytes_of(secret), &(fault){0});
    umask(before);
    return stored;
}

bool autograder_add_secret(pool *p, const course *c, contents *files, bool *is_kept, fault *f)
{
    const char *secret = stored_secret(p, c);
    *is_kept = secret != NULL;
    if (!secret) {
        char drawn[32];
        if (getrandom(drawn, sizeof drawn, 0) != sizeof drawn)
            return fault_machine(f, "the system gives no random numbers");
        secret = digest_hex(p, (bytes){drawn, sizeof drawn});
        *is_kept = store_secret(p, c, secret);
    }
    add_file(p, files, AUTOGRADER_COURSE_FOLDER "/" SECRET_FILE, secret, false);
    return true;
}

void autograder_seed(pool *p, const course *c, const submission *upload, uint64_t largest,
                     uint64_t *seed)
{
    const char *all = stored_secret(p, c);
    if (!all)
        return;
    LIST_EACH(const submission_file, file, *upload)
        all = text_format(p, "%s\n%s %s", all, file->name,
                          file->text ? digest_hex(p, bytes_of(file->text)) : "none");
    *seed = digest_number(bytes_of(all)) % largest + 1;
}

static const char *hidden_path(pool *p, const lab *l)
{
    return text_format(p, AUTOGRADER_COURSE_FOLDER "/solutions/%s/hidden.ini", l->name);
}

// The one file of solutions/ that ever leaves the course.
static bool add_hidden_cases(pool *p, const course *c, const lab *l, contents *files, fault *f)
{
    const char *source = path_join(p, course_solution_folder(p, c, l), "hidden.ini");
    if (!path_exists(source))
        return true;
    const char *text = file_read_text(p, source, MIB, f);
    if (text)
        add_file(p, files, hidden_path(p, l), text, false);
    return text != NULL;
}

bool autograder_contents(pool *p, const course *c, const lab *l, autograder_limits limits,
                         contents *files, fault *f)
{
    const course grader = contents_source_of(p, c, "grader");
    contents sources = {0};
    if (!add_templates(p, c, files, f) || !contents_add_grader(p, &grader, &sources, f) ||
        !contents_add_lab(p, c, l, &sources, f) ||
        (limits.has_leaderboard && !can_rank(l, *files, f)) ||
        (limits.hold && !can_hold(*files, f)))
        return false;
    add_file(p, files, "settings.sh", settings(p, l, limits), false);
    for (size_t i = 0; i < sources.count; i++) {
        shipped_file file = sources.items[i];
        file.path = path_join(p, AUTOGRADER_COURSE_FOLDER, file.path);
        LIST_APPEND(p, *files, file);
    }
    return add_hidden_cases(p, c, l, files, f);
}

bool autograder_has_hidden_cases(pool *p, const lab *l, contents files)
{
    return contents_find(files, hidden_path(p, l)) != NULL;
}

bool zip_store(const char *path, contents files, fault *f)
{
    LOCAL_POOL(p);
    zip_writer *zip = zip_begin(p);
    LIST_EACH(const shipped_file, file, files)
        zip_add(zip, file->path, file->data, file->is_program ? 0755 : 0644);
    bytes packed = {0};
    return zip_finish(zip, path, &packed, f) && file_store(path, packed, f);
}
