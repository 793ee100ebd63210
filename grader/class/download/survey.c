// Finding the level of a source that holds the students.
#include "class/download/survey.h"

#include <errno.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"

enum { MOST_EXTRA_FOLDERS = 4, MOST_PARTS = 100000, MOST_REMARKS = 100 };

bool survey_walk(const intake_request *request, entry_visitor visit, void *context, fault *f)
{
    struct stat status;
    if (stat(request->source, &status) != 0)
        return fault_input(f, "cannot read %s: %s", request->source, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return entries_of_folder(request->source, request->output_folder, visit, context, f);
    if (!S_ISREG(status.st_mode))
        return fault_input(f, "%s is neither a folder nor a regular file", request->source);
    FILE *stream = fopen(request->source, "re");
    if (!stream)
        return fault_input(f, "cannot read %s: %s", request->source, strerror(errno));
    bool ok = entries_of_archive(stream, request->source, visit, context, f);
    fclose(stream);
    return ok;
}

// A name ends at a slash, so the rest of a path can serve as the key.
static int by_name(const void *a, const void *b)
{
    const char *x = ((const part *)a)->name;
    const char *y = ((const part *)b)->name;
    size_t x_length = strcspn(x, "/");
    size_t y_length = strcspn(y, "/");
    if (x_length != y_length)
        return x_length < y_length ? -1 : 1;
    return memcmp(x, y, x_length);
}

// The entry's path below the top, or NULL.
static const char *below_top(const survey *s, const entry *e)
{
    bool inside = e->kind != ENTRY_OUTSIDE && text_starts(e->path, s->top);
    return inside && e->path[strlen(s->top)] ? e->path + strlen(s->top) : NULL;
}

part *survey_find(const survey *s, const entry *e, const char **rest)
{
    const char *path = below_top(s, e);
    part **found = path ? (part **)tfind(&(part){.name = path}, &s->parts_by_name, by_name) : NULL;
    *rest = path && strchr(path, '/') ? strchr(path, '/') + 1 : "";
    return found ? *found : NULL;
}

static part *add_part(survey *s, const char *path, entry_kind kind)
{
    part *item = pool_alloc(s->pool, sizeof *item);
    item->name = text_copy(s->pool, path, strcspn(path, "/"));
    item->kind = kind;
    item->parsed = download_name_parse(s->pool, item->name);
    if (item->parsed.kind == DOWNLOAD_GRADESCOPE && kind != ENTRY_FOLDER)
        item->parsed = (download_name){0};
    LIST_APPEND(s->pool, s->parts, item); // NOLINT(bugprone-sizeof-expression)
    tsearch(item, &s->parts_by_name, by_name);
    return item;
}

static void read_receipt(pool *scratch, survey *s, const entry *e, part *item)
{
    bytes saved = {0};
    fault ignored = {0};
    bool read = entry_read(scratch, e, item->name, MIB, &saved, &ignored);
    const char *text = read ? encoding_clean(scratch, saved) : NULL;
    // The label follows the site's language, but it always comes first.
    const char *line = text ? text_copy(scratch, text, strcspn(text, "\n")) : "";
    if (strchr(line, ':'))
        item->receipt = encoding_one_line(s->pool, text_trim(scratch, strchr(line, ':') + 1), KIB);
}

static void read_metadata(survey *s, const entry *e)
{
    FILE *stream = entry_open(e);
    s->has_metadata = true;
    if (stream) {
        s->records = gradescope_read(s->pool, stream);
        fclose(stream);
    }
}

static void look_at_file(survey *s, const entry *e, part *item, const char *rest)
{
    pool *p = pool_new();
    const char *name = path_base(e->path);
    if (!item->holds_answer &&
        (name_wanted(name, s->request->wanted) || name_archive_stem(p, name)))
        item->holds_answer = name_place(p, rest, s->request->lab).kind > PLACE_ASIDE;
    if (!*rest && item->parsed.kind == DOWNLOAD_BLACKBOARD && !*item->parsed.file)
        read_receipt(p, s, e, item);
    else if (!*rest && text_equal(name, GRADESCOPE_METADATA))
        read_metadata(s, e);
    pool_free(p);
}

static bool look_at(const entry *e, void *context, fault *f)
{
    survey *s = context;
    if (e->kind == ENTRY_OUTSIDE && !*s->top && s->remarks.count < MOST_REMARKS)
        text_list_add(s->pool, &s->remarks,
                      text_format(s->pool, "%s leaves its folder, so it is not graded", e->path));
    const char *path = below_top(s, e);
    if (!path)
        return true;
    const char *rest = NULL;
    part *item = survey_find(s, e, &rest);
    item = item ? item : add_part(s, path, *rest ? ENTRY_FOLDER : e->kind);
    item->entries++;
    if (e->kind == ENTRY_FILE)
        look_at_file(s, e, item, rest);
    return s->parts.count <= MOST_PARTS ||
           fault_input(f, "%s has more than %d files and folders at its top", s->request->source,
                       MOST_PARTS);
}

const char *survey_plain_id(pool *p, const part *item)
{
    if (item->name[0] == '.' || name_is_litter(item->name))
        return NULL;
    if (item->kind == ENTRY_FOLDER)
        return item->name;
    return item->kind == ENTRY_FILE ? name_archive_stem(p, item->name) : NULL;
}

// The kind that most parts are named for. Canvas makes no folders.
static download_kind likeliest_kind(const survey *s)
{
    size_t votes[DOWNLOAD_KINDS] = {0};
    for (size_t i = 0; i < s->parts.count; i++) {
        const part *item = s->parts.items[i];
        download_kind kind = item->parsed.kind;
        kind = kind == DOWNLOAD_CANVAS && item->kind == ENTRY_FOLDER ? DOWNLOAD_NONE : kind;
        votes[kind] += item->name[0] != '.' && (kind || survey_plain_id(s->pool, item));
    }
    download_kind best = DOWNLOAD_NONE;
    for (download_kind kind = DOWNLOAD_CANVAS; kind < DOWNLOAD_KINDS; kind++)
        best = votes[kind] > 0 && votes[kind] >= votes[best] ? kind : best;
    return best;
}

// The one folder of a level that could hold just one student, or NULL. The archive that the folder
// came from may still lie beside it.
static const part *only_folder(const survey *s)
{
    const part *folder = NULL;
    const char *only = NULL;
    for (size_t i = 0; i < s->parts.count; i++) {
        const part *item = s->parts.items[i];
        const char *id = survey_plain_id(s->pool, item);
        if (id && only && !text_equal(id, only))
            return NULL;
        only = id ? id : only;
        folder = id && item->kind == ENTRY_FOLDER ? item : folder;
    }
    return folder;
}

// Whether the level holds several students, and not the folders of one. A top folder that is named
// like its archive is no student's, unless the answer lies right in it.
static bool holds_class(const survey *s)
{
    const char *stem = name_archive_stem(s->pool, path_base(s->request->source));
    int signs = stem && text_equal(s->top, path_join(s->pool, stem, "")) && !only_folder(s);
    for (size_t i = 0; i < s->parts.count; i++) {
        const part *item = s->parts.items[i];
        const char *inside = path_join(s->pool, item->name, "*");
        if (text_equal(item->name, "labs") || text_equal(item->name, s->request->lab))
            return false;
        if (item->holds_answer && survey_plain_id(s->pool, item))
            signs += name_place(s->pool, inside, s->request->lab).kind != PLACE_OTHER_LAB;
        else if (item->holds_answer)
            signs--;
    }
    return signs >= 2;
}

static void free_nothing(void *item)
{
    (void)item;
}

static survey *survey_level(pool *p, const intake_request *request, const char *top, fault *f)
{
    survey *s = pool_alloc(p, sizeof *s);
    *s = (survey){.pool = p, .request = request, .top = top};
    if (!survey_walk(request, look_at, s, f)) {
        survey_close(s);
        return NULL;
    }
    s->kind = likeliest_kind(s);
    return s;
}

void survey_close(survey *s)
{
    tdestroy(s->parts_by_name, free_nothing);
    s->parts_by_name = NULL;
}

static void remark_on_surroundings(survey *inner, const survey *outer, const part *folder)
{
    pool *p = inner->pool;
    inner->remarks = outer->remarks;
    for (size_t i = 0; i < outer->parts.count; i++) {
        const part *item = outer->parts.items[i];
        if (item != folder && !name_is_litter(item->name))
            text_list_add(p, &inner->remarks,
                          text_format(p, "%s%s is outside %s, so it is not graded", outer->top,
                                      item->name, inner->top));
    }
}

// A lone folder is an extra one if a download or a class lies somewhere below it.
survey *survey_source(pool *p, const intake_request *request, fault *f)
{
    survey *first = survey_level(p, request, "", f);
    if (!first || first->kind != DOWNLOAD_NONE)
        return first;
    survey outer = *first;
    outer.remarks = (text_list){0};
    for (size_t i = 0; i < first->remarks.count; i++)
        text_list_add(p, &outer.remarks, first->remarks.items[i]);
    for (int depth = 0; depth < MOST_EXTRA_FOLDERS; depth++) {
        const part *folder = only_folder(&outer);
        if (!folder || (depth > 0 && text_equal(folder->name, "labs")))
            break;
        survey *inner =
            survey_level(p, request, text_format(p, "%s%s/", outer.top, folder->name), f);
        if (inner)
            remark_on_surroundings(inner, &outer, folder);
        if (!inner || inner->kind != DOWNLOAD_NONE || holds_class(inner)) {
            survey_close(first);
            return inner;
        }
        survey_close(inner);
        outer = *inner;
    }
    return first;
}
