// From the parts of a source to their owners.
#include <stdlib.h>
#include <string.h>

#include "submission/survey.h"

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

// The latest attempt comes first.
static int by_id(const void *a, const void *b)
{
    const part *x = *(part *const *)a;
    const part *y = *(part *const *)b;
    int order = strcmp(x->id, y->id);
    if (order == 0 && x->parsed.submitted)
        order = strcmp(y->parsed.submitted, x->parsed.submitted);
    return order ? order : strcmp(x->name, y->name);
}

static owner *add_owner(survey *s, const char *id, const char *name)
{
    owner *o = pool_alloc(s->pool, sizeof *o);
    o->id = id;
    LIST_APPEND(s->pool, o->members, (submitter){.name = name});
    LIST_APPEND(s->pool, s->owners, o); // NOLINT(bugprone-sizeof-expression)
    return o;
}

static void give_part(survey *s, owner *o, part *item, const part *first)
{
    pool *p = s->pool;
    o->late = o->late || item->parsed.late;
    if ((s->kind == DOWNLOAD_BLACKBOARD || s->kind == DOWNLOAD_MOODLE) &&
        !text_equal(item->parsed.name, first->parsed.name))
        o->review = text_format(p, "%s and %s have the same id", first->name, item->name);
    if (!text_equal(item->parsed.submitted, o->submitted)) {
        o->note = "only the latest attempt was read";
    } else if (s->kind != DOWNLOAD_BLACKBOARD || *item->parsed.file) {
        item->owner = o;
        o->entries_left += item->entries;
    }
    if (receipt_username(p, item))
        o->members.items[0].name = text_trim(
            p, text_copy(p, item->receipt, (size_t)(strrchr(item->receipt, '(') - item->receipt)));
}

static int owner_has_id(const void *id, const void *element)
{
    return strcmp(id, (*(owner *const *)element)->id);
}

static void apply_record(survey *s, owner *o, const gradescope_record *record)
{
    o->submitted = record->submitted;
    o->note = NULL;
    if (record->submitters.count > 0)
        o->members = record->submitters;
    if (record->problem)
        remark(s, GRADESCOPE_METADATA ":",
               text_format(s->pool, "submission_%s %s", record->id, record->problem));
}

static void apply_metadata(survey *s)
{
    size_t with_folder = s->owners.count;
    if (s->records.count == 0)
        remark(s, GRADESCOPE_METADATA,
               s->has_metadata ? "has no record that can be read, so students have only numbers"
                               : "is missing, so students have only numbers");
    for (size_t i = 0; s->records.count > 0 && i < with_folder; i++)
        s->owners.items[i]->note = GRADESCOPE_METADATA " does not say whose this is";
    for (size_t i = 0; with_folder > 0 && i < s->records.count; i++) {
        const gradescope_record *record = &s->records.items[i];
        owner **found = (owner **)bsearch(record->id, (const void *)s->owners.items, with_folder,
                                          sizeof(owner *), owner_has_id);
        if (found)
            apply_record(s, *found, record);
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
    LIST_SORT(parts, by_id); // NOLINT(bugprone-sizeof-expression)
    const part *first = NULL;
    owner *o = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        part *item = parts.items[i];
        if (!first || !text_equal(item->id, first->id)) {
            first = item;
            o = add_owner(s, item->id, s->kind == DOWNLOAD_BLACKBOARD ? NULL : item->parsed.name);
            o->submitted = item->parsed.submitted;
        }
        give_part(s, o, item, first);
    }
    if (s->kind == DOWNLOAD_NONE && parts.count == 1 && parts.items[0]->kind == ENTRY_FILE)
        remark(s, parts.items[0]->name,
               "is read as one student's work; if it is the download, grade that file itself");
    if (s->kind == DOWNLOAD_GRADESCOPE)
        apply_metadata(s);
}
