#include "engine/fingerprint.h"

#include <inttypes.h>

#include "base/digest.h"
#include "base/folder.h"

static bool add_file(pool *p, text_list *parts, const char *path, fault *f)
{
    pool *scratch = pool_new();
    bytes contents = {0};
    bool ok = file_read(scratch, path, 256 * MIB, &contents, f);
    if (ok)
        text_list_add(p, parts, digest_hex(p, contents));
    pool_free(scratch);
    return ok;
}

// Not the handout, nor the starters, which the instructor may be editing.
static bool is_part_of_grading(const lab *l, const char *name)
{
    return !text_list_has(l->files, name) &&
           (text_ends(name, ".c") || text_ends(name, ".h") || text_equal(name, "lab.ini"));
}

const char *fingerprint_of_setting(pool *p, const course *c, const lab *l, uint64_t seed,
                                   const char *device, fault *f)
{
    text_list parts = {0};
    text_list probes = {0};
    text_list lab_files = {0};
    text_list_add(p, &parts,
                  text_format(p, "%s %" PRIu64 " %s", l->name, seed, device ? device : ""));
    bool ok = add_file(p, &parts, "/proc/self/exe", f) && folder_list(p, c->probes, &probes, f) &&
              folder_list(p, l->folder, &lab_files, f);
    for (size_t i = 0; ok && i < probes.count; i++) {
        const char *path = path_join(p, c->probes, probes.items[i]);
        ok = path_is_folder(path) || add_file(p, &parts, path, f);
    }
    for (size_t i = 0; ok && i < lab_files.count; i++)
        ok = !is_part_of_grading(l, lab_files.items[i]) ||
             add_file(p, &parts, path_join(p, l->folder, lab_files.items[i]), f);
    for (size_t s = 0; s < l->suites.count; s++)
        for (size_t i = 0; i < l->suites.items[s].cases.count; i++)
            if (l->suites.items[s].cases.items[i].secret)
                text_list_add(p, &parts, l->suites.items[s].cases.items[i].secret);
    return ok ? digest_hex(p, bytes_of(text_join(p, parts, "\n"))) : NULL;
}

const char *fingerprint_of_work(pool *p, const char *setting, const submission *files)
{
    const char *parts = setting;
    for (size_t i = 0; i < files->count; i++) {
        const submission_file *file = &files->items[i];
        parts = text_format(p, "%s %s %s", parts, file->text ? "text" : "problem",
                            digest_hex(p, bytes_of(file->text ? file->text : file->problem)));
    }
    return digest_hex(p, bytes_of(parts));
}
