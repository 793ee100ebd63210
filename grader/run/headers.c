// Takes host.c and kernel.cl from a submission, with the headers that they include, and lays them
// out for a compiler.
#include "run/steps.h"

#include <string.h>

#include "base/digest.h"

// Lines left free before a header, for an error at the end of the file before it, and for a title.
enum { GAP_LINES = 2 };

typedef struct {
    const case_set *case_set;
    const submission *files;
    text_list course_headers;
} header_sources;

// The case set's copies of the headers are the ones that main.c was compiled with.
static bool read_course_file(pool *p, submission_file *file, void *context)
{
    const case_set *set = ((const header_sources *)context)->case_set;
    const char *folder =
        text_ends(file->name, ".h") && !strchr(file->name, '/') ? set->folder : set->lab->folder;
    file->text = file_read_text(p, path_join(p, folder, file->name), 16 * MIB, NULL);
    return file->text != NULL;
}

static bool read_header(pool *p, submission_file *file, void *context)
{
    const header_sources *s = context;
    if (text_list_has(s->course_headers, file->name))
        return read_course_file(p, file, context);
    const submission_file *own = submission_find(s->files, file->name);
    if (own)
        *file = *own;
    return own != NULL;
}

// A header that could not be taken says why, if the compiler comes to it.
static const char *error_of(pool *p, const char *problem)
{
    return text_format(p, "#error \"%s\"\n",
                       text_join(p, text_split(p, problem ? problem : "", "\"\\\n"), " "));
}

static bool is_unit(const lab *l, const char *root, const char *name)
{
    return text_equal(root, LAB_HOST_FILE) && !text_equal(name, root) && text_ends(name, ".c") &&
           text_list_has(l->files, name);
}

static student_file with_headers(pool *p, header_sources *s, const char *name)
{
    const submission_file *root = submission_find(s->files, name);
    if (!root)
        return (student_file){0};
    submission reached = {0};
    LIST_APPEND(p, reached, *root);
    const lab *l = s->case_set->lab;
    LIST_EACH(const submission_file, file, *s->files)
        if (is_unit(l, name, file->name))
            LIST_APPEND(p, reached, *file);
    submission_add_headers(p, &reached, read_header, s);
    // gcc finds host.h in the case set's folder, but not as "../host.h".
    submission_file interface = {.name = "host.h"};
    if (reached.count > 1 && read_course_file(p, &interface, s))
        LIST_APPEND(p, reached, interface);
    student_file whole = {.name = root->name, .text = root->text, .problem = root->problem};
    unsigned lines = text_line_at(root->text, root->text ? strlen(root->text) : 0);
    for (size_t i = 1; i < reached.count; i++) {
        const submission_file *file = &reached.items[i];
        const char *text = file->text ? file->text : error_of(p, file->problem);
        source_header h = {file->name,
                           text,
                           lines + GAP_LINES,
                           text_line_at(text, strlen(text)),
                           text_list_has(s->course_headers, file->name),
                           is_unit(l, name, file->name),
                           text_list_has(l->files, file->name) ? file->problem : NULL};
        lines += h.is_course_file ? 0 : GAP_LINES + h.line_count;
        LIST_APPEND(p, whole.headers, h);
    }
    return whole;
}

evidence *evidence_begin(pool *p, const case_set *set, const submission *files)
{
    header_sources s = {.case_set = set, .files = files};
    s.course_headers = headers_given(p, set->lab->files, read_course_file, &s);
    const machine *m = set->machine;
    evidence *e = pool_alloc(p, sizeof *e);
    *e = (evidence){.lab = set->lab,
                    .seed = set->seed,
                    .only_case = set->only_case,
                    .cases = set->cases,
                    .conditions = {.device = m->device.name,
                                   .platform = m->device.platform,
                                   .protections = protections_in_force(p, m->protections),
                                   .weak_sandbox = !sandbox_is_strong(m->protections),
                                   .no_simulator = m->no_simulator},
                    .host_file = with_headers(p, &s, LAB_HOST_FILE),
                    .kernel_file = with_headers(p, &s, LAB_KERNEL_FILE)};
    return e;
}

static bytes compiled_text(pool *p, const source_header *h, const char *file)
{
    return bytes_of(h->is_course_file ? h->text
                                      : text_format(p, "#line %u \"%s\"\n%s", h->lines_before + 1,
                                                    file, h->text));
}

static bytes compiled_root(const student_file *file)
{
    return bytes_of(file->compiled_text ? file->compiled_text : file->text);
}

bool source_write(pool *p, const student_file *file, const char *folder, fault *f)
{
    bool ok = !file->text || file_write(path_join(p, folder, file->name), compiled_root(file), f);
    for (size_t i = 0; ok && i < file->headers.count; i++) {
        const source_header *h = &file->headers.items[i];
        const char *path = path_join(p, folder, h->name);
        ok = folder_make(path_parent(p, path), f) &&
             file_write(path, compiled_text(p, h, file->name), f);
    }
    return ok;
}

const char *source_digest(pool *p, const student_file *file)
{
    text_list parts = words_of(p, digest_hex(p, compiled_root(file)), NULL);
    LIST_EACH(const source_header, h, file->headers) {
        text_list_add(p, &parts, h->name);
        text_list_add(p, &parts, digest_hex(p, compiled_text(p, h, file->name)));
    }
    return digest_hex(p, bytes_of(text_join(p, parts, "\n")));
}
