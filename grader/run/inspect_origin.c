// Finds the user's own file and line for what `clkit inspect` saw.
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "judge/verdict.h"
#include "run/inspect_origin.h"
#include "run/inspect_process.h"

// ---- In host code ----

// From a call stack to a line, with addr2line.

const char *origin_short_path(pool *p, const char *path)
{
    const char *real = path_real(p, path);
    const char *here = path_real(p, ".");
    const char *prefix = here ? text_format(p, "%s/", here) : NULL;
    if (real && prefix && text_starts(real, prefix))
        real += strlen(prefix);
    return encoding_one_line(p, real ? real : path, 4096);
}

static bool is_system_module(const char *path)
{
    return text_starts(path, "/usr/lib") || text_starts(path, "/lib") ||
           text_ends(path, "/monitor.so") || !path_exists(path);
}

// Not the system's headers, a sanitizer's runtime or the course's helper.
static bool is_own_source(const char *path)
{
    return path[0] != '?' && !text_starts(path, "/usr/include/") &&
           !text_starts(path, "/usr/lib") && !strstr(path, "/include/CL/") &&
           !strstr(path, "/libsanitizer/") && !strstr(path, "/compiler-rt/") &&
           !strstr(path, "common/ocl_");
}

// "PATH:LINE" for the address and then for each function that it was inlined into.
static text_list ask_addr2line(pool *p, const journal *j, const stack_frame *at)
{
    const char *path = path_join(p, j->folder, "lines.txt");
    text_list argv = words_of(p, "sh", "-c", "exec addr2line -i -e \"$0\" \"$1\" 2>/dev/null",
                              at->module, text_format(p, "0x%" PRIx64, at->offset), NULL);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int status = 0;
    fault unused = {0};
    bytes answer = bytes_of("");
    if (output >= 0 &&
        process_run(p, argv, words_of(p, "LD_PRELOAD=", NULL), output, &status, &unused))
        file_read(p, path, MIB, &answer, &unused);
    if (output >= 0)
        close(output);
    return text_split(p, answer.data, "\n");
}

static code_location own_place(pool *p, const journal *j, const stack_frame *at)
{
    text_list lines = is_system_module(at->module) ? (text_list){0} : ask_addr2line(p, j, at);
    for (size_t i = 0; i < lines.count; i++) {
        const char *colon = strrchr(lines.items[i], ':');
        unsigned line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) & INT32_MAX : 0;
        if (line > 0 && is_own_source(lines.items[i]))
            return (code_location){
                .file = text_copy(p, lines.items[i], (size_t)(colon - lines.items[i])),
                .line = line};
    }
    return (code_location){0};
}

void origin_of_host(pool *p, const journal *j, const code_location *where, diagnosis *d)
{
    code_location own = *where;
    for (size_t i = 0; i < where->stack.count && !own.file; i++)
        own = own_place(p, j, &where->stack.items[i]);
    if (!own.file)
        return;
    fault unreadable = {0};
    d->file = origin_short_path(p, own.file);
    d->line = own.line;
    d->source = source_excerpt(p, file_read_text(p, own.file, 16 * MIB, &unreadable), own.line);
}

// ---- In a kernel ----

// OpenCL is given a kernel's text and never its file, so the file is found by its contents.

enum { MOST_ENTRIES = 50000 };

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// Whether the text has "void NAME(".
static bool declares(const char *text, const char *kernel)
{
    for (const char *at = text; (at = strstr(at, kernel)); at++) {
        const char *after = at + strlen(kernel);
        const char *before = at;
        while (before > text && isspace((unsigned char)before[-1]))
            before--;
        if (before - text >= 4 && !is_name_letter(at[-1]) && text_starts(before - 4, "void") &&
            after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

static const char *only_source_of(const journal *j, const char *kernel)
{
    const char *found = NULL;
    for (size_t i = 0; kernel && i < j->sources.count; i++) {
        if (!declares(j->sources.items[i], kernel))
            continue;
        if (found)
            return NULL;
        found = j->sources.items[i];
    }
    return found;
}

static unsigned count_lines(const char *text, size_t length)
{
    unsigned count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

// A program may put text of its own around the file's, such as a few #defines.
static bool try_file(pool *p, const char *path, const char *kernel, kernel_origin *origin)
{
    pool *scratch = pool_new();
    fault unreadable = {0};
    const char *text = file_read_text(scratch, path, 4 * strlen(origin->text) + KIB, &unreadable);
    size_t length = text ? strlen(text) : 0;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    const char *at = length > 0 ? strstr(origin->text, text_copy(scratch, text, length)) : NULL;
    bool is_whole = at == origin->text && !text_trim(scratch, origin->text + length)[0];
    bool matches = at && (is_whole || (kernel ? declares(text, kernel) : !!strstr(text, "kernel")));
    if (matches) {
        origin->file = origin_short_path(p, path);
        origin->lines_before = count_lines(origin->text, (size_t)(at - origin->text));
        origin->line_count = count_lines(text, length) + 1;
    }
    pool_free(scratch);
    return matches;
}

static bool is_candidate(const char *path, const struct stat *about, size_t source_bytes)
{
    return text_ends(path, ".cl") || text_ends(path, ".ocl") ||
           (size_t)about->st_size == source_bytes;
}

// Nearest first. Links to folders and hidden entries are passed over.
static bool search(pool *p, const char *top, const char *kernel, kernel_origin *origin)
{
    pool *scratch = pool_new();
    size_t source_bytes = strlen(origin->text);
    text_list paths = words_of(scratch, text_format(scratch, "%s/.", top), NULL);
    for (size_t n = 0; n < paths.count && !origin->file; n++) {
        const char *path = paths.items[n];
        struct stat about;
        text_list names = {0};
        fault unreadable = {0};
        if (lstat(path, &about) != 0)
            continue;
        if (!S_ISDIR(about.st_mode) && is_candidate(path, &about, source_bytes))
            try_file(p, path, kernel, origin);
        if (S_ISDIR(about.st_mode) && paths.count < MOST_ENTRIES)
            folder_list(scratch, path, &names, &unreadable);
        for (size_t i = 0; i < names.count; i++)
            if (names.items[i][0] != '.')
                text_list_add(scratch, &paths, path_join(scratch, path, names.items[i]));
    }
    pool_free(scratch);
    return origin->file != NULL;
}

kernel_origin origin_of_kernel(pool *p, const journal *j, text_list argv, const char *source,
                               const char *kernel)
{
    source = source[0] ? source : only_source_of(j, kernel);
    kernel_origin origin = {.text = source ? encoding_clean(p, bytes_of(source)) : NULL};
    if (!origin.text)
        return origin;
    for (size_t i = 1; i < argv.count; i++)
        if (try_file(p, argv.items[i], kernel, &origin))
            return origin;
    text_list folders = {0};
    for (size_t i = 0; i < j->folders.count; i++)
        text_list_add(p, &folders, j->folders.items[i]);
    const char *here = path_real(p, ".");
    if (here && !text_list_has(folders, here))
        text_list_add(p, &folders, here);
    const char *program = strchr(argv.items[0], '/') ? path_real(p, argv.items[0]) : NULL;
    if (program && !text_list_has(folders, path_parent(p, program)))
        text_list_add(p, &folders, path_parent(p, program));
    for (size_t i = 0; i < folders.count && !search(p, folders.items[i], kernel, &origin); i++)
        continue;
    return origin;
}

static bool is_in_file(const kernel_origin *origin, unsigned line)
{
    return line == 0 ||
           (line > origin->lines_before && line - origin->lines_before <= origin->line_count);
}

// The simulator's messages name lines too.
static const char *renumber(pool *p, const char *message, unsigned lines_before)
{
    const char *done = "";
    for (const char *at = NULL; (at = text_after(message, " line "));) {
        size_t digits = strspn(at, "0123456789");
        uint64_t line = 0;
        done = text_format(p, "%s%.*s", done, (int)(at - message), message);
        message = at;
        if (text_to_number(text_copy(p, at, digits), &line) && line > lines_before) {
            done = text_format(p, "%s%u", done, (unsigned)line - lines_before);
            message += digits;
        }
    }
    return text_format(p, "%s%s", done, message);
}

void origin_apply(pool *p, const kernel_origin *origin, const char *kernel, diagnosis *d)
{
    d->source = source_excerpt(p, origin->text, d->line);
    d->other_source = source_excerpt(p, origin->text, d->other_line);
    d->file = kernel ? text_format(p, "kernel source of %s", kernel) : "kernel source";
    if (!origin->file || !is_in_file(origin, d->line) || !is_in_file(origin, d->other_line))
        return;
    d->file = origin->file;
    d->line -= d->line ? origin->lines_before : 0;
    d->other_line -= d->other_line ? origin->lines_before : 0;
    d->message = renumber(p, d->message, origin->lines_before);
}
