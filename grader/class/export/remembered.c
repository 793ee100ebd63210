// FOLDER/gradebooks/LAB.json: who was in the gradebook when the lab was last exported.
#include <jansson.h>
#include <stdlib.h>

#include "class/export/roster.h"
#include "class/folder/folder.h"

enum { REMEMBERED_FORMAT = 1 };

static const char *path_of(pool *p, const char *folder, const char *lab)
{
    return text_format(p, "%s/" ROSTER_FOLDER "/%s.json", folder, lab);
}

static json_t *student_value(const roster_student *s)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < s->ids.count; i++)
        json_array_append_new(ids, json_string(s->ids.items[i]));
    return json_pack("{so si sb ss ss ss ss ss ss ss*}", "ids", ids, "line", (int)s->line,
                     "excused", s->excused, "name", s->name, "anonymous", s->anonymous, "group",
                     s->group, "submitted", s->submitted, "due", s->due, "extension", s->extension,
                     "held", s->held);
}

bool roster_remember(const char *folder, const char *lab, const roster *r, fault *f)
{
    LOCAL_POOL(p);
    json_t *students = json_array();
    LIST_EACH(const roster_student, student, r->students)
        json_array_append_new(students, student_value(student));
    json_t *whole = json_pack("{si sb so}", "format", REMEMBERED_FORMAT, "one_assignment",
                              r->is_of_one_assignment, "students", students);
    const char *text = pool_adopt(p, json_dumps(whole, JSON_COMPACT));
    json_decref(whole);
    const char *path = path_of(p, folder, lab);
    return graded_open(folder, f) && folder_make(path_parent(p, path), f) &&
           file_update(path, bytes_of(text), true, f);
}

static bool read_student(pool *p, json_t *value, roster_student *s)
{
    json_t *ids = NULL;
    int line = 0;
    int excused = 0;
    if (json_unpack(value, "{so si sb ss ss ss ss ss ss s?s}", "ids", &ids, "line", &line,
                    "excused", &excused, "name", &s->name, "anonymous", &s->anonymous, "group",
                    &s->group, "submitted", &s->submitted, "due", &s->due, "extension",
                    &s->extension, "held", &s->held) != 0)
        return false;
    s->line = (unsigned)line;
    s->excused = excused;
    const char **texts[] = {&s->name, &s->anonymous, &s->group, &s->submitted,
                            &s->due,  &s->extension, &s->held};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_keep(p, *texts[i]);
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (json_is_string(json_array_get(ids, i)))
            text_list_add(p, &s->ids, text_keep(p, json_string_value(json_array_get(ids, i))));
    return s->ids.count > 0;
}

bool roster_recall(pool *p, const char *folder, const char *lab, const roster **r, fault *f)
{
    const char *path = path_of(p, folder, lab);
    if (!path_exists(path))
        return true;
    LOCAL_POOL(scratch);
    bytes saved = {0};
    if (!file_read(scratch, path, 4 * SHEET_LIMIT, &saved, f))
        return false;
    json_t *whole = json_loadb(saved.data, saved.size, 0, NULL);
    json_t *students = NULL;
    int format = 0;
    int one_assignment = 0;
    bool ok = json_unpack(whole, "{si sb so}", "format", &format, "one_assignment", &one_assignment,
                          "students", &students) == 0 &&
              format == REMEMBERED_FORMAT && json_array_size(students) > 0;
    roster *read = pool_alloc(p, sizeof *read);
    *read = (roster){.sheet.path = text_format(p, "the gradebook of %s", lab),
                     .is_of_one_assignment = one_assignment};
    for (size_t i = 0; ok && i < json_array_size(students); i++) {
        roster_student student = {0};
        ok = read_student(p, json_array_get(students, i), &student);
        LIST_APPEND(p, read->students, student);
    }
    json_decref(whole);
    *r = read;
    return ok || fault_input(f, "%s is damaged or from a later clkit; export that lab again", path);
}
