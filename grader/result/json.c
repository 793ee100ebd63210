// The record as JSON. One table a struct names its plain fields, for writing and reading alike.
#include <jansson.h>
#include <limits.h>

#include "base/encoding.h"
#include "result/result.h"

typedef enum {
    TEXT,
    REQUIRED_TEXT,
    LINE,
    POINTS,
    COUNT,
    OPTIONAL_COUNT,
    FLAG,
    TEXTS
} json_field_type;

typedef struct {
    const char *key;
    json_field_type type;
    size_t offset;
} json_field;

static const json_field sample_fields[] = {
    {"element", REQUIRED_TEXT, offsetof(wrong_value, element)},
    {"expected", REQUIRED_TEXT, offsetof(wrong_value, expected)},
    {"actual", REQUIRED_TEXT, offsetof(wrong_value, actual)},
    {0},
};

static const json_field picture_fields[] = {
    {"caption", REQUIRED_TEXT, offsetof(picture_set, caption)},
    {"expected", REQUIRED_TEXT, offsetof(picture_set, expected)},
    {"actual", REQUIRED_TEXT, offsetof(picture_set, actual)},
    {"difference", REQUIRED_TEXT, offsetof(picture_set, difference)},
    {0},
};

static const json_field diagnosis_fields[] = {
    {"id", REQUIRED_TEXT, offsetof(diagnosis, id)},
    {"message", REQUIRED_TEXT, offsetof(diagnosis, message)},
    {"file", TEXT, offsetof(diagnosis, file)},
    {"line", LINE, offsetof(diagnosis, line)},
    {"column", LINE, offsetof(diagnosis, column)},
    {"source", TEXT, offsetof(diagnosis, source)},
    {"other_line", LINE, offsetof(diagnosis, other_line)},
    {"other_source", TEXT, offsetof(diagnosis, other_source)},
    {"why", TEXT, offsetof(diagnosis, why)},
    {"try", TEXT, offsetof(diagnosis, advice)},
    {"subject", TEXT, offsetof(diagnosis, subject)},
    {"case", TEXT, offsetof(diagnosis, case_name)},
    {"case_text", TEXT, offsetof(diagnosis, case_text)},
    {"log", TEXT, offsetof(diagnosis, log)},
    {"replay", TEXT, offsetof(diagnosis, replay)},
    {"trace", TEXT, offsetof(diagnosis, trace)},
    {"follows_from", TEXT, offsetof(diagnosis, follows_from)},
    {0},
};

static const json_field check_fields[] = {
    {"name", REQUIRED_TEXT, offsetof(check_result, name)},
    {"score", POINTS, offsetof(check_result, score)},
    {"max_score", POINTS, offsetof(check_result, max_score)},
    {"reason", TEXT, offsetof(check_result, reason)},
    {"rubric", TEXT, offsetof(check_result, rubric)},
    {0},
};

static const json_field count_fields[] = {
    {"measure", REQUIRED_TEXT, offsetof(check_count, measure)},
    {"value", COUNT, offsetof(check_count, value)},
    {"full", COUNT, offsetof(check_count, full)},
    {"zero", COUNT, offsetof(check_count, zero)},
    {"solution", OPTIONAL_COUNT, offsetof(check_count, solution)},
    {"best", OPTIONAL_COUNT, offsetof(check_count, best)},
    {0},
};

static const json_field warning_fields[] = {
    {"file", REQUIRED_TEXT, offsetof(warning, file)},
    {"line", LINE, offsetof(warning, line)},
    {"column", LINE, offsetof(warning, column)},
    {"message", REQUIRED_TEXT, offsetof(warning, message)},
    {0},
};

static const json_field timing_fields[] = {
    {"kernel", REQUIRED_TEXT, offsetof(timing, kernel)},
    {"case", REQUIRED_TEXT, offsetof(timing, case_text)},
    {"problem", TEXT, offsetof(timing, problem)},
    {0},
};

static const json_field result_fields[] = {
    {"lab", REQUIRED_TEXT, offsetof(result, lab)},
    {"title", TEXT, offsetof(result, title)},
    {"student", TEXT, offsetof(result, handin.student)},
    {"name", TEXT, offsetof(result, handin.name)},
    {"aliases", TEXTS, offsetof(result, handin.aliases)},
    {"submitted", TEXT, offsetof(result, handin.submitted)},
    {"late", FLAG, offsetof(result, handin.late)},
    {"review", TEXT, offsetof(result, handin.review)},
    {"notes", TEXTS, offsetof(result, handin.notes)},
    {"fingerprint", TEXT, offsetof(result, fingerprint)},
    {"stalled", FLAG, offsetof(result, stalled)},
    {"device", TEXT, offsetof(result, device)},
    {"protections", TEXTS, offsetof(result, protections)},
    {"weak_sandbox", FLAG, offsetof(result, weak_sandbox)},
    {"only_case", TEXT, offsetof(result, only_case)},
    {"incomplete", TEXT, offsetof(result, incomplete)},
    {"device_fault", TEXT, offsetof(result, device_fault)},
    {"stand_ins", TEXT, offsetof(result, stand_ins)},
    {0},
};

// ---- Writing ----

// jansson drops a string that is not UTF-8, and a path or a folder's name may not be.
static json_t *text_to_json(const char *text)
{
    LOCAL_POOL(p);
    return json_string(encoding_printable(p, text, MIB));
}

static json_t *put_array(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static void put_texts(json_t *object, const char *key, const text_list *texts)
{
    json_t *array = texts->count > 0 ? put_array(object, key) : NULL;
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(array, text_to_json(texts->items[i]));
}

static json_t *put_fields(json_t *object, const json_field *fields, const void *record)
{
    for (const json_field *f = fields; f->key; f++) {
        const void *member = (const char *)record + f->offset;
        if (f->type == TEXT || f->type == REQUIRED_TEXT) {
            const char *text = *(const char *const *)member;
            if (text)
                json_object_set_new(object, f->key, text_to_json(text));
        } else if (f->type == COUNT || f->type == OPTIONAL_COUNT) {
            const uint64_t count = *(const uint64_t *)member;
            if (count > 0 || f->type == COUNT)
                json_object_set_new(object, f->key, json_integer((json_int_t)count));
        } else if (f->type == FLAG) {
            if (*(const bool *)member)
                json_object_set_new(object, f->key, json_true());
        } else if (f->type == TEXTS) {
            put_texts(object, f->key, member);
        } else if (f->type == POINTS || *(const unsigned *)member != 0) {
            json_object_set_new(object, f->key, json_integer(*(const unsigned *)member));
        }
    }
    return object;
}

json_t *result_diagnosis_to_value(const diagnosis *d)
{
    json_t *object = put_fields(json_object(), diagnosis_fields, d);
    json_t *samples = d->samples.count > 0 ? put_array(object, "samples") : NULL;
    for (size_t i = 0; i < d->samples.count; i++)
        json_array_append_new(samples,
                              put_fields(json_object(), sample_fields, &d->samples.items[i]));
    if (d->pictures.caption)
        json_object_set_new(object, "pictures",
                            put_fields(json_object(), picture_fields, &d->pictures));
    return object;
}

static json_t *check_to_json(const check_result *check)
{
    json_t *object = json_pack("{s:o, s:s}", "name", text_to_json(check->name), "status",
                               result_status_name(check->status));
    put_fields(object, check_fields, check);
    if (check->count.measure)
        json_object_set_new(object, "count",
                            put_fields(json_object(), count_fields, &check->count));
    json_t *diagnoses = put_array(object, "diagnoses");
    for (size_t i = 0; i < check->diagnoses.count; i++)
        json_array_append_new(diagnoses, result_diagnosis_to_value(&check->diagnoses.items[i]));
    return object;
}

static json_t *timing_to_json(const timing *t)
{
    json_t *object = put_fields(json_object(), timing_fields, t);
    if (!t->problem) {
        json_object_set_new(object, "ms", json_real(t->ms));
        json_object_set_new(object, "gb_per_s", json_real(t->gb_per_s));
        json_object_set_new(object, "on_cpu", json_boolean(t->on_cpu));
    }
    return object;
}

json_t *result_to_value(const result *r)
{
    json_t *object =
        json_pack("{s:i, s:o, s:I, s:i, s:i, s:s}", "format", RESULT_FORMAT, "lab",
                  text_to_json(r->lab), "seed", (json_int_t)r->seed, "score", (int)result_score(r),
                  "max_score", (int)result_max_score(r), "status", result_standing(r));
    if (r->exit_status)
        json_object_set_new(object, "exit_status", json_integer(*r->exit_status));
    json_t *checks = put_array(put_fields(object, result_fields, r), "checks");
    for (size_t i = 0; i < r->checks.count; i++)
        json_array_append_new(checks, check_to_json(&r->checks.items[i]));
    json_t *warnings = put_array(object, "warnings");
    for (size_t i = 0; i < r->warnings.count; i++)
        json_array_append_new(warnings,
                              put_fields(json_object(), warning_fields, &r->warnings.items[i]));
    json_t *timings = r->timings.count > 0 ? put_array(object, "timings") : NULL;
    for (size_t i = 0; i < r->timings.count; i++)
        json_array_append_new(timings, timing_to_json(&r->timings.items[i]));
    return object;
}

const char *result_value_text(pool *p, json_t *value)
{
    const char *text = pool_adopt(p, json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(6)));
    json_decref(value);
    return text_format(p, "%s\n", text);
}

const char *result_to_json(pool *p, const result *r)
{
    return result_value_text(p, result_to_value(r));
}

bool result_store(const result *r, const char *path, fault *f)
{
    LOCAL_POOL(p);
    return file_update(path, bytes_of(result_to_json(p, r)), true, f);
}

// ---- Reading ----

typedef struct {
    pool *pool;
    const char *bad_key; // the first that was missing or of the wrong type
} record_reader;

static void reject(record_reader *in, const char *key)
{
    if (!in->bad_key)
        in->bad_key = key;
}

static void get_texts(record_reader *in, const json_t *array, const char *key, text_list *texts)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text)
            text_list_add(in->pool, texts, encoding_printable(in->pool, text, MIB));
        else
            reject(in, key);
    }
}

static void get_fields(record_reader *in, const json_t *object, const json_field *fields,
                       void *record)
{
    for (const json_field *f = fields; f->key; f++) {
        void *member = (char *)record + f->offset;
        const json_t *value = json_object_get(object, f->key);
        json_int_t number = json_integer_value(value);
        bool wants_text = f->type == TEXT || f->type == REQUIRED_TEXT;
        bool wants_count = f->type == COUNT || f->type == OPTIONAL_COUNT;
        if (wants_text && json_is_string(value))
            *(const char **)member = encoding_printable(in->pool, json_string_value(value), MIB);
        else if (wants_count && json_is_integer(value) && number >= 0)
            *(uint64_t *)member = (uint64_t)number;
        else if (f->type == FLAG && json_is_boolean(value))
            *(bool *)member = json_is_true(value);
        else if (f->type == TEXTS && json_is_array(value))
            get_texts(in, value, f->key, member);
        else if ((f->type == LINE || f->type == POINTS) && json_is_integer(value) && number >= 0 &&
                 number <= INT_MAX)
            *(unsigned *)member = (unsigned)number;
        else if (value || f->type == REQUIRED_TEXT || f->type == POINTS || f->type == COUNT)
            reject(in, f->key);
    }
}

static diagnosis get_diagnosis(record_reader *in, const json_t *object)
{
    diagnosis d = {0};
    get_fields(in, object, diagnosis_fields, &d);
    const json_t *samples = json_object_get(object, "samples");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        wrong_value s = {0};
        get_fields(in, json_array_get(samples, i), sample_fields, &s);
        LIST_APPEND(in->pool, d.samples, s);
    }
    if (json_object_get(object, "pictures"))
        get_fields(in, json_object_get(object, "pictures"), picture_fields, &d.pictures);
    return d;
}

static check_status get_status(record_reader *in, const json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "status"));
    for (check_status status = STATUS_PASS; status <= STATUS_WAITING; status++)
        if (text_equal(name, result_status_name(status)))
            return status;
    reject(in, "status");
    return STATUS_ERROR;
}

static check_result get_check(record_reader *in, const json_t *object)
{
    check_result check = {.status = get_status(in, object)};
    get_fields(in, object, check_fields, &check);
    if (check.score > check.max_score)
        reject(in, "score");
    if (json_object_get(object, "count"))
        get_fields(in, json_object_get(object, "count"), count_fields, &check.count);
    const json_t *diagnoses = json_object_get(object, "diagnoses");
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        diagnosis d = get_diagnosis(in, json_array_get(diagnoses, i));
        LIST_APPEND(in->pool, check.diagnoses, d);
    }
    return check;
}

static timing get_timing(record_reader *in, const json_t *object)
{
    timing t = {.ms = json_number_value(json_object_get(object, "ms")),
                .gb_per_s = json_number_value(json_object_get(object, "gb_per_s")),
                .on_cpu = json_is_true(json_object_get(object, "on_cpu"))};
    get_fields(in, object, timing_fields, &t);
    return t;
}

static result *get_result(record_reader *in, const json_t *object)
{
    result *r = pool_alloc(in->pool, sizeof *r);
    get_fields(in, object, result_fields, r);
    const json_t *seed = json_object_get(object, "seed");
    r->seed = (uint64_t)json_integer_value(seed);
    if (!json_is_integer(seed) || r->seed > RESULT_LARGEST_SEED)
        reject(in, "seed");
    const json_t *checks = json_object_get(object, "checks");
    if (!json_is_array(checks))
        reject(in, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        check_result check = get_check(in, json_array_get(checks, i));
        if (check.max_score > INT_MAX - result_max_score(r))
            reject(in, "max_score");
        LIST_APPEND(in->pool, r->checks, check);
    }
    const json_t *warnings = json_object_get(object, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        warning w = {0};
        get_fields(in, json_array_get(warnings, i), warning_fields, &w);
        LIST_APPEND(in->pool, r->warnings, w);
    }
    const json_t *timings = json_object_get(object, "timings");
    for (size_t i = 0; i < json_array_size(timings); i++) {
        timing t = get_timing(in, json_array_get(timings, i));
        LIST_APPEND(in->pool, r->timings, t);
    }
    return r;
}

const result *result_from_value(pool *p, const char *name, const json_t *value, fault *f)
{
    json_int_t format = json_integer_value(json_object_get(value, "format"));
    record_reader in = {.pool = p, .bad_key = format < 1 ? "format" : NULL};
    const result *r = get_result(&in, value);
    if (format > RESULT_FORMAT)
        fault_input(f, "%s has format %lld, which needs a newer clkit", name, format);
    else if (in.bad_key)
        fault_input(f, "%s is not a result record: '%s' is missing or wrong", name, in.bad_key);
    return format > RESULT_FORMAT || in.bad_key ? NULL : r;
}

const result *result_from_json(pool *p, const char *name, bytes json, fault *f)
{
    json_error_t error;
    json_t *value = json_loadb(json.data, json.size, 0, &error);
    if (!value) {
        fault_input(f, "%s:%d: not a result record: %s", name, error.line, error.text);
        return NULL;
    }
    const result *r = result_from_value(p, name, value, f);
    json_decref(value);
    return r;
}

const result *result_load(pool *p, const char *path, fault *f)
{
    const char *json = file_read_text(p, path, 16 * MIB, f);
    return json ? result_from_json(p, path, bytes_of(json), f) : NULL;
}
