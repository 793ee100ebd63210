// Finds the level of a source that holds the students, and which system named the parts there.
#include "class/download/layout.h"

#include <errno.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"

enum { MOST_EXTRA_FOLDERS = 4, MOST_PARTS = 100000, MOST_REMARKS = 100 };

bool layout_walk(const intake_request *request, entry_visitor visit, void *context, fault *f)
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
static const char *below_top(const download_layout *layout, const entry *e)
{
    bool inside = e->kind != ENTRY_OUTSIDE && text_starts(e->path, layout->top);
    return inside && e->path[strlen(layout->top)] ? e->path + strlen(layout->top) : NULL;
}

part *layout_find(const download_layout *layout, const entry *e, const char **rest)
{
    const char *path = below_top(layout, e);
    part **found =
        path ? (part **)tfind(&(part){.name = path}, &layout->parts_by_name, by_name) : NULL;
    *rest = path && strchr(path, '/') ? strchr(path, '/') + 1 : "";
    return found ? *found : NULL;
}

static part *add_part(download_layout *layout, const char *path, entry_kind kind)
{
    part *item = pool_alloc(layout->pool, sizeof *item);
    item->name = text_copy(layout->pool, path, strcspn(path, "/"));
    item->kind = kind;
    item->parsed = download_name_parse(layout->pool, item->name);
    if (item->parsed.kind == DOWNLOAD_GRADESCOPE && kind != ENTRY_FOLDER)
        item->parsed = (download_name){0};
    LIST_APPEND(layout->pool, layout->parts, item); // NOLINT(bugprone-sizeof-expression)
    tsearch(item, &layout->parts_by_name, by_name);
    return item;
}

static void read_receipt(pool *scratch, download_layout *layout, const entry *e, part *item)
{
    bytes saved = {0};
    bool read = entry_read(scratch, e, item->name, MIB, &saved, NULL);
    const char *text = read ? encoding_clean(scratch, saved) : NULL;
    // The label follows the site's language, but it always comes first.
    const char *line = text ? text_copy(scratch, text, strcspn(text, "\n")) : "";
    if (strchr(line, ':'))
        item->receipt =
            encoding_one_line(layout->pool, text_trim(scratch, strchr(line, ':') + 1), KIB);
}

static void read_metadata(download_layout *layout, const entry *e)
{
    FILE *stream = entry_open(e);
    layout->has_metadata = true;
    if (stream) {
        layout->records = gradescope_read(layout->pool, stream);
        fclose(stream);
    }
}

static void look_at_file(download_layout *layout, const entry *e, part *item, const char *rest)
{
    LOCAL_POOL(p);
    const char *name = path_base(e->path);
    if (!item->holds_answer &&
        (name_wanted(name, layout->request->wanted) || name_archive_stem(p, name)))
        item->holds_answer = name_location(p, rest, layout->request->lab).kind > LOCATION_ASIDE;
    if (!*rest && item->parsed.kind == DOWNLOAD_BLACKBOARD && !*item->parsed.file)
        read_receipt(p, layout, e, item);
    else if (!*rest && text_equal(name, GRADESCOPE_METADATA))
        read_metadata(layout, e);
}

static bool look_at(const entry *e, void *context, fault *f)
{
    download_layout *layout = context;
    if (e->kind == ENTRY_OUTSIDE && !*layout->top && layout->remarks.count < MOST_REMARKS)
        text_list_format(layout->pool, &layout->remarks,
                         "%s leaves its folder, so it is not graded", e->path);
    const char *path = below_top(layout, e);
    if (!path)
        return true;
    const char *rest = NULL;
    part *item = layout_find(layout, e, &rest);
    item = item ? item : add_part(layout, path, *rest ? ENTRY_FOLDER : e->kind);
    item->entries++;
    if (e->kind == ENTRY_FILE)
        look_at_file(layout, e, item, rest);
    return layout->parts.count <= MOST_PARTS ||
           fault_input(f, "%s has more than %d files and folders at its top",
                       layout->request->source, MOST_PARTS);
}

const char *layout_plain_id(pool *p, const part *item)
{
    if (item->name[0] == '.' || name_is_litter(item->name))
        return NULL;
    if (item->kind == ENTRY_FOLDER)
        return item->name;
    return item->kind == ENTRY_FILE ? name_archive_stem(p, item->name) : NULL;
}

// The kind that most parts are named for. Canvas makes no folders.
static download_kind likeliest_kind(const download_layout *layout)
{
    size_t votes[DOWNLOAD_KINDS] = {0};
    for (size_t i = 0; i < layout->parts.count; i++) {
        const part *item = layout->parts.items[i];
        download_kind kind = item->parsed.kind;
        kind = kind == DOWNLOAD_CANVAS && item->kind == ENTRY_FOLDER ? DOWNLOAD_NONE : kind;
        votes[kind] += item->name[0] != '.' && (kind || layout_plain_id(layout->pool, item));
    }
    download_kind best = DOWNLOAD_NONE;
    for (download_kind kind = DOWNLOAD_CANVAS; kind < DOWNLOAD_KINDS; kind++)
        best = votes[kind] > 0 && votes[kind] >= votes[best] ? kind : best;
    return best;
}

// The one folder of a level that could hold just one student, or NULL. The archive that the folder
// came from may still lie beside it.
static const part *only_folder(const download_layout *layout)
{
    const part *folder = NULL;
    const char *only = NULL;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const part *item = layout->parts.items[i];
        const char *id = layout_plain_id(layout->pool, item);
        if (id && only && !text_equal(id, only))
            return NULL;
        only = id ? id : only;
        folder = id && item->kind == ENTRY_FOLDER ? item : folder;
    }
    return folder;
}

// Whether the level holds several students, and not the folders of one. A top folder that is named
// like its archive is no student's, unless the answer lies right in it.
static bool holds_class(const download_layout *layout)
{
    const char *stem = name_archive_stem(layout->pool, path_base(layout->request->source));
    int signs =
        stem && text_equal(layout->top, path_join(layout->pool, stem, "")) && !only_folder(layout);
    for (size_t i = 0; i < layout->parts.count; i++) {
        const part *item = layout->parts.items[i];
        const char *inside = path_join(layout->pool, item->name, "*");
        if (text_equal(item->name, "labs") || text_equal(item->name, layout->request->lab))
            return false;
        if (item->holds_answer && layout_plain_id(layout->pool, item))
            signs += name_location(layout->pool, inside, layout->request->lab).kind !=
                     LOCATION_OTHER_LAB;
        else if (item->holds_answer)
            signs--;
    }
    return signs >= 2;
}

static void free_nothing(void *item)
{
    (void)item;
}

static download_layout *read_level(pool *p, const intake_request *request, const char *top,
                                   fault *f)
{
    download_layout *layout = pool_alloc(p, sizeof *layout);
    *layout = (download_layout){.pool = p, .request = request, .top = top};
    if (!layout_walk(request, look_at, layout, f)) {
        layout_close(layout);
        return NULL;
    }
    layout->kind = likeliest_kind(layout);
    return layout;
}

void layout_close(download_layout *layout)
{
    tdestroy(layout->parts_by_name, free_nothing);
    layout->parts_by_name = NULL;
}

static void remark_on_surroundings(download_layout *inner, const download_layout *outer,
                                   const part *folder)
{
    pool *p = inner->pool;
    inner->remarks = outer->remarks;
    for (size_t i = 0; i < outer->parts.count; i++) {
        const part *item = outer->parts.items[i];
        if (item != folder && !name_is_litter(item->name))
            text_list_format(p, &inner->remarks, "%s%s is outside %s, so it is not graded",
                             outer->top, item->name, inner->top);
    }
}

// A lone folder is an extra one if a download or a class lies somewhere below it.
download_layout *layout_read(pool *p, const intake_request *request, fault *f)
{
    download_layout *first = read_level(p, request, "", f);
    if (!first || first->kind != DOWNLOAD_NONE)
        return first;
    download_layout outer = *first;
    outer.remarks = (text_list){0};
    text_list_add_all(p, &outer.remarks, first->remarks);
    for (int depth = 0; depth < MOST_EXTRA_FOLDERS; depth++) {
        const part *folder = only_folder(&outer);
        if (!folder || (depth > 0 && text_equal(folder->name, "labs")))
            break;
        download_layout *inner =
            read_level(p, request, text_format(p, "%s%s/", outer.top, folder->name), f);
        if (inner)
            remark_on_surroundings(inner, &outer, folder);
        if (!inner || inner->kind != DOWNLOAD_NONE || holds_class(inner)) {
            layout_close(first);
            return inner;
        }
        layout_close(inner);
        outer = *inner;
    }
    return first;
}
