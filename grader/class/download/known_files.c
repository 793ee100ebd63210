// What intake knows of the course: the files that it gives out, and each lab's functions and
// kernels.
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/ini_file.h"
#include "class/download/upload.h"

// ---- A rough look at C text. No score depends on it, and any text is safe ----

// Passes over white space and comments.
static const char *next_code(const char *at)
{
    for (;;) {
        const char *end = text_starts(at, "/*") ? text_after(at + 2, "*/") : NULL;
        if (isspace((unsigned char)*at))
            at++;
        else if (text_starts(at, "//"))
            at += strcspn(at, "\n");
        else if (text_starts(at, "/*"))
            at = end ? end : at + strlen(at);
        else
            return at;
    }
}

static bool is_word_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// Of a word, a string, a preprocessor line or one sign.
static size_t piece_length(const char *at)
{
    size_t length = 1;
    if (strchr("\"'#", *at)) {
        const char *ends = *at == '#' ? "\n" : *at == '"' ? "\"\n" : "'\n";
        while (at[length] && !strchr(ends, at[length]))
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        return length + (at[length] != '\0');
    }
    while (is_word_letter(*at) && is_word_letter(at[length]))
        length++;
    return length;
}

// The names of the functions and kernels that the text defines.
static text_list defined_functions(pool *p, const char *text)
{
    text_list names = {0};
    const char *name = NULL; // the last word that opened a bracket outside all others
    const char *before = "";
    size_t depth = 0;
    for (const char *at = next_code(text); *at; at = next_code(at + piece_length(at))) {
        if (depth == 0 && *at == '(' && is_word_letter(*before) &&
            !text_starts(before, "__attribute"))
            name = before;
        if (depth == 0 && *at == '{' && *before == ')' && name)
            text_list_add(p, &names, text_copy(p, name, piece_length(name)));
        if (*at == '{' || *at == ';')
            name = NULL;
        depth += *at == '(' || *at == '{';
        depth -= depth > 0 && (*at == ')' || *at == '}');
        before = at;
    }
    return names;
}

bool has_same_code(const char *a, const char *b)
{
    for (a = next_code(a), b = next_code(b); *a && *a == *b; b = next_code(b + 1))
        a = next_code(a + 1);
    return *a == *b;
}

// ---- The course ----

// The functions and kernels of one editable file.
typedef struct {
    const char *lab;
    const char *file;
    text_list names;
} file_functions;

struct known_files {
    const intake_request *request;
    text_list other_labs;
    LIST_OF(file_functions) others;
    LIST_OF(file_functions) own;
    text_list own_names; // of all its files
    text_list finished;  // the wanted files that need no work
    submission given;
};

static const char *text_of(pool *p, const char *folder, const char *name)
{
    return file_read_text(p, path_join(p, folder, name), SUBMISSION_FILE_LIMIT, NULL);
}

// A starter may leave a whole kernel to the student, but lab.ini names each.
static file_functions functions_of_file(pool *p, const char *course, const char *lab,
                                        const char *file, const char *starter)
{
    file_functions o = {
        lab, file,
        defined_functions(p, starter && !text_equal(file, LAB_ANSWERS_FILE) ? starter : "")};
    ini_file ini = {0};
    if (!course || !text_equal(file, "kernel.cl") ||
        !ini_file_read(p, text_format(p, "%s/labs/%s/lab.ini", course, lab), &ini, NULL))
        return o;
    LIST_EACH(const ini_section, section, ini.sections)
        if (text_equal(section->kind, "kernel"))
            text_list_add_once(p, &o.names, section->name);
    return o;
}

static void read_own_file(pool *p, known_files *known, const char *wanted)
{
    const intake_request *r = known->request;
    const submission_file *file = r->starter ? submission_find(r->starter, wanted) : NULL;
    const char *starter = file ? file->text : NULL;
    file_functions o = functions_of_file(p, r->course, r->lab, wanted, starter);
    LIST_APPEND(p, known->own, o);
    text_list_add_all(p, &known->own_names, o.names);
    const char *solution =
        r->course ? text_of(p, text_format(p, "%s/solutions/%s", r->course, r->lab), wanted) : NULL;
    if (starter && text_equal(starter, solution))
        text_list_add(p, &known->finished, wanted);
}

static void read_other_lab(pool *p, known_files *known, const char *lab)
{
    const char *folder = text_format(p, "%s/labs/%s/.starter", known->request->course, lab);
    text_list files = folder_names(p, folder);
    if (files.count > 0)
        text_list_add(p, &known->other_labs, lab);
    for (size_t i = 0; i < files.count; i++) {
        file_functions o = functions_of_file(p, known->request->course, lab, files.items[i],
                                             text_of(p, folder, files.items[i]));
        LIST_APPEND(p, known->others, o);
    }
}

static void read_given(pool *p, known_files *known, const char *folder)
{
    text_list names = folder_names(p, folder);
    for (size_t i = 0; i < names.count; i++) {
        submission_file file = {.name = names.items[i], .text = text_of(p, folder, names.items[i])};
        if (!text_list_has(known->request->wanted, file.name))
            LIST_APPEND(p, known->given, file);
    }
}

const known_files *known_files_read(pool *p, const intake_request *request)
{
    known_files *known = pool_alloc(p, sizeof *known);
    known->request = request;
    for (size_t i = 0; i < request->wanted.count; i++)
        read_own_file(p, known, request->wanted.items[i]);
    if (!request->course)
        return known;
    text_list labs = folder_names(p, path_join(p, request->course, "labs"));
    for (size_t i = 0; i < labs.count; i++)
        if (!text_equal(labs.items[i], request->lab))
            read_other_lab(p, known, labs.items[i]);
    read_given(p, known, text_format(p, "%s/labs/%s", request->course, request->lab));
    read_given(p, known, text_format(p, "%s/labs/%s/tools", request->course, request->lab));
    read_given(p, known, path_join(p, request->course, "common"));
    return known;
}

const submission_file *known_given_file(const known_files *known, const char *name)
{
    return submission_find(&known->given, name);
}

bool known_has_text(const known_files *known, const char *text)
{
    for (size_t i = 0; text && i < known->given.count; i++)
        if (text_equal(known->given.items[i].text, text))
            return true;
    return false;
}

bool known_has_file(const known_files *known, const char *path, uint64_t size)
{
    struct stat status;
    LOCAL_POOL(p);
    bool found = false;
    for (const char *tail = path; known->request->course && !found && strchr(tail, '/');
         tail = strchr(tail, '/') + 1)
        found = !text_starts(tail, "labs/") &&
                stat(path_join(p, known->request->course, tail), &status) == 0 &&
                (uint64_t)status.st_size == size;
    return found;
}

bool known_needs_no_work(const known_files *known, const char *wanted)
{
    return text_list_has(known->finished, wanted);
}

// How many of `names` are among `defined` and not among `except`.
static size_t count_defined(text_list names, text_list defined, text_list except)
{
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++)
        count += text_list_has(defined, names.items[i]) && !text_list_has(except, names.items[i]);
    return count;
}

lab_fit known_fit(const known_files *known, const char *wanted, const char *text)
{
    LOCAL_POOL(p);
    lab_fit fit = FIT_UNKNOWN;
    LIST_EACH(const file_functions, o, known->own)
        if (text_equal(o->file, wanted) && o->names.count > 0)
            fit = count_defined(o->names, defined_functions(p, text), (text_list){0}) ? FIT_YES
                                                                                      : FIT_NO;
    return fit;
}

// Names that two labs share say nothing. The text must have none that only ours has, and most of
// those that only theirs has.
const char *known_lab_of_text(const known_files *known, const char *text)
{
    LOCAL_POOL(p);
    text_list defined = defined_functions(p, text);
    const char *lab = NULL;
    size_t most = 0;
    for (size_t i = 0; i < known->others.count; i++) {
        text_list theirs = known->others.items[i].names;
        size_t found = count_defined(theirs, defined, known->own_names);
        if (found > most && 2 * found > count_defined(theirs, theirs, known->own_names) &&
            count_defined(known->own_names, defined, theirs) == 0) {
            lab = known->others.items[i].lab;
            most = found;
        }
    }
    return lab;
}

const char *known_lab_of_path(const known_files *known, const char *path)
{
    LOCAL_POOL(p);
    text_list steps = text_split(p, path, "/");
    const char *lab = NULL;
    for (size_t i = 0; i < known->other_labs.count; i++)
        if (text_list_has(steps, known->other_labs.items[i]))
            lab = known->other_labs.items[i];
    return lab;
}
