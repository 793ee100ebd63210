// A lab's puzzles share one kernel.cl, but a puzzle that does not compile must not fail the others.
// So the part of the file that has the error is blanked, and the rest is compiled again.
#include <string.h>

#include "run/steps.h"

// Lines of kernel.cl, from 0.
typedef struct {
    const char *kernel;
    size_t first, end;
    bool is_open; // a brace of it is never closed
    bool is_blank;
} file_part;

// For each kernel, the lines between it and the one before, which hold its helpers, and its own.
typedef LIST_OF(file_part) file_parts;

// With spaces for comments and the insides of quotes.
static const char *code_alone(pool *p, const char *text)
{
    char *code = text_copy(p, text, strlen(text));
    for (char *at = code; *at;) {
        size_t length = 0;
        if (text_starts(at, "//")) {
            length = strcspn(at, "\n");
        } else if (text_starts(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            length = end ? (size_t)(end + 2 - at) : strlen(at);
        } else if (*at == '"' || *at == '\'') {
            for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
                length += at[length] == '\\' && at[length + 1];
            length += at[length] == *at;
        }
        for (size_t i = 0; i < length; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
        at += length > 0 ? length : 1;
    }
    return code;
}

// The name of the kernel whose definition starts on this line, "" if it has none yet, or else NULL.
static const char *kernel_at(pool *p, text_list code, size_t line)
{
    const text_list start = text_split(p, code.items[line], " \t");
    if (start.count == 0 ||
        !(text_equal(start.items[0], "kernel") || text_equal(start.items[0], "__kernel")))
        return NULL;
    const char *next = line + 1 < code.count ? code.items[line + 1] : "";
    const text_list words = text_split(p, text_format(p, "%s %s", code.items[line], next), " \t(");
    for (size_t i = 1; i + 1 < words.count; i++)
        if (text_equal(words.items[i], "void"))
            return words.items[i + 1];
    return "";
}

// A kernel ends at a brace in the first column that leaves none open, or else where the next starts.
static file_part kernel_part(pool *p, text_list code, size_t first)
{
    file_part part = {.kernel = kernel_at(p, code, first), .first = first, .end = first};
    long depth = 0;
    const char *line = NULL;
    do {
        line = code.items[part.end++];
        for (const char *at = line; *at; at++)
            depth += (*at == '{') - (*at == '}');
    } while (part.end < code.count && !(line[0] == '}' && depth <= 0) &&
             !kernel_at(p, code, part.end));
    part.is_open = depth > 0;
    return part;
}

static file_parts find_parts(pool *p, const char *text)
{
    const text_list code = text_lines(p, code_alone(p, text));
    file_parts parts = {0};
    size_t done = 0;
    for (size_t line = 0; line < code.count; line++) {
        if (line < done || !kernel_at(p, code, line))
            continue;
        const file_part own = kernel_part(p, code, line);
        // What stands before the first kernel is there for all of them.
        if (parts.count > 0)
            LIST_APPEND(p, parts, ((file_part){.kernel = own.kernel, .first = done, .end = line}));
        LIST_APPEND(p, parts, own);
        done = own.end;
    }
    if (parts.count > 0) {
        const file_part rest = {parts.items[parts.count - 1].kernel, done, code.count, false,
                                false};
        LIST_APPEND(p, parts, rest);
    }
    return parts;
}

// The file's first `end` lines, or all of them.
static const char *text_without_blanks(pool *p, const char *text, file_parts parts, size_t end)
{
    text_list lines = text_lines(p, text);
    LIST_EACH(const file_part, part, parts)
        for (size_t i = part->first; part->is_blank && i < part->end; i++)
            lines.items[i] = "";
    lines.count = end < lines.count ? end : lines.count;
    return text_format(p, "%s\n", text_join(p, lines, "\n"));
}

// After an open brace, the compiler finds fault with whatever comes next.
static file_part *part_to_blame(file_parts parts, unsigned error_line)
{
    LIST_EACH(file_part, part, parts)
        if (!part->is_blank && error_line > part->first &&
            (error_line <= part->end || part->is_open))
            return part;
    return NULL;
}

static build compile_lines(pool *p, const case_set *set, student_file *file, file_parts parts,
                           size_t end)
{
    file->compiled_text = text_without_blanks(p, file->text, parts, end);
    return compile_to_spirv(p, set, file, case_set_needs_doubles(set));
}

// The error as it reads when nothing follows the part, or else `seen`.
static build error_within(pool *p, const case_set *set, student_file file, file_parts parts,
                          const file_part *part, build seen)
{
    const build alone = part->is_open ? compile_lines(p, set, &file, parts, part->end) : seen;
    if (alone.product)
        folder_remove(path_parent(p, alone.product));
    return alone.refused ? alone : seen;
}

build compile_kernels(pool *p, const case_set *set, student_file *file)
{
    if (!lab_has_puzzles(set->lab))
        return compile_kernel_for_simulator(p, set, file);
    const build whole = compile_to_spirv(p, set, file, case_set_needs_doubles(set));
    const file_parts parts = whole.refused ? find_parts(p, file->text) : (file_parts){0};
    broken_kernels broken = {0};
    build b = whole;
    while (b.refused) {
        file_part *part = b.passed_limit ? NULL : part_to_blame(parts, b.line);
        if (!part)
            break;
        build *error = pool_alloc(p, sizeof *error);
        *error = error_within(p, set, *file, parts, part, b);
        LIST_APPEND(p, broken, ((broken_kernel){part->kernel, error}));
        // A kernel goes with its helpers.
        for (; part < parts.items + parts.count && !part->is_blank &&
               text_equal(part->kernel, broken.items[broken.count - 1].kernel);
             part++)
            part->is_blank = true;
        b = compile_lines(p, set, file, parts, SIZE_MAX);
    }
    b.broken = broken;
    // No check would tell of an error in a kernel that is not the lab's.
    LIST_EACH(const broken_kernel, k, broken)
        if (!lab_find_suite(set->lab, true, k->kernel) && k->build->problem)
            LIST_APPEND(p, b.warnings,
                        ((build_warning){.line = k->build->line, .message = k->build->problem}));
    return b;
}
