#include "ship/autograder.h"

#define TEMPLATES "grader/ship/templates/gradescope"
#define KIT "kit"

static void add_file(pool *p, contents *files, const char *path, const char *text, bool is_program)
{
    shipped_file file = {.path = path, .data = bytes_of(text), .is_program = is_program};
    LIST_APPEND(p, *files, file);
}

// Read as text, since a shell cannot run the CRLF of a checkout made on Windows.
static bool add_template(pool *p, const course *c, const char *source, const char *path,
                         contents *files, fault *f)
{
    const char *text =
        file_read_text(p, text_format(p, "%s/" TEMPLATES "/%s", c->root, source), MIB, f);
    if (text)
        add_file(p, files, path, text, text_ends(source, ".sh"));
    return text != NULL;
}

static const char *settings(pool *p, const lab *l, autograder_limits limits)
{
    return text_format(p,
                       "# Written by clkit package, format 1.\n"
                       "LAB=%s\nTIMEOUT_SECONDS=%u\nMEMORY_MB=%u\n",
                       text_shell_word(p, l->name), limits.timeout_seconds, limits.memory_mb);
}

static const char *hidden_path(pool *p, const lab *l)
{
    return text_format(p, KIT "/solutions/%s/hidden.ini", l->name);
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
    const course frame = contents_source_of(p, c, TEMPLATES);
    const course docker = contents_source_of(p, c, TEMPLATES "/Dockerfile");
    const course grader = contents_source_of(p, c, "grader");
    contents kit = {0};
    if (!add_template(p, &frame, "setup.sh", "setup.sh", files, f) ||
        !add_template(p, &frame, "run_autograder.sh", "run_autograder", files, f) ||
        !add_template(p, &docker, "Dockerfile", "Dockerfile", files, f) ||
        !contents_add_grader(p, &grader, &kit, f) || !contents_add_lab(p, c, l, &kit, f))
        return false;
    add_file(p, files, "settings.sh", settings(p, l, limits), false);
    for (size_t i = 0; i < kit.count; i++) {
        shipped_file file = kit.items[i];
        file.path = path_join(p, KIT, file.path);
        LIST_APPEND(p, *files, file);
    }
    return add_hidden_cases(p, c, l, files, f);
}

bool autograder_has_hidden_cases(pool *p, const lab *l, contents files)
{
    return contents_find(files, hidden_path(p, l)) != NULL;
}

text_list autograder_notes(pool *p, const course *c, const lab *l, contents files)
{
    text_list notes = {0};
    contents_note_headers_left(p, c, l->name, KIT "/", files, &notes);
    return notes;
}
