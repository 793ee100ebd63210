// From the parts of a source to the attempts that they are of.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "class/download/survey.h"

typedef LIST_OF(part *) part_list;

static void remark(survey *s, const char *name, const char *text)
{
    text_list_add(s->pool, &s->remarks, text_format(s->pool, "%s%s %s", s->top, name, text));
}

static const char *why_nobodys(const survey *s, const part *item)
{
    if (item->name[0] == '.')
        return "is hidden, so it is not graded";
    if (s->kind == DOWNLOAD_NONE)
        return "is a file or a link, so it is not graded";
    return "is not named like the rest of the download, so it is not graded";
}

static part_list students_parts(survey *s)
{
    part_list parts = {0};
    for (size_t i = 0; i < s->parts.count; i++) {
        part *item = s->parts.items[i];
        if (name_is_litter(item->name) ||
            (s->kind == DOWNLOAD_GRADESCOPE && text_equal(item->name, GRADESCOPE_METADATA)))
            continue;
        if (s->kind == DOWNLOAD_NONE) {
            item->id = survey_plain_id(s->pool, item);
            item->parsed = (download_name){.name = item->id,
                                           .file = item->kind == ENTRY_FOLDER ? "" : item->name};
        } else if (item->parsed.kind == s->kind) {
            item->id = item->parsed.id;
        }
        if (item->id)
            LIST_APPEND(s->pool, parts, item); // NOLINT(bugprone-sizeof-expression)
        else
            remark(s, item->name, why_nobodys(s, item));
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

static void find_canvas_ids(survey *s, part_list parts)
{
    text_list names = {0};
    bool anonymous = false;
    LIST_SORT(parts, by_name); // NOLINT(bugprone-sizeof-expression)
    for (size_t i = 0; i < parts.count; i++)
        text_list_add(s->pool, &names, parts.items[i]->name);
    const download_name *parsed = download_name_parse_canvas_all(s->pool, names);
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i]->parsed = parsed[i];
        parts.items[i]->id = parsed[i].id;
        anonymous = anonymous || parsed[i].anonymous;
    }
    if (anonymous)
        text_list_add(s->pool, &s->remarks,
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

static void number_attempt(pool *p, attempt *a, uint64_t number)
{
    const char *order = text_format(p, "%020" PRIu64, number);
    if (a->order && strcmp(a->order, order) > 0)
        return;
    a->id = text_format(p, "%" PRIu64, number);
    a->order = order;
}

static attempt *add_attempt(survey *s, const part *item)
{
    attempt *a = pool_alloc(s->pool, sizeof *a);
    a->id = a->order = a->submitted = item->parsed.submitted;
    if (s->kind == DOWNLOAD_GRADESCOPE)
        number_attempt(s->pool, a, strtoull(item->id, NULL, 10));
    submitter who = {item->id, s->kind == DOWNLOAD_BLACKBOARD ? NULL : item->parsed.name, {0}};
    LIST_APPEND(s->pool, a->members, who);
    LIST_APPEND(s->pool, s->attempts, a); // NOLINT(bugprone-sizeof-expression)
    return a;
}

// `first` is the first part with this id.
static void give_part(survey *s, attempt *a, part *item, const part *first)
{
    pool *p = s->pool;
    a->late = a->late || item->parsed.late;
    if (item->parsed.attachment > 0)
        number_attempt(p, a, item->parsed.attachment);
    if ((s->kind == DOWNLOAD_BLACKBOARD || s->kind == DOWNLOAD_MOODLE) &&
        !text_equal(item->parsed.name, first->parsed.name))
        a->review = text_format(p, "%s and %s have the same id", first->name, item->name);
    if (item->parsed.other_id)
        a->review = text_format(p, "the id in %s could be %s or %s", item->name, item->id,
                                item->parsed.other_id);
    if (s->kind != DOWNLOAD_BLACKBOARD || *item->parsed.file) {
        item->attempt = a;
        a->entries += item->entries;
    }
    if (receipt_username(p, item))
        a->members.items[0].name = text_trim(
            p, text_copy(p, item->receipt, (size_t)(strrchr(item->receipt, '(') - item->receipt)));
}

static void give_parts(survey *s, part_list parts)
{
    LIST_SORT(parts, by_id); // NOLINT(bugprone-sizeof-expression)
    const part *first = NULL;
    attempt *a = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        part *item = parts.items[i];
        if (!first || !text_equal(item->id, first->id))
            first = item;
        if (first == item || !text_equal(item->parsed.submitted, a->submitted))
            a = add_attempt(s, item);
        give_part(s, a, item, first);
    }
    // Only Blackboard's record of an attempt is not among its entries.
    for (size_t i = 0; i < s->attempts.count; i++)
        if (s->attempts.items[i]->entries == 0)
            s->attempts.items[i]->review = "this attempt has no file, and its .txt may hold work "
                                           "that was typed in";
}

static int part_has_id(const void *id, const void *element)
{
    return strcmp(id, (*(part *const *)element)->id);
}

// Each member also goes by the submission's number: 9001, then 9001-2, 9001-3 and so on.
static void apply_record(survey *s, attempt *a, const gradescope_record *record)
{
    a->submitted = record->submitted;
    a->note = NULL;
    for (size_t i = 0; i < record->submitters.count; i++) {
        submitter *who = &record->submitters.items[i];
        const char *number = i ? text_format(s->pool, "%s-%zu", record->id, i + 1) : record->id;
        if (who->id)
            text_list_add(s->pool, &who->aliases, number);
        else
            who->id = number;
        a->members = record->submitters;
    }
    if (record->problem)
        remark(s, GRADESCOPE_METADATA ":",
               text_format(s->pool, "submission_%s %s", record->id, record->problem));
}

static void apply_metadata(survey *s, part_list by_ids)
{
    size_t with_folder = by_ids.count;
    if (s->records.count == 0)
        remark(s, GRADESCOPE_METADATA,
               s->has_metadata ? "has no record that can be read, so students have only numbers"
                               : "is missing, so students have only numbers");
    for (size_t i = 0; s->records.count > 0 && i < with_folder; i++)
        by_ids.items[i]->attempt->note = GRADESCOPE_METADATA " does not say whose this is";
    for (size_t i = 0; with_folder > 0 && i < s->records.count; i++) {
        const gradescope_record *record = &s->records.items[i];
        part **found = (part **)bsearch(record->id, (const void *)by_ids.items, with_folder,
                                        sizeof(part *), part_has_id);
        if (found)
            apply_record(s, (*found)->attempt, record);
        else
            remark(s, text_format(s->pool, "submission_%s", record->id),
                   text_format(s->pool,
                               "(%s) is in the metadata but has no folder, so it is not graded",
                               record->submitters.count && record->submitters.items[0].name
                                   ? record->submitters.items[0].name
                                   : "no name"));
    }
}

void survey_assign(survey *s)
{
    part_list parts = students_parts(s);
    if (s->kind == DOWNLOAD_BLACKBOARD && parts.count > 0)
        find_usernames(s->pool, parts);
    if (s->kind == DOWNLOAD_CANVAS)
        find_canvas_ids(s, parts);
    give_parts(s, parts);
    if (s->kind == DOWNLOAD_NONE && parts.count == 1 && parts.items[0]->kind == ENTRY_FILE)
        remark(s, parts.items[0]->name,
               "is read as one student's work; if it is the download, grade that file itself");
    if (s->kind == DOWNLOAD_GRADESCOPE)
        apply_metadata(s, parts);
    survey_link_attempts(s);
}
