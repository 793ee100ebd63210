#include "lab/course.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/folder.h"
#include "base/lab_name.h"

// The nearest folder above the program that holds `entry`.
static const char *find_above_program(pool *p, const char *entry)
{
    const char *folder = path_real(p, "/proc/self/exe");
    while (folder && !text_equal(folder, "/")) {
        folder = path_parent(p, folder);
        if (path_exists(path_join(p, folder, entry)))
            return folder;
    }
    return NULL;
}

static bool find_folders(pool *p, course *c, fault *f)
{
    const char *build = find_above_program(p, "probes/driver");
    if (!build)
        return fault_machine(f, "the probes are not built; run make");
    c->probes = path_join(p, build, "probes");
    const char *chosen = getenv("CLKIT_COURSE");
    c->root = chosen ? path_real(p, chosen) : find_above_program(p, "harness/lab.mk");
    if (!c->root && chosen)
        return fault_input(f, "CLKIT_COURSE names %s, which does not exist", chosen);
    if (!c->root)
        return fault_machine(f, "there is no course above this program; set CLKIT_COURSE");
    return true;
}

const course *course_open(pool *p, fault *f)
{
    course *c = pool_alloc(p, sizeof *c);
    text_list names = {0};
    if (!find_folders(p, c, f) || !folder_list(p, path_join(p, c->root, "labs"), &names, f))
        return NULL;
    for (size_t i = 0; i < names.count; i++)
        if (path_exists(text_format(p, "%s/labs/%s/lab.ini", c->root, names.items[i])))
            text_list_add(p, &c->labs, names.items[i]);
    return c;
}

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
