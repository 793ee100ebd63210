#include "course/location.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

#define INSTALLED_PROBES "lib/clkit/probes"
#define INSTALLED_COURSE "share/clkit"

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
    fault no_labs = {0};
    return course_list_labs(p, folder, &labs, &no_labs) &&
           (labs.count > 0 || path_exists(path_join(p, folder, "harness/lab.mk")));
}

static bool is_lab_folder_of(pool *p, const char *root, const char *folder)
{
    const char *real = folder ? path_real(p, folder) : NULL;
    return real && text_equal(path_parent(p, real), path_join(p, root, "labs"));
}

// All that lies inside a handout is the student's, even what looks like a course of its own.
static const char *course_around_here(pool *p, const course_wish *wish, const char **passed_over)
{
    const char *found = NULL;
    text_list folders = folders_up_from(p, path_real(p, "."));
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (wish->trusted && path_exists(path_join(p, folder, ".clkit-handout")) &&
            !is_lab_folder_of(p, folder, wish->from)) {
            *passed_over = folder;
            found = NULL;
        } else if (!found && is_course(p, folder)) {
            found = folder;
        }
    }
    return found;
}

static bool locate_installed(pool *p, const char *prefix, const course_wish *wish, course *c,
                             fault *f)
{
    c->own = path_real(p, path_join(p, prefix, INSTALLED_COURSE));
    c->probes = path_join(p, prefix, INSTALLED_PROBES);
    c->root = c->root ? c->root : course_around_here(p, wish, &c->passed_over);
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

bool course_locate(pool *p, const course_wish *wish, course *c, fault *f)
{
    const char *chosen = getenv("CLKIT_COURSE");
    c->root = chosen ? path_real(p, chosen) : NULL;
    if (chosen && !c->root)
        return fault_input(f, "CLKIT_COURSE names %s, which does not exist", chosen);
    const char *program = path_real(p, "/proc/self/exe");
    if (!program)
        return fault_machine(f, "cannot find this program through /proc/self/exe");
    const char *home = path_parent(p, program);
    return is_installed_in(p, home) ? locate_installed(p, path_parent(p, home), wish, c, f)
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
