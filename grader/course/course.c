#include "course/course.h"

#include "base/encoding.h"
#include "course/location.h"

static const course *open_course(pool *p, const course_wish *wish, fault *f)
{
    course *c = pool_alloc(p, sizeof *c);
    return course_locate(p, wish, c, f) && course_list_labs(p, c->root, &c->labs, f) ? c : NULL;
}

const course *course_open(pool *p, fault *f)
{
    return open_course(p, &(course_wish){0}, f);
}

const course *course_open_trusted(pool *p, const char *from, fault *f)
{
    return open_course(p, &(course_wish){.trusted = true, .from = from}, f);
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

const char *course_describe(pool *p, const course *c)
{
    return text_format(p, "%s%s", encoding_one_line(p, c->root, 4 * KIB),
                       c->is_installed ? " (installed)" : "");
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
