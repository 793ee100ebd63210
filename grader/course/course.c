// The program runs from a checkout's or a handout's build/, or from an installation, which it finds
// from its own path so that it can be moved:
//
//     PREFIX/bin/clkit    PREFIX/lib/clkit/probes/    PREFIX/share/clkit/labs/
#include "course/course.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"

#define INSTALLED_PROBES "lib/clkit/probes"
#define INSTALLED_COURSE "share/clkit"

// See course_open_trusted.
typedef struct {
    bool trusted;
    const char *from;
} course_request;

// ---- Where the course is ----

bool course_list_labs(pool *p, const char *root, text_list *labs, fault *f)
{
    text_list names = {0};
    if (!folder_list(p, path_join(p, root, "labs"), &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (path_exists(text_format(p, "%s/labs/%s/lab.ini", root, names.items[i])))
            text_list_add(p, labs, names.items[i]);
    return true;
}

// `start` and the folders above it, nearest first.
static text_list folders_up_from(pool *p, const char *start)
{
    text_list folders = {0};
    for (const char *at = start; at; at = text_equal(at, "/") ? NULL : path_parent(p, at))
        text_list_add(p, &folders, at);
    return folders;
}

static const char *nearest_with(pool *p, const char *start, const char *entry)
{
    text_list folders = folders_up_from(p, start);
    for (size_t i = 0; i < folders.count; i++)
        if (path_exists(path_join(p, folders.items[i], entry)))
            return folders.items[i];
    return NULL;
}

// Anyone could leave labs in a folder that everyone shares, such as /tmp.
static bool is_course(pool *p, const char *folder)
{
    struct stat about;
    if (stat(folder, &about) != 0 || ((about.st_mode & S_ISVTX) && (about.st_mode & S_IWOTH)))
        return false;
    text_list labs = {0};
    return course_list_labs(p, folder, &labs, NULL) &&
           (labs.count > 0 || path_exists(path_join(p, folder, "harness/lab.mk")));
}

static bool is_lab_folder_of(pool *p, const char *root, const char *folder)
{
    const char *real = folder ? path_real(p, folder) : NULL;
    return real && text_equal(path_parent(p, real), path_join(p, root, "labs"));
}

// All that lies inside a handout is the student's, even what looks like a course of its own.
static const char *course_around_here(pool *p, const course_request *request,
                                      const char **passed_over)
{
    const char *found = NULL;
    text_list folders = folders_up_from(p, path_real(p, "."));
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (request->trusted && path_exists(path_join(p, folder, ".clkit-handout")) &&
            !is_lab_folder_of(p, folder, request->from)) {
            *passed_over = folder;
            found = NULL;
        } else if (!found && is_course(p, folder)) {
            found = folder;
        }
    }
    return found;
}

static bool locate_installed(pool *p, const char *prefix, const course_request *request, course *c,
                             fault *f)
{
    c->own = path_real(p, path_join(p, prefix, INSTALLED_COURSE));
    c->probes = path_join(p, prefix, INSTALLED_PROBES);
    c->root = c->root ? c->root : course_around_here(p, request, &c->passed_over);
    c->root = c->root ? c->root : c->own;
    c->is_installed = text_equal(c->root, c->own);
    return c->root || fault_machine(f, "%s is missing; install clkit again, or set CLKIT_COURSE",
                                    path_join(p, prefix, INSTALLED_COURSE));
}

static bool locate_built(pool *p, const char *home, course *c, fault *f)
{
    const char *build = nearest_with(p, home, "probes/driver");
    if (!build && text_equal(path_base(home), "bin"))
        return fault_machine(f, "%s is missing; install clkit again with 'make install'",
                             path_join(p, path_parent(p, home), INSTALLED_PROBES));
    if (!build)
        return fault_machine(f, "the probes are not built; run make");
    c->probes = path_join(p, build, "probes");
    c->own = nearest_with(p, home, "harness/lab.mk");
    c->root = c->root ? c->root : c->own;
    return c->root || fault_machine(f, "there is no course above this program; set CLKIT_COURSE");
}

// `home` is the folder that holds the program.
static bool is_installed_in(pool *p, const char *home)
{
    return text_equal(path_base(home), "bin") &&
           path_exists(path_join(p, path_parent(p, home), INSTALLED_PROBES "/driver"));
}

// Fills in everything but the labs.
static bool locate(pool *p, const course_request *request, course *c, fault *f)
{
    const char *chosen = getenv("CLKIT_COURSE");
    c->root = chosen ? path_real(p, chosen) : NULL;
    if (chosen && !c->root)
        return fault_input(f, "CLKIT_COURSE names %s, which does not exist", chosen);
    const char *program = path_real(p, "/proc/self/exe");
    if (!program)
        return fault_machine(f, "cannot find this program through /proc/self/exe");
    const char *home = path_parent(p, program);
    return is_installed_in(p, home) ? locate_installed(p, path_parent(p, home), request, c, f)
                                    : locate_built(p, home, c, f);
}

const char *course_home(pool *p)
{
    const char *program = path_real(p, "/proc/self/exe");
    if (!program)
        return NULL;
    const char *folder = path_parent(p, program);
    if (is_installed_in(p, folder))
        return path_real(p, path_join(p, path_parent(p, folder), INSTALLED_COURSE));
    return nearest_with(p, folder, "harness/lab.mk");
}

static const course *open_course(pool *p, const course_request *request, fault *f)
{
    course *c = pool_alloc(p, sizeof *c);
    return locate(p, request, c, f) && course_list_labs(p, c->root, &c->labs, f) ? c : NULL;
}

const course *course_open(pool *p, fault *f)
{
    return open_course(p, &(course_request){0}, f);
}

const course *course_open_trusted(pool *p, const char *from, fault *f)
{
    return open_course(p, &(course_request){.trusted = true, .from = from}, f);
}

const course *course_open_to_change(pool *p, fault *f)
{
    const course *c = course_open(p, f);
    if (!c || !c->is_installed)
        return c;
    fault_input(f,
                "this command works in a course of your own, and %s is the installed one.\n"
                "Make a copy to work in with 'clkit handout DIR' and run this there,\n"
                "or set CLKIT_COURSE to your course's folder.",
                c->root);
    return NULL;
}

const char *course_describe(pool *p, const course *c)
{
    return text_format(p, "%s%s", encoding_one_line(p, c->root, 4 * KIB),
                       c->is_installed ? " (installed)" : "");
}

// ---- Its labs ----

const char *course_current_lab(pool *p, const course *c)
{
    const char *here = path_real(p, ".");
    for (size_t i = 0; here && i < c->labs.count; i++)
        if (text_starts(path_join(p, here, ""),
                        text_format(p, "%s/labs/%s/", c->root, c->labs.items[i])))
            return c->labs.items[i];
    return NULL;
}

const lab *course_load_lab(pool *p, const course *c, const char *name, fault *f)
{
    const char *all = text_join(p, c->labs, "\n  ");
    name = name ? name : course_current_lab(p, c);
    if (!name) {
        fault_input(f, "name a lab, or run this in a lab's folder. The labs are:\n  %s", all);
        return NULL;
    }
    // Tab completion gives "labs/04-grid-rounding/".
    text_list steps = text_split(p, name, "/");
    const char *last_step = steps.count > 0 ? steps.items[steps.count - 1] : name;
    text_list matches = {0};
    for (size_t i = 0; i < c->labs.count; i++)
        if (lab_name_matches(p, c->labs.items[i], last_step))
            text_list_add(p, &matches, c->labs.items[i]);
    if (matches.count == 1)
        return lab_load(p, text_format(p, "%s/labs/%s", c->root, matches.items[0]), f);
    name = encoding_one_line(p, name, 200);
    if (matches.count == 0)
        fault_input(f, "there is no lab '%s'. The labs are:\n  %s", name, all);
    else
        fault_input(f, "'%s' could be %s", name, text_join(p, matches, " or "));
    return NULL;
}

const char *course_solution_folder(pool *p, const course *c, const lab *l)
{
    return text_format(p, "%s/solutions/%s", c->root, l->name);
}

const lab *course_load_whole_lab(pool *p, const course *c, const char *name, fault *f)
{
    const lab *l = course_load_lab(p, c, name, f);
    if (!l)
        return NULL;
    return lab_with_hidden_cases(p, l, path_join(p, course_solution_folder(p, c, l), "hidden.ini"),
                                 f);
}

bool course_is_renumbering(const char *a, const char *b)
{
    const size_t digits[] = {strspn(a, DIGITS), strspn(b, DIGITS)};
    return digits[0] > 0 && digits[1] > 0 && !text_equal(a, b) &&
           text_equal(a + digits[0], b + digits[1]);
}

// ---- Starters ----

// No check notices a model answer in a starter, as one does code.
static bool is_misspelt_fence(pool *p, const char *path, const char *line)
{
    const char *lower = text_lower(p, line);
    const char *letters = lower + strcspn(lower, "abcdefghijklmnopqrstuvwxyz");
    return text_ends(path, ".md") && !text_equal(line, STARTER_FENCE_BEGIN) &&
           (text_starts(letters, "solution begin") || text_starts(letters, "begin solution"));
}

// "    //> return 0;" becomes "    return 0;".
static const char *without_mark(pool *p, const char *line)
{
    int indent = (int)strspn(line, " \t");
    const char *rest = line + indent + strlen("//>");
    rest += *rest == ' ';
    return *rest ? text_format(p, "%.*s%s", indent, line, rest) : "";
}

const char *starter_from_solution(pool *p, const char *path, const char *solution, fault *f)
{
    text_list lines = text_lines(p, solution);
    text_list kept = {0};
    size_t fence_line = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_trim(p, lines.items[i]);
        bool begins = text_equal(line, STARTER_FENCE_BEGIN);
        bool ends = text_equal(line, STARTER_FENCE_END);
        bool marked = text_starts(line, "//>");
        if (!fence_line && is_misspelt_fence(p, path, line)) {
            fault_input(f,
                        "%s:%zu: '%s' is no fence, so the answer would be handed out; write '%s'",
                        path, i + 1, line, STARTER_FENCE_BEGIN);
            return NULL;
        }
        if (fence_line ? begins : ends || marked) {
            fault_input(f, "%s:%zu: '%s' stands %s a fence", path, i + 1, line,
                        fence_line ? "inside" : "outside");
            return NULL;
        }
        if (begins || ends)
            fence_line = begins ? i + 1 : 0;
        else if (marked || !fence_line)
            text_list_add(p, &kept, marked ? without_mark(p, lines.items[i]) : lines.items[i]);
    }
    if (fence_line) {
        fault_input(f, "%s:%zu: this fence has no '%s'", path, fence_line, STARTER_FENCE_END);
        return NULL;
    }
    return text_format(p, "%s\n", text_join(p, kept, "\n"));
}
