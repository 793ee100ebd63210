// From a call stack to a line, with addr2line.
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "judge/verdict.h"
#include "run/inspect_origin.h"
#include "run/inspect_process.h"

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
static text_list ask_addr2line(pool *p, const journal *j, const frame *at)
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

static code_location own_place(pool *p, const journal *j, const frame *at)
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
