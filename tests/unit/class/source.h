// Made-up sources for intake, and what it makes of them as one line for each student.
#ifndef SUBMISSION_SOURCE_H
#define SUBMISSION_SOURCE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/fixture.h"
#include "class/download/intake.h"

typedef struct {
    const char *path;
    bytes contents;
    const char *link; // "s" or "h", for a link to `contents`
} member;

typedef LIST_OF(member) member_list;

static inline member_list one_member(const char *path, bytes contents)
{
    member_list list = {0};
    LIST_APPEND(p, list, ((member){path, contents, NULL}));
    return list;
}

// From "PATH=TEXT|PATH=TEXT".
static inline member_list members_of(const char *text)
{
    member_list list = {0};
    text_list pieces = text_split(p, text, "|");
    for (size_t i = 0; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        member m = {text_copy(p, piece, strcspn(piece, "=")), bytes_of(text_after(piece, "=")),
                    NULL};
        LIST_APPEND(p, list, m);
    }
    return list;
}

static inline void write_member(struct archive *a, const member *m)
{
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, m->path);
    archive_entry_set_mode(header, (text_equal(m->link, "s") ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_size(header, m->link ? 0 : (la_int64_t)m->contents.size);
    if (m->link)
        (*m->link == 's' ? archive_entry_set_symlink
                         : archive_entry_set_hardlink)(header, m->contents.data);
    if (archive_write_header(a, header) < ARCHIVE_WARN)
        ck_abort_msg("cannot pack %s", m->path);
    if (!m->link)
        archive_write_data(a, m->contents.data, m->contents.size);
    archive_entry_free(header);
}

// The locale is "C", so a zip's names are stored as they are, without the flag for UTF-8.
static inline bytes packed(const char *name, const char *options, member_list members)
{
    const char *path = in_scratch("packing");
    struct archive *a = archive_write_new();
    ck_assert(archive_write_set_format_filter_by_ext(a, name) == ARCHIVE_OK &&
              archive_write_set_options(a, options) == ARCHIVE_OK &&
              archive_write_open_filename(a, path) == ARCHIVE_OK);
    for (size_t i = 0; i < members.count; i++)
        write_member(a, &members.items[i]);
    archive_write_free(a);
    bytes contents = {0};
    ck_assert(file_read(p, path, 64 * MIB, &contents, &f));
    return contents;
}

static text_list lines;
static text_list attempts; // in the order in which they came
static text_list asides;   // notes, remarks and the facts about each student

static inline bool take(const intake_student *s, void *context, fault *unused)
{
    (void)context, (void)unused;
    const char *text = s->files.items[0].text;
    text_list_add(p, &lines,
                  text_format(p, "%s=%.20s%s%s", s->id, text ? text : "-",
                              s->review ? " review: " : "", s->review ? s->review : ""));
    text_list_add(p, &asides,
                  text_format(p, "%s;%s;%s;%s;%s;%s;%s", s->id, s->name,
                              text_join(p, s->aliases, ","), s->submitted ? s->submitted : "",
                              s->late ? "late" : "", text_join(p, s->notes, ";"),
                              text ? "" : s->files.items[0].problem));
    text_list_add(p, &attempts,
                  text_format(p, "%s#%s@%s=%.20s", s->id, s->attempt ? s->attempt : "",
                              s->order ? s->order : "", text ? text : "-"));
    return true;
}

static inline void remark(const char *text, void *context)
{
    (void)context;
    text_list_add(p, &asides, text_format(p, "%s", text));
}

// The lab wants k.cl, and its starter says "starter". A fault comes back as its message.
static inline const char *taken(const char *source)
{
    const char *wanted[] = {"k.cl"};
    submission starter = {&(submission_file){"k.cl", "starter", NULL}, 1};
    intake_request request = {.source = source,
                              .lab = "04-grid",
                              .wanted = {wanted, 1},
                              .starter = &starter,
                              .take = take,
                              .remark = remark};
    const char *kind = NULL;
    lines = attempts = asides = (text_list){0};
    if (!intake_read(&request, &kind, &f))
        return f.message;
    text_list_sort(lines);
    return text_join(p, lines, "|");
}

static inline const char *said(void)
{
    return text_join(p, asides, "\n");
}

#endif
