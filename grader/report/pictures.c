// The pictures in a record, as PNG files.
#include <errno.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "report/report.h"

static diagnosis_list first_of_each_subject(pool *p, const result *r)
{
    diagnosis_list chosen = {0};
    text_list subjects = {0};
    LIST_EACH(const check_result, check, r->checks) {
        LIST_EACH(const diagnosis, d, check->diagnoses) {
            if (!d->pictures.caption || text_list_has(subjects, d->subject))
                continue;
            text_list_add(p, &subjects, d->subject);
            LIST_APPEND(p, chosen, *d);
        }
    }
    return chosen;
}

// For a course that may not be written in. The pictures must outlive this process.
static const char *lasting_temporary(pool *p, fault *f)
{
    const char *parent = getenv("TMPDIR");
    char *folder = text_format(p, "%s/clkit-pictures-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(folder))
        return folder;
    fault_machine(f, "cannot make %s: %s", folder, strerror(errno));
    return NULL;
}

static bytes decode(pool *p, const char *text)
{
    struct base64_decode_ctx context;
    size_t size = BASE64_DECODE_LENGTH(strlen(text));
    char *data = pool_alloc(p, size + 1);
    base64_decode_init(&context);
    bool ok = base64_decode_update(&context, &size, (uint8_t *)data, strlen(text), text);
    return (bytes){data, ok ? size : 0};
}

// Lists the files in `out`, unless that is NULL.
static bool write_set(FILE *out, pool *p, const diagnosis *d, const char *folder, fault *f)
{
    const char *const names[] = {"expected", "actual", "difference"};
    const char *const files[] = {d->pictures.expected, d->pictures.actual, d->pictures.difference};
    const char *stem = text_join(p, text_split(p, d->subject, " "), "-");
    if (out)
        report_paragraph(out, 0, "",
                         text_format(p, "Pictures from %s, case %s: %s.", d->subject, d->case_name,
                                     d->pictures.caption));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = text_format(p, "%s/%s-%s.png", folder, stem, names[i]);
        if (!file_write(path, decode(p, files[i]), f))
            return false;
        if (out)
            fprintf(out, "  %s\n", ci_inert(p, path, 8 * KIB));
    }
    return true;
}

bool report_pictures(FILE *out, pool *p, const result *r, const char *folder, bool is_brief,
                     fault *f)
{
    if (folder && path_is_folder(folder))
        folder_remove(folder);
    diagnosis_list shown = first_of_each_subject(p, r);
    if (shown.count == 0)
        return true;
    if (!folder || !folder_make(folder, NULL))
        folder = lasting_temporary(p, f);
    if (!folder)
        return false;
    if (is_brief)
        fprintf(out, "Pictures of the wrong output: %s\n", encoding_one_line(p, folder, 8 * KIB));
    else
        fputc('\n', out);
    for (size_t i = 0; i < shown.count; i++)
        if (!write_set(is_brief ? NULL : out, p, &shown.items[i], folder, f))
            return false;
    report_paragraph(out, 0, "", REPORT_DIFFERENCE_KEY);
    return true;
}

size_t report_pictures_brief_lines(pool *p, const result *r)
{
    enum { FOLDER_LINES = 1, KEY_LINES = 2 };
    return first_of_each_subject(p, r).count > 0 ? FOLDER_LINES + KEY_LINES : 0;
}
