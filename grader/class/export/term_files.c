// What a term is read from: the graded folder's records and its policy.
#include <string.h>
#include <strings.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "class/export/term.h"

#define POLICY_NAME "policy.csv"

static term_lab *lab_of(pool *p, term *t, const result *r)
{
    LIST_EACH(term_lab, l, t->labs)
        if (text_equal(l->name, r->lab))
            return l;
    LIST_APPEND(p, t->labs,
                ((term_lab){.name = text_keep(p, r->lab), .title = text_keep(p, r->title)}));
    return &t->labs.items[t->labs.count - 1];
}

// A fingerprint begins with the part for the files.
static const char *files_of(pool *p, const result *r)
{
    return r->fingerprint ? text_copy(p, r->fingerprint, strcspn(r->fingerprint, "-")) : NULL;
}

bool term_add(pool *p, term *t, const result *r, const char *place, fault *f)
{
    if (!r->handin.student || result_max_score(r) == 0)
        return fault_input(f, "%s.json is no student's record", place);
    term_lab *l = lab_of(p, t, r);
    export_grade grade = {.lab = l->name,
                          .handin = {.student = text_keep(p, r->handin.student),
                                     .name = text_keep(p, r->handin.name),
                                     .submitted = text_keep(p, r->handin.submitted),
                                     .late = r->handin.late},
                          .no_grade = result_is_final(r) ? NULL : result_final_standing(r),
                          .score = 100.0 * result_points(r) / result_max_score(r),
                          .title = l->title,
                          .files = files_of(p, r),
                          .place = text_keep(p, place)};
    text_list_keep_all(p, &grade.handin.aliases, r->handin.aliases);
    LIST_APPEND(p, l->grades, grade);
    return true;
}

void term_withhold_outdated(pool *p, term_lab *l, const outdated_report *report)
{
    text_index outdated = {0};
    for (size_t i = 0; i < report->scores.count; i++)
        index_add(p, &outdated, report->scores.items[i].ids.items[0], i);
    index_sort(outdated);
    for (size_t i = 0; i < l->grades.count; i++)
        if (index_find(outdated, l->grades.items[i].handin.student).count > 0)
            l->grades.items[i].no_grade = "out of date";
}

// What a spreadsheet, an editor or a browser makes of the name. Passing such a file over would
// drop every penalty and override.
static bool is_misnamed_policy(const char *name)
{
    static const char *usual[] = {"policy.xlsx",    "policy.xls",     "policy.ods",
                                  "policy.numbers", "policy.csv.csv", "policy.csv.txt"};
    return text_list_has((text_list){usual, COUNT_OF(usual)}, name) ||
           (text_starts(name, "policy (") && text_ends(name, ").csv"));
}

// `*path` stays NULL if the folder has no policy.
static bool find_policy(pool *p, const char *folder, const char **path, fault *f)
{
    text_list names = {0};
    text_list policies = {0};
    text_list misnamed = {0};
    if (!folder_list(p, folder, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], POLICY_NAME) == 0)
            text_list_add(p, &policies, names.items[i]);
        else if (is_misnamed_policy(text_lower(p, names.items[i])))
            text_list_add(p, &misnamed, encoding_one_line(p, names.items[i], 200));
    }
    if (policies.count > 1)
        return fault_input(f, "%s holds %s; remove all but one, or name it with --policy", folder,
                           text_join(p, policies, " and "));
    if (policies.count == 0 && misnamed.count > 0)
        return fault_input(f,
                           "%s holds %s, but no " POLICY_NAME ". Save the policy as CSV under that "
                           "name, name it with --policy, or move it out of the folder.",
                           folder, text_join(p, misnamed, " and "));
    *path = policies.count > 0 ? path_join(p, folder, policies.items[0]) : NULL;
    return true;
}

bool term_read_policy(pool *p, term *t, const char *folder, const char *path, fault *f)
{
    if (!path && !find_policy(p, folder, &path, f))
        return false;
    if (!path)
        return true;
    text_list labs = {0};
    const course *c = course_open_trusted(p, NULL, NULL);
    if (c)
        text_list_add_all(p, &labs, c->labs);
    LIST_EACH(const term_lab, l, t->labs)
        text_list_add(p, &labs, l->name);
    bytes saved = {0};
    return file_read(p, path, MIB, &saved, f) &&
           policy_parse(p, path, saved, labs, &t->all_rules, f);
}

static const char *digest_of_file(pool *p, const char *path)
{
    LOCAL_POOL(scratch);
    bytes saved = file_bytes(scratch, path, SHEET_LIMIT);
    return saved.data ? digest_hex(p, saved) : "none";
}

const char *term_stamp(pool *p, const char *folder)
{
    const char *path = NULL;
    text_list parts = {0};
    if (!find_policy(p, folder, &path, NULL))
        text_list_add(p, &parts, "unclear");
    text_list_add(p, &parts, path ? digest_of_file(p, path) : "none");
    const char *rosters = path_join(p, folder, ROSTER_FOLDER);
    text_list names = folder_names(p, rosters);
    for (size_t i = 0; i < names.count; i++)
        text_list_add(p, &parts, digest_of_file(p, path_join(p, rosters, names.items[i])));
    return digest_hex(p, bytes_of(text_join(p, parts, " ")));
}
