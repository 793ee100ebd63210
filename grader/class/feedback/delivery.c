// Names each page so that a learning system gives it to the right people, and to nobody else.
//
// Canvas takes a name's first two numbers for a user and an attachment of their latest upload, and
// gives the file to that user's whole group. Moodle takes what follows the first underscore for a
// participant, or in a team assignment for a group. A page that neither can deliver goes by hand.
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "class/feedback/feedback.h"
#include "class/folder/attempts.h"

enum { LONGEST_NAME = 80, MOST_NAMED = 10 };

// Where the system would take a student's page. Those who share an address see the same page.
typedef struct {
    const char *name; // NULL if there is none
    bool is_team;
    size_t members;      // of that team, if the gradebook tells; else 0
    const char *why_not; // without a name
} address;

// A student's latest upload to Canvas.
typedef struct {
    const char *place;
    const char *attachment; // NULL if they have none
    bool by_group;
} canvas_upload;

typedef struct {
    pool *pool;
    const char *folder;
    const exported_lab *lab;
    text_index groups;      // Moodle: the roster's students, by group
    canvas_upload *uploads; // Canvas: one for each of the roster's students
    text_index places;      // Canvas: those students, by their upload's place
    text_index attachments; // and by its attachment
    delivery plan;
    text_index undelivered; // the grades, by the reason
} planner;

static bool is_number(const char *text)
{
    return text && text[0] && !text[strspn(text, DIGITS)];
}

// Fit for a file's name on any system, and without underscores.
static const char *plain_name(pool *p, const char *name)
{
    char *plain = encoding_printable(p, name, LONGEST_NAME);
    for (char *c = plain; *c; c++)
        if (strchr("_/\\:*?\"<>|~\t\n", *c) || (*c == '.' && c == plain))
            *c = ' ';
    plain = text_trim(p, plain);
    return plain[0] && plain[0] != '.' ? plain : "student";
}

// ---- Canvas ----

// Gradescope numbers its attempts too, but gives times, which Canvas does not.
static canvas_upload find_upload(const planner *job, const roster_student *student)
{
    LOCAL_POOL(p);
    canvas_upload upload = {
        .place = graded_place(job->pool, job->folder, student->ids.items[0], job->lab->name)};
    handin_facts facts = {0};
    attempt_log log = {0};
    if (!is_number(student->ids.items[0]) || !graded_load_facts(p, upload.place, &facts, NULL) ||
        facts.submitted || !attempt_log_load(p, upload.place, &log, NULL) || log.latest == 0)
        return upload;
    const char *id = attempt_at(&log, attempt_origin(&log, log.latest))->id;
    upload.attachment = is_number(id) ? text_keep(job->pool, id) : NULL;
    upload.by_group = facts.name && matching_names(facts.name, student->name) != NAMES_AGREE;
    return upload;
}

static void find_uploads(planner *job)
{
    const roster *r = job->lab->roster;
    job->uploads = pool_alloc(job->pool, (r->students.count + 1) * sizeof *job->uploads);
    for (size_t i = 0; i < r->students.count; i++) {
        job->uploads[i] = find_upload(job, &r->students.items[i]);
        if (job->uploads[i].attachment) {
            index_add(job->pool, &job->places, job->uploads[i].place, i);
            index_add(job->pool, &job->attachments, job->uploads[i].attachment, i);
        }
    }
    index_sort(job->places);
    index_sort(job->attachments);
}

// Letters alone, so that no part is taken for an id or for the mark of an anonymous download.
static const char *canvas_word(pool *p, const char *name)
{
    char *word = pool_alloc(p, LONGEST_NAME + 1);
    for (size_t length = 0; name && *name && length < LONGEST_NAME; name++)
        if (!(*name & 0x80) && isalpha((unsigned char)*name))
            word[length++] = (char)tolower((unsigned char)*name);
    return word[0] && !text_equal(word, "anon") ? word : "student";
}

static address canvas_address(const planner *job, const exported_grade *grade)
{
    const roster_student *students = job->lab->roster->students.items;
    size_t sender = (size_t)(grade->student - students);
    text_index author = grade->work ? index_find(job->places, grade->work->place) : (text_index){0};
    if (author.count > 0 && job->uploads[author.items[0].position].by_group)
        sender = author.items[0].position;
    const canvas_upload *upload = &job->uploads[sender];
    if (!upload->attachment)
        return (address){
            .why_not = "Canvas attaches feedback only to a file that the student uploaded, and the "
                       "graded folder knows of none. If an earlier clkit read the download, grade "
                       "that download again"};
    if (index_find(job->attachments, upload->attachment).count > 1 ||
        (upload->by_group && !(grade->work && text_equal(grade->work->place, upload->place))))
        return (address){.why_not = "Canvas would show the page to a group whose members are "
                                    "graded apart"};
    const char *name = upload->by_group ? grade->work->handin.name : grade->student->name;
    return (address){.name = text_format(job->pool, "%s_%s_%s_feedback.html",
                                         canvas_word(job->pool, name),
                                         students[sender].ids.items[0], upload->attachment),
                     .is_team = upload->by_group};
}

// ---- Moodle ----

static void find_groups(planner *job)
{
    const roster *r = job->lab->roster;
    for (size_t i = 0; i < r->students.count; i++)
        if (r->students.items[i].group[0])
            index_add(job->pool, &job->groups, r->students.items[i].group, i);
    index_sort(job->groups);
}

static const char *moodle_name(const planner *job, const char *name, const char *id)
{
    return text_format(job->pool, "%s_%s_assignsubmission_file/feedback-%s.html",
                       plain_name(job->pool, name), id, plain_name(job->pool, job->lab->name));
}

// In a team assignment a participant's number would be taken for some group's.
static address moodle_address(const planner *job, const exported_grade *grade)
{
    pool *p = job->pool;
    const roster_student *student = grade->student;
    if (job->groups.count == 0)
        return (address){.name = moodle_name(job, student->name, student->ids.items[0])};
    const handin_facts *work = grade->work ? &grade->work->handin : NULL;
    if (!work || !work->name || !is_number(work->student) ||
        text_equal(work->name, work->student) ||
        !text_equal(matching_group_key(p, work->name), matching_group_key(p, student->group)))
        return (address){.why_not = "in a team assignment Moodle delivers only to a group's "
                                    "number, and the download gave none for this work"};
    return (address){.name = moodle_name(job, work->name, work->student),
                     .is_team = true,
                     .members = index_find(job->groups, student->group).count};
}

// ---- The plan ----

static void add_by_hand(planner *job, const exported_grade *grade, const char *why)
{
    pool *p = job->pool;
    const roster_student *student = grade->student;
    // Blackboard's user names may differ only in what a file's name cannot hold.
    const char *id = path_base(path_parent(p, graded_place(p, "", student->ids.items[0], "lab")));
    planned_page page = {text_format(p, "%s_%s_feedback.html", text_replace(p, id, "\\", "%5C"),
                                     plain_name(p, student->name)),
                         PAGE_OWN, grade};
    LIST_APPEND(p, job->plan.by_hand, page);
    if (why)
        index_add(p, &job->undelivered, why, (size_t)(grade - job->lab->grades.items));
}

static bool same_grade(const exported_grade *a, const exported_grade *b)
{
    bool same = a->work == b->work && text_equal(a->cell, b->cell) &&
                a->grade.changes.count == b->grade.changes.count;
    for (size_t i = 0; same && i < a->grade.changes.count; i++) {
        const grade_change *x = &a->grade.changes.items[i];
        const grade_change *y = &b->grade.changes.items[i];
        same = x->kind == y->kind && x->points == y->points && text_equal(x->reason, y->reason);
    }
    return same;
}

// A team's page has a grade only if it is every member's. Moodle's comments carry the others.
static void add_team(planner *job, const address *to, text_index members)
{
    const exported_grade *grades = job->lab->grades.items;
    const exported_grade *first = &grades[members.items[0].position];
    bool common = to->members > 0 ? members.count == to->members : members.count > 1;
    common = common && index_find(job->lab->unfilled, first->work->place).count == 0;
    LIST_EACH(const index_entry, member, members)
        common = common && same_grade(first, &grades[member->position]);
    if (common || !first->work->no_grade)
        LIST_APPEND(job->pool, job->plan.upload,
                    ((planned_page){to->name, common ? PAGE_TEAM : PAGE_TEAM_WORK, first}));
    LIST_EACH(const index_entry, member, members)
        if (!common)
            add_by_hand(job, &grades[member->position],
                        "the whole team sees what is uploaded, so that has no member's own grade");
}

static void remark_on_undelivered(planner *job)
{
    pool *p = job->pool;
    index_sort(job->undelivered);
    for (size_t i = 0; i < job->undelivered.count;) {
        text_index alike = index_find(job->undelivered, job->undelivered.items[i].key);
        text_list named = {0};
        for (size_t k = 0; k < alike.count && k < MOST_NAMED; k++) {
            const roster_student *s = job->lab->grades.items[alike.items[k].position].student;
            text_list_add(p, &named, matching_label(p, s->ids.items[0], s->name));
        }
        if (alike.count > named.count)
            text_list_format(p, &named, "and %zu more", alike.count - named.count);
        text_list_format(p, &job->plan.remarks, "%s: to hand back yourself, for %s: %s",
                         job->lab->name, text_join(p, named, ", "), alike.items[0].key);
        i += alike.count;
    }
}

delivery delivery_plan(pool *p, const feedback_request *request, const exported_lab *exported)
{
    planner job = {.pool = p, .folder = request->folder, .lab = exported};
    bool canvas = strcasecmp(request->system, "canvas") == 0;
    bool moodle = strcasecmp(request->system, "moodle") == 0;
    if (canvas)
        find_uploads(&job);
    if (moodle)
        find_groups(&job);
    address *addresses = pool_alloc(p, (exported->grades.count + 1) * sizeof *addresses);
    text_index teams = {0};
    for (size_t i = 0; i < exported->grades.count; i++) {
        const exported_grade *grade = &exported->grades.items[i];
        if (canvas || moodle)
            addresses[i] = canvas ? canvas_address(&job, grade) : moodle_address(&job, grade);
        if (!addresses[i].name)
            add_by_hand(&job, grade, addresses[i].why_not);
        else if (addresses[i].is_team)
            index_add(p, &teams, addresses[i].name, i);
        else
            LIST_APPEND(p, job.plan.upload, ((planned_page){addresses[i].name, PAGE_OWN, grade}));
    }
    index_sort(teams);
    for (size_t i = 0; i < teams.count;) {
        text_index members = index_find(teams, teams.items[i].key);
        add_team(&job, &addresses[members.items[0].position], members);
        i += members.count;
    }
    remark_on_undelivered(&job);
    if (moodle && teams.count > 0)
        text_list_add(
            p, &job.plan.remarks,
            "the teams' pages are named by group number, which an older Moodle takes for "
            "a participant's. Confirm the upload only if its list names the right people.");
    return job.plan;
}
