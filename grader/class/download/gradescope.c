// Reads the submission_metadata.yml of a Gradescope export: who handed in each submission, and
// when.
//
// The file holds every autograder result, so it can be huge, and as a whole it is not always YAML.
// It is cut into records by lines, and the start of each is parsed by itself.
#include <string.h>
#include <time.h>
#include <yaml.h>

#include "base/encoding.h"
#include "class/download/layout.h"

#define RECORD_LIMIT (256 * KIB)
#define UTF16_LIMIT (16 * MIB)

// The depths of a record's own keys and of a submitter's, and how deep results may nest.
enum { RECORD_DEPTH = 2, SUBMITTER_DEPTH = 4, DEEPEST = 64 };

typedef struct {
    pool *pool;
    pool *scratch;
    gradescope_record record;
    unsigned depth;
    const char *keys[SUBMITTER_DEPTH + 1]; // by depth: the key whose value is being read
    bool has_submitters;
    bool has_time;
} metadata_reader;

// Ruby writes "2026-03-02 21:14:05.123456000 -08:00", or "Z" for the offset.
static const char *iso_time(pool *p, const char *text)
{
    struct tm civil = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &civil);
    rest = rest ? strptime(rest + (*rest == 'T'), " %H:%M:%S", &civil) : NULL;
    if (!rest)
        return NULL;
    if (*rest == '.')
        rest += 1 + strspn(rest + 1, DIGITS);
    rest += strspn(rest, " ");
    const char *zone = text_equal(rest, "UTC") ? "Z" : rest;
    bool is_offset = strchr("+-", *zone) && *zone && !zone[1 + strspn(zone + 1, DIGITS ":")];
    if (*zone && !is_offset && !text_equal(zone, "Z"))
        return NULL;
    return text_format(p, "%04d-%02d-%02dT%02d:%02d:%02d%s", civil.tm_year + 1900, civil.tm_mon + 1,
                       civil.tm_mday, civil.tm_hour, civil.tm_min, civil.tm_sec, zone);
}

static bool in_submitters(const metadata_reader *r)
{
    return text_equal(r->keys[RECORD_DEPTH], "submitters");
}

static void take_value(metadata_reader *r, const char *key, const char *value)
{
    submitter_list *all = &r->record.submitters;
    if (r->depth == RECORD_DEPTH && text_equal(key, "created_at")) {
        r->has_time = true;
        r->record.submitted = iso_time(r->pool, value);
        if (*value && !r->record.submitted)
            r->record.problem = text_format(
                r->pool, "has the time '%.60s', which is not like 2026-03-02 21:14:05 Z", value);
    }
    if (r->depth != SUBMITTER_DEPTH || !in_submitters(r) || all->count == 0 || !*value)
        return;
    submitter *who = &all->items[all->count - 1];
    const char *line = encoding_one_line(r->pool, value, KIB);
    if (text_equal(key, "name"))
        who->name = line;
    else if (text_equal(key, "sid") || text_equal(key, "email"))
        text_list_add(r->pool, &who->aliases, line);
    // An account is its address. A student id may be added later, or be the same for several.
    if (text_equal(key, "email"))
        who->id = text_lower(r->pool, line);
    else if (text_equal(key, "sid") && !who->id)
        who->id = line;
}

// Keys are Ruby's symbols, such as ":name".
static void take_scalar(metadata_reader *r, const char *text)
{
    if (r->depth != RECORD_DEPTH && r->depth != SUBMITTER_DEPTH)
        return;
    const char *key = r->keys[r->depth];
    if (key)
        take_value(r, key, text);
    r->keys[r->depth] = key ? NULL : text_lower(r->scratch, text + (*text == ':'));
}

static const char *scalar_text(pool *p, const yaml_event_t *event)
{
    const char *text = text_trim(p, (const char *)event->data.scalar.value);
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return plain && (text_equal(text, "~") || text_equal(text, "null")) ? "" : text;
}

static void open_level(metadata_reader *r)
{
    if (++r->depth <= SUBMITTER_DEPTH)
        r->keys[r->depth] = NULL;
    if (r->depth == SUBMITTER_DEPTH && in_submitters(r))
        LIST_APPEND(r->pool, r->record.submitters, (submitter){0});
}

static void close_level(metadata_reader *r)
{
    if (--r->depth == RECORD_DEPTH && in_submitters(r))
        r->has_submitters = true;
    if (r->depth <= SUBMITTER_DEPTH)
        r->keys[r->depth] = NULL;
}

// False once the rest of the record is of no use.
static bool take_event(metadata_reader *r, const yaml_event_t *event)
{
    yaml_event_type_t type = event->type;
    if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT)
        open_level(r);
    else if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT)
        close_level(r);
    else if (type == YAML_SCALAR_EVENT)
        take_scalar(r, scalar_text(r->scratch, event));
    else if (type == YAML_ALIAS_EVENT)
        take_scalar(r, "");
    return type != YAML_DOCUMENT_END_EVENT && type != YAML_STREAM_END_EVENT && r->depth < DEEPEST &&
           !(r->has_submitters && r->has_time);
}

static gradescope_record parse_record(pool *p, const char *id, const char *saved)
{
    metadata_reader r = {.pool = p, .scratch = pool_new(), .record.id = id};
    const char *text = encoding_clean(r.scratch, bytes_of(saved));
    text = text ? encoding_printable(r.scratch, text, 3 * RECORD_LIMIT) : "";
    yaml_parser_t parser;
    bool more = yaml_parser_initialize(&parser);
    if (more)
        yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    for (yaml_event_t event; more && yaml_parser_parse(&parser, &event); yaml_event_delete(&event))
        more = take_event(&r, &event);
    if (more)
        r.record.problem =
            text_format(p, "is not YAML (%s)", parser.problem ? parser.problem : "no memory");
    else if (r.record.submitters.count == 0)
        r.record.problem = "names no submitter";
    yaml_parser_delete(&parser);
    pool_free(r.scratch);
    return r.record;
}

static const char *record_id(pool *p, const char *line)
{
    line += strspn(line, "\"'");
    const char *id = text_starts(line, "submission_") ? strchr(line, '_') + 1 : "";
    size_t digits = strspn(id, DIGITS);
    return digits > 0 && id[digits] && strchr("\"': ", id[digits]) ? text_copy(p, id, digits)
                                                                   : NULL;
}

static gradescope_records read_records(pool *p, FILE *stream)
{
    gradescope_records records = {0};
    char *record = pool_alloc(p, RECORD_LIMIT);
    char piece[4096];
    size_t used = 0;
    const char *id = NULL;
    for (bool at_start = true, more = true; more; at_start = text_ends(piece, "\n")) {
        more = fgets(piece, sizeof piece, stream) != NULL;
        piece[more ? sizeof piece - 1 : 0] = '\0';
        const char *line = encoding_without_mark(piece);
        const char *next = at_start ? record_id(p, line) : NULL;
        if (id && (next || !more)) {
            gradescope_record parsed = parse_record(p, id, record);
            LIST_APPEND(p, records, parsed);
        }
        id = next ? next : id;
        used = next ? 0 : used;
        if (used + strlen(line) < RECORD_LIMIT)
            used = (size_t)(stpcpy(record + used, line) - record);
    }
    return records;
}

// Only an editor would save it so.
static gradescope_records read_utf16(pool *p, FILE *stream)
{
    LOCAL_POOL(scratch);
    char *saved = pool_alloc(scratch, UTF16_LIMIT + 1);
    const char *text =
        encoding_clean(scratch, (bytes){saved, fread(saved, 1, UTF16_LIMIT, stream)});
    FILE *clean = text && *text ? fmemopen((void *)text, strlen(text), "r") : NULL;
    gradescope_records records = {0};
    if (clean) {
        records = read_records(p, clean);
        fclose(clean);
    }
    return records;
}

gradescope_records gradescope_read(pool *p, FILE *stream)
{
    int first = getc(stream);
    if (first == EOF || ungetc(first, stream) == EOF)
        return (gradescope_records){0};
    return first >= 0xfe ? read_utf16(p, stream) : read_records(p, stream);
}
