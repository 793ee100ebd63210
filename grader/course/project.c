#include "course/project.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/encoding.h"

enum { LONGEST_PATH = 200, MOST_STEPS = 8, MOST_ENTRIES = 20000 };

bool project_is_named(text_list files)
{
    return text_list_has(files, PROJECT_MAKEFILE);
}

bool project_ignores(pool *p, const char *path)
{
    // What compilers and editors leave, and the names that a graded folder has for its own files.
    static const char *const endings[] = {".o", ".a", ".so", ".d", "~", ".problem"};
    const text_list steps = text_split(p, path, "/");
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i][0] == '.' || text_equal(steps.items[i], "build"))
            return true;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(path, endings[i]))
            return true;
    return steps.count == 0 || text_equal(steps.items[0], "lab.ini") ||
           text_equal(steps.items[0], "handin.json") ||
           strcasecmp(steps.items[0], PROJECT_MAKEFILE) == 0;
}

submission project_begin(pool *p, submission_file makefile)
{
    submission files = {0};
    LIST_APPEND(p, files, makefile);
    return files;
}

static bool refuse(submission *files, const char *problem)
{
    files->items[0] = (submission_file){PROJECT_MAKEFILE, NULL, problem};
    files->count = 1;
    return false;
}

// An archive can hold a file and a folder of one name.
static bool clashes(pool *p, const char *a, const char *b)
{
    return text_equal(a, b) || text_starts(a, path_join(p, b, "")) ||
           text_starts(b, path_join(p, a, ""));
}

static bool is_plain_path(pool *p, const char *path)
{
    const text_list steps = text_split(p, path, "/");
    return steps.count <= MOST_STEPS && text_equal(text_join(p, steps, "/"), path) &&
           strlen(path) <= LONGEST_PATH && text_equal(encoding_one_line(p, path, KIB), path);
}

bool project_add(pool *p, submission *files, submission_file file)
{
    LOCAL_POOL(scratch);
    // What has no ending and is not text is a program.
    if (project_ignores(scratch, file.name) || (!file.text && !strchr(path_base(file.name), '.')))
        return true;
    const char *shown = encoding_one_line(p, file.name, LONGEST_PATH);
    if (!is_plain_path(scratch, file.name))
        return refuse(files, text_format(p,
                                         "The path %s is not allowed: the limits are %d printable "
                                         "characters and %d levels.",
                                         shown, LONGEST_PATH, MOST_STEPS));
    size_t size = file.text ? strlen(file.text) : 0;
    LIST_EACH(const submission_file, other, *files) {
        if (clashes(scratch, other->name, file.name))
            return refuse(files, text_format(p, "The project has %s twice.", shown));
        size += other->text ? strlen(other->text) : 0;
    }
    if (files->count == PROJECT_MOST_FILES)
        return refuse(files, text_format(p, "The project has more files than the limit of %d.",
                                         PROJECT_MOST_FILES));
    if (size > PROJECT_SIZE_LIMIT)
        return refuse(files, text_format(p, "The project is larger than the limit of %zu MiB.",
                                         PROJECT_SIZE_LIMIT / MIB));
    LIST_APPEND(p, *files, file);
    return true;
}

// The list of paths grows as it is walked.
void project_add_folder(pool *p, submission *files, const char *folder, submission_reader *read,
                        void *context)
{
    text_list paths = folder_names(p, folder);
    for (size_t i = 0; i < paths.count; i++) {
        submission_file file = {.name = paths.items[i]};
        const char *path = path_join(p, folder, file.name);
        struct stat about;
        if (paths.count > MOST_ENTRIES) {
            refuse(files, "The project's folder has too many entries to read.");
            return;
        }
        if (project_ignores(p, file.name) || lstat(path, &about) != 0)
            continue;
        const text_list names = S_ISDIR(about.st_mode) ? folder_names(p, path) : (text_list){0};
        for (size_t n = 0; n < names.count; n++)
            text_list_add(p, &paths, path_join(p, file.name, names.items[n]));
        if (!path_is_folder(path) && read(p, &file, context) && !project_add(p, files, file))
            return;
    }
}
