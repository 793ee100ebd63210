#include "class/marks/store.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

#include "base/encoding.h"
#include "course/lab.h"
#include "result/result.h"

enum { MARKS_FORMAT = 1 };

#define ENTRY "{s:s, s:i, s:i, s:s, s:i, s:s, s:s}"

static const char *path_of(pool *p, const char *place)
{
    return text_format(p, "%s.marks", place);
}

static bool read_entry(pool *p, json_t *entry, hand_marks *marks)
{
    hand_mark m = {0};
    int out_of = 0;
    int attempt = 0;
    if (json_unpack(entry, ENTRY, "check", &m.check, "out_of", &out_of, "attempt", &attempt,
                    "digest", &m.digest, "hundredths", &m.hundredths, "comment", &m.comment,
                    "sheet", &m.sheet) != 0 ||
        out_of < 1 || out_of > LAB_POINTS || attempt < 1 || m.hundredths < NO_POINTS ||
        m.hundredths > 100 * out_of)
        return false;
    m.check = text_keep(p, m.check);
    m.out_of = (unsigned)out_of;
    m.attempt = (unsigned)attempt;
    m.digest = text_keep(p, m.digest);
    m.comment = encoding_printable(p, m.comment, MIB);
    m.sheet = text_keep(p, m.sheet);
    LIST_APPEND(p, *marks, m);
    return true;
}

bool marks_load(pool *p, const char *place, hand_marks *marks, fault *f)
{
    *marks = (hand_marks){0};
    const char *path = path_of(p, place);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    const char *text = file_read_text(p, path, 16 * MIB, f);
    if (!text)
        return false;
    json_t *object = json_loads(text, 0, NULL);
    const json_int_t format = json_integer_value(json_object_get(object, "format"));
    const json_t *entries = json_object_get(object, "marks");
    bool ok = format == MARKS_FORMAT && json_is_array(entries);
    for (size_t i = 0; ok && i < json_array_size(entries); i++)
        ok = read_entry(p, json_array_get(entries, i), marks);
    json_decref(object);
    if (format > MARKS_FORMAT)
        return fault_input(f, "%s has format %lld, which needs a newer clkit", path, format);
    return ok ||
           fault_input(f, "%s is damaged; restore it, or move it away and read the sheets again",
                       path);
}

bool marks_store(const char *place, hand_marks marks, fault *f)
{
    LOCAL_POOL(p);
    json_t *entries = json_array();
    LIST_EACH(const hand_mark, m, marks)
        json_array_append_new(
            entries,
            pool_must_have(json_pack(ENTRY, "check", m->check, "out_of", (int)m->out_of, "attempt",
                                     (int)m->attempt, "digest", m->digest, "hundredths",
                                     m->hundredths, "comment", m->comment, "sheet", m->sheet)));
    json_t *object = json_pack("{s:i, s:o}", "format", MARKS_FORMAT, "marks", entries);
    return file_store(path_of(p, place), bytes_of(result_value_text(p, object)), f);
}

hand_mark marks_find(hand_marks marks, const char *check, unsigned out_of, const char *digest)
{
    hand_mark found = {.check = check, .digest = digest, .comment = "", .sheet = ""};
    LIST_EACH(const hand_mark, m, marks)
        if (text_equal(m->check, check) && text_equal(m->digest, digest))
            found = *m;
    if (found.out_of != out_of)
        found.hundredths = NO_POINTS;
    found.out_of = out_of;
    return found;
}

const char *marks_points_text(pool *p, int hundredths)
{
    return hundredths == NO_POINTS ? "" : text_format(p, "%g", hundredths / 100.0);
}
