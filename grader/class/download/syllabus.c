#include "class/download/syllabus.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/ini_file.h"
#include "class/download/outline.h"

// The functions and kernels of one editable file.
typedef struct {
    const char *lab;
    const char *file;
    text_list names;
} file_outline;

struct syllabus {
    const intake_request *request;
    text_list other_labs;
    LIST_OF(file_outline) others;
    LIST_OF(file_outline) own;
    text_list own_names; // of all its files
    text_list finished;  // the wanted files that need no work
    submission given;
};

static text_list names_in(pool *p, const char *folder)
{
    text_list names = {0};
    fault ignored = {0};
    folder_list(p, folder, &names, &ignored);
    return names;
}

static const char *text_of(pool *p, const char *folder, const char *name)
{
    fault ignored = {0};
    return file_read_text(p, path_join(p, folder, name), SUBMISSION_FILE_LIMIT, &ignored);
}

// A starter may leave a whole kernel to the student, but lab.ini names each.
static file_outline outline_file(pool *p, const char *course, const char *lab, const char *file,
                                 const char *starter)
{
    file_outline o = {lab, file, outline_functions(p, starter ? starter : "")};
    ini_file ini = {0};
    fault ignored = {0};
    if (!course || !text_equal(file, "kernel.cl") ||
        !ini_file_read(p, text_format(p, "%s/labs/%s/lab.ini", course, lab), &ini, &ignored))
        return o;
    for (size_t i = 0; i < ini.sections.count; i++) {
        const ini_section *section = &ini.sections.items[i];
        if (text_equal(section->kind, "kernel") && !text_list_has(o.names, section->name))
            text_list_add(p, &o.names, section->name);
    }
    return o;
}

static void read_own_file(pool *p, syllabus *y, const char *wanted)
{
    const intake_request *r = y->request;
    const submission_file *file = r->starter ? submission_find(r->starter, wanted) : NULL;
    const char *starter = file ? file->text : NULL;
    file_outline o = outline_file(p, r->course, r->lab, wanted, starter);
    LIST_APPEND(p, y->own, o);
    for (size_t i = 0; i < o.names.count; i++)
        text_list_add(p, &y->own_names, o.names.items[i]);
    const char *solution =
        r->course ? text_of(p, text_format(p, "%s/solutions/%s", r->course, r->lab), wanted) : NULL;
    if (starter && text_equal(starter, solution))
        text_list_add(p, &y->finished, wanted);
}

static void read_other_lab(pool *p, syllabus *y, const char *lab)
{
    const char *folder = text_format(p, "%s/labs/%s/.starter", y->request->course, lab);
    text_list files = names_in(p, folder);
    if (files.count > 0)
        text_list_add(p, &y->other_labs, lab);
    for (size_t i = 0; i < files.count; i++) {
        file_outline o = outline_file(p, y->request->course, lab, files.items[i],
                                      text_of(p, folder, files.items[i]));
        LIST_APPEND(p, y->others, o);
    }
}

static void read_given(pool *p, syllabus *y, const char *folder)
{
    text_list names = names_in(p, folder);
    for (size_t i = 0; i < names.count; i++) {
        submission_file file = {.name = names.items[i], .text = text_of(p, folder, names.items[i])};
        if (!text_list_has(y->request->wanted, file.name))
            LIST_APPEND(p, y->given, file);
    }
}

const syllabus *syllabus_read(pool *p, const intake_request *request)
{
    syllabus *y = pool_alloc(p, sizeof *y);
    y->request = request;
    for (size_t i = 0; i < request->wanted.count; i++)
        read_own_file(p, y, request->wanted.items[i]);
    if (!request->course)
        return y;
    text_list labs = names_in(p, path_join(p, request->course, "labs"));
    for (size_t i = 0; i < labs.count; i++)
        if (!text_equal(labs.items[i], request->lab))
            read_other_lab(p, y, labs.items[i]);
    read_given(p, y, text_format(p, "%s/labs/%s", request->course, request->lab));
    read_given(p, y, text_format(p, "%s/labs/%s/tools", request->course, request->lab));
    read_given(p, y, path_join(p, request->course, "common"));
    return y;
}

const submission_file *syllabus_given(const syllabus *y, const char *name)
{
    return submission_find(&y->given, name);
}

bool syllabus_gives_text(const syllabus *y, const char *text)
{
    for (size_t i = 0; text && i < y->given.count; i++)
        if (text_equal(y->given.items[i].text, text))
            return true;
    return false;
}

bool syllabus_has_file(const syllabus *y, const char *path, uint64_t size)
{
    struct stat status;
    pool *p = pool_new();
    bool found = false;
    for (const char *tail = path; y->request->course && !found && strchr(tail, '/');
         tail = strchr(tail, '/') + 1)
        found = !text_starts(tail, "labs/") &&
                stat(path_join(p, y->request->course, tail), &status) == 0 &&
                (uint64_t)status.st_size == size;
    pool_free(p);
    return found;
}

bool syllabus_needs_no_work(const syllabus *y, const char *wanted)
{
    return text_list_has(y->finished, wanted);
}

// How many of `names` are among `defined` and not among `except`.
static size_t count_defined(text_list names, text_list defined, text_list except)
{
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++)
        count += text_list_has(defined, names.items[i]) && !text_list_has(except, names.items[i]);
    return count;
}

lab_fit syllabus_fit(const syllabus *y, const char *wanted, const char *text)
{
    pool *p = pool_new();
    lab_fit fit = FIT_UNKNOWN;
    for (size_t i = 0; i < y->own.count; i++) {
        const file_outline *o = &y->own.items[i];
        if (text_equal(o->file, wanted) && o->names.count > 0)
            fit = count_defined(o->names, outline_functions(p, text), (text_list){0}) ? FIT_YES
                                                                                      : FIT_NO;
    }
    pool_free(p);
    return fit;
}

// Names that two labs share say nothing. The text must have none that only ours has, and most of
// those that only theirs has.
const char *syllabus_lab_of_text(const syllabus *y, const char *text)
{
    pool *p = pool_new();
    text_list defined = outline_functions(p, text);
    const char *lab = NULL;
    size_t most = 0;
    for (size_t i = 0; i < y->others.count; i++) {
        text_list theirs = y->others.items[i].names;
        size_t found = count_defined(theirs, defined, y->own_names);
        if (found > most && 2 * found > count_defined(theirs, theirs, y->own_names) &&
            count_defined(y->own_names, defined, theirs) == 0) {
            lab = y->others.items[i].lab;
            most = found;
        }
    }
    pool_free(p);
    return lab;
}

const char *syllabus_lab_of_path(const syllabus *y, const char *path)
{
    pool *p = pool_new();
    text_list steps = text_split(p, path, "/");
    const char *lab = NULL;
    for (size_t i = 0; i < y->other_labs.count; i++)
        if (text_list_has(steps, y->other_labs.items[i]))
            lab = y->other_labs.items[i];
    pool_free(p);
    return lab;
}
