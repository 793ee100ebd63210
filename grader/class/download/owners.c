// Finds whose each part of a source is, and puts each student's attempts in order.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "class/download/layout.h"

// ---- From parts to attempts ----

typedef LIST_OF(part *) part_list;

static void remark(download_layout *layout, const char *name, const char *text)
{
    text_list_format(layout->pool, &layout->remarks, "%s%s %s", layout->top, name, text);
}

static const char *why_nobodys(const download_layout *layout, const part *item)
{
    if (item->name[0] == '.')
        return "is hidden, so it is not graded";
    if (layout->kind == DOWNLOAD_NONE)
        return "is a file or a link, so it is not graded";
    return "is not named like the rest of the download, so it is not graded";
}

static part_list students_parts(download_layout *layout)
{
    part_list parts = {0};
    for (size_t i = 0; i < layout->parts.count; i++) {
        part *item = layout->parts.items[i];
        if (name_is_litter(item->name) ||
            (layout->kind == DOWNLOAD_GRADESCOPE && text_equal(item->name, GRADESCOPE_METADATA)))
            continue;
        if (layout->kind == DOWNLOAD_NONE) {
            item->id = layout_plain_id(layout->pool, item);
            item->parsed = (download_name){.name = item->id,
                                           .file = item->kind == ENTRY_FOLDER ? "" : item->name};
        } else if (item->parsed.kind == layout->kind) {
            item->id = item->parsed.id;
        }
        if (item->id)
            LIST_APPEND(layout->pool, parts, item); // NOLINT(bugprone-sizeof-expression)
        else
            remark(layout, item->name, why_nobodys(layout, item));
    }
    return parts;
}

// The username in a receipt's "Ana Rivera (a_rivera)", if the file's name agrees; or NULL.
static const char *receipt_username(pool *p, const part *item)
{
    const char *open = item->receipt ? strrchr(item->receipt, '(') : NULL;
    const char *user = open ? text_copy(p, open + 1, strcspn(open + 1, ")")) : "";
    return *user && text_ends(item->parsed.name, text_format(p, "_%s", user)) ? user : NULL;
}

// "Lab 4_" of "Lab 4_a_rivera": what a receipt shows it to be, or else what all the names share.
static const char *assignment_prefix(pool *p, part_list parts)
{
    const char *first = parts.items[0]->parsed.name;
    size_t shared = strlen(first) - 1;
    for (size_t i = 0; i < parts.count; i++) {
        const char *name = parts.items[i]->parsed.name;
        const char *user = receipt_username(p, parts.items[i]);
        if (user)
            return text_copy(p, name, strlen(name) - strlen(user));
        while (shared > 0 && (first[shared - 1] != '_' || strncmp(first, name, shared) != 0))
            shared--;
    }
    return text_copy(p, first, shared);
}

// Both the assignment and a username may hold underscores.
static void find_usernames(pool *p, part_list parts)
{
    const char *prefix = assignment_prefix(p, parts);
    for (size_t i = 0; *prefix && i < parts.count; i++) {
        const char *name = parts.items[i]->parsed.name;
        if (text_starts(name, prefix) && name[strlen(prefix)])
            parts.items[i]->id = name + strlen(prefix);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(part *const *)a)->name, (*(part *const *)b)->name);
}

static void find_canvas_ids(download_layout *layout, part_list parts)
{
    text_list names = {0};
    bool anonymous = false;
    LIST_SORT(parts, by_name); // NOLINT(bugprone-sizeof-expression)
    for (size_t i = 0; i < parts.count; i++)
        text_list_add(layout->pool, &names, parts.items[i]->name);
    const download_name *parsed = download_name_parse_canvas_all(layout->pool, names);
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i]->parsed = parsed[i];
        parts.items[i]->id = parsed[i].id;
        anonymous = anonymous || parsed[i].anonymous;
    }
    if (anonymous)
        text_list_add(layout->pool, &layout->remarks,
                      "this download is anonymous, and Canvas's gradebook does not have its ids, "
                      "so these grades cannot be exported. To export, download the submissions "
                      "again once Canvas shows the names, and grade them into a new folder.");
}

static int by_id(const void *a, const void *b)
{
    const part *x = *(part *const *)a;
    const part *y = *(part *const *)b;
    int order = strcmp(x->id, y->id);
    if (order == 0 && x->parsed.submitted)
        order = strcmp(x->parsed.submitted, y->parsed.submitted);
    return order ? order : strcmp(x->name, y->name);
}

static void number_attempt(pool *p, found_attempt *a, uint64_t number)
{
    const char *order = text_format(p, "%020" PRIu64, number);
    if (a->order && strcmp(a->order, order) > 0)
        return;
    a->id = text_format(p, "%" PRIu64, number);
    a->order = order;
}

static found_attempt *add_attempt(download_layout *layout, const part *item)
{
    found_attempt *a = pool_alloc(layout->pool, sizeof *a);
    a->id = a->order = a->submitted = item->parsed.submitted;
    if (layout->kind == DOWNLOAD_GRADESCOPE)
        number_attempt(layout->pool, a, strtoull(item->id, NULL, 10));
    submitter who = {item->id, layout->kind == DOWNLOAD_BLACKBOARD ? NULL : item->parsed.name, {0}};
    LIST_APPEND(layout->pool, a->members, who);
    LIST_APPEND(layout->pool, layout->attempts, a); // NOLINT(bugprone-sizeof-expression)
    return a;
}

// `first` is the first part with this id.
static void give_part(download_layout *layout, found_attempt *a, part *item, const part *first)
{
    pool *p = layout->pool;
    a->late = a->late || item->parsed.late;
    if (item->parsed.attachment > 0)
        number_attempt(p, a, item->parsed.attachment);
    if ((layout->kind == DOWNLOAD_BLACKBOARD || layout->kind == DOWNLOAD_MOODLE) &&
        !text_equal(item->parsed.name, first->parsed.name))
        a->review = text_format(p, "%s and %s have the same id", first->name, item->name);
    if (item->parsed.other_id)
        a->review = text_format(p, "the id in %s could be %s or %s", item->name, item->id,
                                item->parsed.other_id);
    if (layout->kind != DOWNLOAD_BLACKBOARD || *item->parsed.file) {
        item->attempt = a;
        a->entries += item->entries;
    }
    if (receipt_username(p, item))
        a->members.items[0].name = text_trim(
            p, text_copy(p, item->receipt, (size_t)(strrchr(item->receipt, '(') - item->receipt)));
}

static void give_parts(download_layout *layout, part_list parts)
{
    LIST_SORT(parts, by_id); // NOLINT(bugprone-sizeof-expression)
    const part *first = NULL;
    found_attempt *a = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        part *item = parts.items[i];
        if (!first || !text_equal(item->id, first->id))
            first = item;
        if (first == item || !text_equal(item->parsed.submitted, a->submitted))
            a = add_attempt(layout, item);
        give_part(layout, a, item, first);
    }
    // Only Blackboard's record of an attempt is not among its entries.
    for (size_t i = 0; i < layout->attempts.count; i++)
        if (layout->attempts.items[i]->entries == 0)
            layout->attempts.items[i]->review =
                "this attempt has no file, and its .txt may hold work "
                "that was typed in";
}

static int part_has_id(const void *id, const void *element)
{
    return strcmp(id, (*(part *const *)element)->id);
}

// Each member also goes by the submission's number: 9001, then 9001-2, 9001-3 and so on.
static void apply_record(download_layout *layout, found_attempt *a, const gradescope_record *record)
{
    a->submitted = record->submitted;
    a->note = NULL;
    for (size_t i = 0; i < record->submitters.count; i++) {
        submitter *who = &record->submitters.items[i];
        const char *number =
            i ? text_format(layout->pool, "%s-%zu", record->id, i + 1) : record->id;
        if (who->id)
            text_list_add(layout->pool, &who->aliases, number);
        else
            who->id = number;
        a->members = record->submitters;
    }
    if (record->problem)
        remark(layout, GRADESCOPE_METADATA ":",
               text_format(layout->pool, "submission_%s %s", record->id, record->problem));
}

static void apply_metadata(download_layout *layout, part_list by_ids)
{
    size_t with_folder = by_ids.count;
    if (layout->records.count == 0)
        remark(layout, GRADESCOPE_METADATA,
               layout->has_metadata
                   ? "has no record that can be read, so students have only numbers"
                   : "is missing, so students have only numbers");
    for (size_t i = 0; layout->records.count > 0 && i < with_folder; i++)
        by_ids.items[i]->attempt->note = GRADESCOPE_METADATA " does not say whose this is";
    for (size_t i = 0; with_folder > 0 && i < layout->records.count; i++) {
        const gradescope_record *record = &layout->records.items[i];
        part **found = (part **)bsearch(record->id, (const void *)by_ids.items, with_folder,
                                        sizeof(part *), part_has_id);
        if (found)
            apply_record(layout, (*found)->attempt, record);
        else
            remark(layout, text_format(layout->pool, "submission_%s", record->id),
                   text_format(layout->pool,
                               "(%s) is in the metadata but has no folder, so it is not graded",
                               record->submitters.count && record->submitters.items[0].name
                                   ? record->submitters.items[0].name
                                   : "no name"));
    }
}

// ---- Attempts that share a student are handed over together, oldest first ----

typedef struct {
    const char *student;
    found_attempt *attempt;
} share;

static int by_student(const void *a, const void *b)
{
    return strcmp(((const share *)a)->student, ((const share *)b)->student);
}

static int oldest_first(const void *a, const void *b)
{
    const found_attempt *x = *(found_attempt *const *)a;
    const found_attempt *y = *(found_attempt *const *)b;
    int order = strcmp(x->order ? x->order : "", y->order ? y->order : "");
    return order ? order : strcmp(x->members.items[0].id, y->members.items[0].id);
}

static history *whole_of(history *h)
{
    for (; h->merged_into; h = h->merged_into)
        if (h->merged_into->merged_into)
            h->merged_into = h->merged_into->merged_into;
    return h;
}

static void link_attempts(download_layout *layout)
{
    LIST_OF(share) shares = {0};
    LIST_SORT(layout->attempts, oldest_first); // NOLINT(bugprone-sizeof-expression)
    for (size_t i = 0; i < layout->attempts.count; i++) {
        found_attempt *a = layout->attempts.items[i];
        a->history = pool_alloc(layout->pool, sizeof *a->history);
        for (size_t m = 0; m < a->members.count; m++)
            LIST_APPEND(layout->pool, shares, ((share){a->members.items[m].id, a}));
    }
    LIST_SORT(shares, by_student);
    for (size_t i = 1; i < shares.count; i++) {
        history *x = whole_of(shares.items[i - 1].attempt->history);
        history *y = whole_of(shares.items[i].attempt->history);
        if (x != y && by_student(&shares.items[i - 1], &shares.items[i]) == 0)
            y->merged_into = x;
    }
    for (size_t i = 0; i < layout->attempts.count; i++) {
        found_attempt *a = layout->attempts.items[i];
        history *h = a->history = whole_of(a->history);
        if (h->attempts.count == 0)
            LIST_APPEND(layout->pool, layout->histories, h); // NOLINT(bugprone-sizeof-expression)
        LIST_APPEND(layout->pool, h->attempts, a);           // NOLINT(bugprone-sizeof-expression)
        h->entries += a->entries;
    }
}

void layout_assign(download_layout *layout)
{
    part_list parts = students_parts(layout);
    if (layout->kind == DOWNLOAD_BLACKBOARD && parts.count > 0)
        find_usernames(layout->pool, parts);
    if (layout->kind == DOWNLOAD_CANVAS)
        find_canvas_ids(layout, parts);
    give_parts(layout, parts);
    if (layout->kind == DOWNLOAD_NONE && parts.count == 1 && parts.items[0]->kind == ENTRY_FILE)
        remark(layout, parts.items[0]->name,
               "is read as one student's work; if it is the download, grade that file itself");
    if (layout->kind == DOWNLOAD_GRADESCOPE)
        apply_metadata(layout, parts);
    link_attempts(layout);
}
