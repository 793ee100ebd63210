// Finds students in a graded folder, under whatever id, and stores what a source has of each.
#include <string.h>
#include <strings.h>

#include "class/class.h"
#include "class/folder/attempts.h"

// ---- Knowing a student again ----

typedef struct {
    const char *place;
    handin_facts facts; // ids, name and time only
} stored_student;

typedef LIST_OF(stored_student) student_list;

static const char *kept(pool *p, const char *text)
{
    return text_format(p, "%s", text ? text : "");
}

static bool load_students(pool *p, const char *folder, const char *lab_name, student_list *students,
                          fault *f)
{
    text_list places = {0};
    bool ok = graded_places(p, folder, lab_name, &places, f);
    for (size_t i = 0; ok && i < places.count; i++) {
        LOCAL_POOL(scratch);
        handin_facts facts = {0};
        ok = graded_load_facts(scratch, places.items[i], &facts, f);
        stored_student entry = {places.items[i],
                                {.student = kept(p, facts.student),
                                 .name = kept(p, facts.name),
                                 .submitted = kept(p, facts.submitted)}};
        text_list_keep_all(p, &entry.facts.aliases, facts.aliases);
        LIST_APPEND(p, *students, entry);
    }
    return ok;
}

// Students type their own numbers, and two may type the same, so a number needs the name too.
static bool shares_alias(const handin_facts *stored, const intake_student *student)
{
    for (size_t i = 0; i < stored->aliases.count; i++)
        for (size_t a = 0; a < student->aliases.count; a++)
            if (strcasecmp(stored->aliases.items[i], student->aliases.items[a]) == 0 &&
                (strchr(student->aliases.items[a], '@') || text_equal(stored->name, student->name)))
                return true;
    return false;
}

static stored_student *find_by_alias(student_list students, const intake_student *student)
{
    stored_student *found = NULL;
    for (size_t i = 0; i < students.count; i++)
        if (shares_alias(&students.items[i].facts, student) &&
            (!found || strcmp(students.items[i].facts.submitted, found->facts.submitted) > 0))
            found = &students.items[i];
    return found;
}

// A submission that was read without its metadata is stored under its number. The first of its
// submitters takes it over.
static stored_student *claim_by_number(pool *p, student_list students,
                                       const intake_student *student)
{
    for (size_t i = 0; i < students.count; i++) {
        handin_facts *stored = &students.items[i].facts;
        if (stored->aliases.count > 0 || !text_equal(stored->student, student->attempt))
            continue;
        stored->name = kept(p, student->name);
        text_list_keep_all(p, &stored->aliases, student->aliases);
        return &students.items[i];
    }
    return NULL;
}

// One who is stored under another id keeps that id, and the source's becomes an alias.
static const char *place_of(pool *p, student_list students, const char *folder,
                            const char *lab_name, intake_student *student)
{
    const char *own = graded_place(p, folder, student->id, lab_name);
    if (student->aliases.count == 0 || path_exists(own))
        return own;
    const stored_student *known = find_by_alias(students, student);
    known = known ? known : claim_by_number(p, students, student);
    if (!known)
        return own;
    text_list aliases = {0};
    text_list_add_all(p, &aliases, student->aliases);
    text_list_add_once(p, &aliases, student->id);
    student->aliases = aliases;
    student->id = known->facts.student;
    return known->place;
}

static bool goes_by(const handin_facts *facts, const char *wanted)
{
    for (size_t i = 0; i < facts->aliases.count; i++)
        if (strcasecmp(facts->aliases.items[i], wanted) == 0)
            return true;
    return strcasecmp(facts->name, wanted) == 0 || strcasecmp(facts->student, wanted) == 0;
}

const char *class_find_student(pool *p, const char *folder, const lab *l, const char *wanted,
                               fault *f)
{
    const char *place = graded_place(p, folder, wanted, l->name);
    if (path_exists(graded_facts_path(p, place)))
        return place;
    student_list students = {0};
    text_list ids = {0};
    if (!load_students(p, folder, l->name, &students, f))
        return NULL;
    for (size_t i = 0; i < students.count; i++) {
        if (goes_by(&students.items[i].facts, wanted)) {
            text_list_add(p, &ids, students.items[i].facts.student);
            place = students.items[i].place;
        }
    }
    if (ids.count == 0)
        fault_input(f, "%s holds no work of '%s' for %s", folder, wanted, l->name);
    if (ids.count > 1)
        fault_input(f, "'%s' could be %s; give the id", wanted, text_join(p, ids, " or "));
    return ids.count == 1 ? place : NULL;
}

// ---- Taking a source ----

typedef struct {
    const char *place;
    size_t turn;
    const char *remark; // that a later attempt is stored, or NULL
} arrival_note;

typedef struct {
    pool *pool;
    const char *folder;
    const lab *lab;
    int *lock;

    bool has_students;
    student_list students;
    LIST_OF(arrival_note) arrivals;
} source_reader;

static bool take_student(const intake_student *given, void *context, fault *f)
{
    source_reader *in = context;
    // The folder is made only now, so that a source that cannot be read leaves nothing behind.
    if (!graded_lock(in->folder, in->lock, f))
        return false;
    if (given->aliases.count > 0 && !in->has_students) {
        in->has_students = true;
        if (!load_students(in->pool, in->folder, in->lab->name, &in->students, f))
            return false;
    }
    intake_student student = *given;
    arrival_note arrival = {
        .place = place_of(in->pool, in->students, in->folder, in->lab->name, &student),
        .turn = in->arrivals.count};
    LOCAL_POOL(p);
    attempts a = {0};
    unsigned behind = 0;
    bool ok =
        attempts_open(p, arrival.place, in->lab, &a, f) && attempts_take(&a, &student, &behind, f);
    for (size_t i = 0; ok && i < a.remarks.count; i++)
        class_say(text_format(p, "%s: %s", student.id, a.remarks.items[i]));
    if (behind && behind != a.log.counts)
        arrival.remark = text_format(
            in->pool, "%s: this source has the older attempt %u, so attempt %u still counts",
            student.id, behind, a.log.counts);
    LIST_APPEND(in->pool, in->arrivals, arrival);
    return ok;
}

static int by_student_last_first(const void *a, const void *b)
{
    const arrival_note *x = a;
    const arrival_note *y = b;
    int order = strcmp(x->place, y->place);
    return order != 0 ? order : (x->turn < y->turn) - (x->turn > y->turn);
}

// A source's earlier attempts are old by nature, so only a student's last is worth a word.
static void say_what_came(source_reader *in, const char *kind)
{
    LIST_SORT(in->arrivals, by_student_last_first);
    size_t students = 0;
    for (size_t i = 0; i < in->arrivals.count; i++) {
        const arrival_note *arrival = &in->arrivals.items[i];
        if (i > 0 && text_equal(arrival->place, in->arrivals.items[i - 1].place))
            continue;
        students++;
        if (arrival->remark)
            class_say(arrival->remark);
    }
    printf("Read %zu submission%s from %s.\n", students, text_plural(students), kind);
}

static void print_remark(const char *text, void *context)
{
    (void)context;
    class_warn(text);
}

bool class_take_source(pool *p, const class_setting *class, int *lock, fault *f)
{
    const lab *l = class->lab;
    submission starter = {0};
    submission_read(p, path_join(p, l->folder, STARTER_FOLDER), l->files, LINKS_FOLLOWED, &starter,
                    NULL);
    source_reader in = {.pool = p, .folder = class->folder, .lab = l};
    in.lock = lock;
    intake_request request = {.source = class->source,
                              .lab = l->name,
                              .wanted = l->files,
                              .starter = &starter,
                              .output_folder = class->folder,
                              .course = class->course->root,
                              .context = &in,
                              .take = take_student,
                              .remark = print_remark};
    const char *kind = NULL;
    if (!intake_read(&request, &kind, f))
        return false;
    say_what_came(&in, kind);
    return true;
}
