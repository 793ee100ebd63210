#include "run/headers.h"

#include <string.h>

#include "base/digest.h"
#include "base/file.h"
#include "course/course.h"

// Lines left free before a header, for an error at the end of the file before it, and for a title.
enum { GAP_LINES = 2 };

typedef struct {
    const char *name;
    const char *text;
    unsigned lines_before;
    bool is_given; // then it keeps its own name and numbers
} header;

typedef struct {
    const char *text; // of host.c or kernel.cl, or NULL
    LIST_OF(header) headers;
} unit;

struct own_headers {
    unit host;
    unit kernel;
};

text_list headers_given(pool *p, submission_reader *read, void *context)
{
    static const char *const roots[] = {"host.h", "main.c", "reference.c",
                                        STARTER_FOLDER "/" LAB_HOST_FILE,
                                        STARTER_FOLDER "/" LAB_KERNEL_FILE};
    submission files = {0};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        submission_file root = {.name = roots[i]};
        read(p, &root, context);
        root.name = path_base(root.name);
        LIST_APPEND(p, files, root);
    }
    submission_add_headers(p, &files, read, context);
    text_list names = {0};
    for (size_t i = 0; i < files.count; i++)
        if (text_ends(files.items[i].name, ".h") && !strchr(files.items[i].name, '/'))
            text_list_add(p, &names, files.items[i].name);
    return names;
}

static bool read_in(pool *p, const char *folder, submission_file *file)
{
    fault absent = {0};
    file->text = file_read_text(p, path_join(p, folder, file->name), 16 * MIB, &absent);
    return file->text != NULL;
}

typedef struct {
    const case_set *case_set;
    const submission *files;
    text_list given;
} supply;

// The kit's copies of the headers are the ones that main.c was compiled with.
static bool read_course_file(pool *p, submission_file *file, void *context)
{
    const case_set *k = ((const supply *)context)->case_set;
    return read_in(p, text_ends(file->name, ".h") ? k->folder : k->lab->folder, file);
}

static bool read_header(pool *p, submission_file *file, void *context)
{
    const supply *s = context;
    if (text_list_has(s->given, file->name))
        return read_course_file(p, file, context);
    const submission_file *own = submission_find(s->files, file->name);
    if (own)
        *file = *own;
    return own != NULL;
}

static unsigned count_lines(const char *text)
{
    unsigned count = 1;
    for (const char *c = text; c && *c; c++)
        count += *c == '\n';
    return count;
}

// A header that could not be taken says why, if the compiler comes to it.
static const char *error_of(pool *p, const char *problem)
{
    return text_format(p, "#error \"%s\"\n",
                       text_join(p, text_split(p, problem ? problem : "", "\"\\\n"), " "));
}

static unit unit_of(pool *p, supply *s, const char *name)
{
    const submission_file *root = submission_find(s->files, name);
    if (!root)
        return (unit){0};
    submission reached = {0};
    LIST_APPEND(p, reached, *root);
    submission_add_headers(p, &reached, read_header, s);
    // gcc finds host.h in the kit, but not as "../host.h".
    submission_file interface = {.name = "host.h"};
    if (reached.count > 1 && read_course_file(p, &interface, s))
        LIST_APPEND(p, reached, interface);
    unit u = {.text = root->text};
    unsigned lines = count_lines(root->text);
    for (size_t i = 1; i < reached.count; i++) {
        const submission_file *file = &reached.items[i];
        header h = {file->name, file->text ? file->text : error_of(p, file->problem),
                    lines + GAP_LINES, text_list_has(s->given, file->name)};
        lines += h.is_given ? 0 : GAP_LINES + count_lines(h.text);
        LIST_APPEND(p, u.headers, h);
    }
    return u;
}

const case_set *headers_attach(pool *p, const case_set *k, const submission *files)
{
    supply s = {.case_set = k, .files = files};
    s.given = headers_given(p, read_course_file, &s);
    struct own_headers *own = pool_alloc(p, sizeof *own);
    own->host = unit_of(p, &s, LAB_HOST_FILE);
    own->kernel = unit_of(p, &s, LAB_KERNEL_FILE);
    case_set *copy = pool_alloc(p, sizeof *copy);
    *copy = *k;
    copy->own_headers = own;
    return copy;
}

static unit unit_in(const case_set *k, const char *file)
{
    if (k->own_headers && text_equal(file, LAB_HOST_FILE))
        return k->own_headers->host;
    return k->own_headers && text_equal(file, LAB_KERNEL_FILE) ? k->own_headers->kernel : (unit){0};
}

static bytes compiled_text(pool *p, const header *h, const char *file)
{
    return bytes_of(
        h->is_given ? h->text
                    : text_format(p, "#line %u \"%s\"\n%s", h->lines_before + 1, file, h->text));
}

bool headers_write(pool *p, const case_set *k, const char *file, const char *folder, fault *f)
{
    const unit u = unit_in(k, file);
    for (size_t i = 0; i < u.headers.count; i++) {
        const char *path = path_join(p, folder, u.headers.items[i].name);
        if (!folder_make(path_parent(p, path), f) ||
            !file_write(path, compiled_text(p, &u.headers.items[i], file), f))
            return false;
    }
    return true;
}

const char *headers_digest(pool *p, const case_set *k, const char *file)
{
    const unit u = unit_in(k, file);
    text_list parts = {0};
    for (size_t i = 0; i < u.headers.count; i++) {
        text_list_add(p, &parts, u.headers.items[i].name);
        text_list_add(p, &parts, digest_hex(p, compiled_text(p, &u.headers.items[i], file)));
    }
    return digest_hex(p, bytes_of(text_join(p, parts, "\n")));
}

source_place headers_place(const case_set *k, const char *file, unsigned line)
{
    const unit u = unit_in(k, file);
    for (size_t i = 0; i < u.headers.count; i++) {
        const header *h = &u.headers.items[i];
        if (!h->is_given && line > h->lines_before &&
            line - h->lines_before <= count_lines(h->text))
            return (source_place){h->name, line - h->lines_before, h->text};
    }
    return (source_place){file, line, u.text};
}

const char *headers_listing(pool *p, const case_set *k, const char *file)
{
    const unit u = unit_in(k, file);
    const char *listing = u.text;
    for (size_t i = 0; i < u.headers.count; i++) {
        const header *h = &u.headers.items[i];
        if (!h->is_given)
            listing = text_format(p, "%s\n\n// %s\n%s", listing, h->name, h->text);
    }
    return listing;
}
