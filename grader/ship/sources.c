#include "ship/sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "ship/points.h"

#define STORED_SETTING "CLKIT_STARTERS=stored"

// Without the ends of lines and of the file, which editors change unasked.
static const char *text_at(pool *p, const char *folder, const char *name)
{
    const char *text = file_read_text(p, path_join(p, folder, name), 16 * MIB, NULL);
    return text ? text_trim(p, text) : NULL;
}

static const char *edited_in_place(pool *p, const lab *l, const char *name, bool has_solution)
{
    const char *number = lab_number(p, l);
    return text_format(
        p,
        "labs/%s/%s differs from its starter, and could be an answer. If it is the new starter, "
        "%s. If it is an answer, run 'clkit reset %s', which keeps a copy",
        l->name, name,
        has_solution ? text_format(p,
                                   "make the change in solutions/%s/%s and run 'clkit audit "
                                   "--write-starters %s'",
                                   l->name, name, number)
                     : "copy it to the lab's " STARTER_FOLDER "/",
        number);
}

static bool check_starter(pool *p, const course *c, const lab *l, const char *name,
                          text_list *notes, fault *f)
{
    const char *stored = text_at(p, path_join(p, l->folder, STARTER_FOLDER), name);
    const char *in_place = text_at(p, l->folder, name);
    const char *solution = text_at(p, course_solution_folder(p, c, l), name);
    const char *cut = solution ? starter_from_solution(p, name, solution, &(fault){0}) : NULL;
    cut = cut ? text_trim(p, cut) : NULL;
    bool is_edited = in_place && !text_equal(in_place, stored);
    bool is_solved =
        is_edited && (text_equal(in_place, solution) || strstr(in_place, STARTER_FENCE_BEGIN));
    // Where .starter/ alone was edited, the edit is what ships.
    if (!stored || (cut && text_equal(in_place, cut)))
        return true;
    const char *why = NULL;
    if (is_edited && !is_solved)
        why = edited_in_place(p, l, name, solution != NULL);
    else if (solution && !text_equal(cut, stored))
        why = text_format(p,
                          "solutions/%s/%s no longer gives the lab's starter. To ship the "
                          "solution's, run 'clkit audit --write-starters %s'",
                          l->name, name, lab_number(p, l));
    if (why && !text_equal(getenv("CLKIT_STARTERS"), "stored"))
        return fault_input(f, "%s. To ship " STARTER_FOLDER "/ as it is, set " STORED_SETTING, why);
    if (why || is_solved)
        text_list_format(p, notes, "Took labs/%s/%s from " STARTER_FOLDER "/, and not from %s.",
                         l->name, name, is_edited ? "the file in place" : "the solution");
    return true;
}

bool sources_check(pool *p, const course *c, const lab *l, text_list *notes, fault *f)
{
    for (size_t i = 0; i < l->files.count; i++)
        if (!check_starter(p, c, l, l->files.items[i], notes, f))
            return false;
    if (points_mended_readme(p, l))
        text_list_format(p, notes,
                         "Took the table of points in labs/%s/README.md from lab.ini. Read its "
                         "words again; 'clkit audit --write-starters %s' mends the course's copy.",
                         l->name, lab_number(p, l));
    return true;
}
