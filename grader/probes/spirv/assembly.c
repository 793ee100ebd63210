// When llvm-spirv refuses what clang made, LLVM's text for the same source helps in two ways.
#include <stdlib.h>
#include <string.h>

#include "probes/spirv/parts.h"

// Where an initialiser mixes a constant array with run-time values, clang 18 keeps the array in a
// global of the private address space, which llvm-spirv 18 refuses. Later releases keep it in
// constant memory, and so does this.

#define GLOBAL "@constinit"
#define COPY_FROM_PRIVATE "@llvm.memcpy.p0.p0.i64("
#define COPY_FROM_CONSTANT "@llvm.memcpy.p0.p2.i64("

static const char *replace_first(pool *p, const char *line, const char *old, const char *new)
{
    const char *at = strstr(line, old);
    return at ? text_format(p, "%.*s%s%s", (int)(at - line), line, new, at + strlen(old)) : line;
}

const char *initialisers_move(pool *p, const char *assembly)
{
    if (!strstr(assembly, "\n" GLOBAL))
        return NULL;
    text_list lines = text_lines(p, assembly);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts(line, GLOBAL)) {
            line = replace_first(p, line, " private constant ", " private addrspace(2) constant ");
        } else if (strstr(line, COPY_FROM_PRIVATE) && strstr(line, GLOBAL)) {
            line = replace_first(p, line, COPY_FROM_PRIVATE, COPY_FROM_CONSTANT);
            line = replace_first(p, line, ", ptr ", ", ptr addrspace(2) ");
        }
        lines.items[i] = line;
    }
    if (!strstr(assembly, "declare void " COPY_FROM_CONSTANT))
        text_list_add(p, &lines,
                      "declare void " COPY_FROM_CONSTANT "ptr, ptr addrspace(2), i64, i1)");
    return text_join(p, lines, "\n");
}

// clang takes some of C and of its own extensions that OpenCL C lacks, and llvm-spirv then fails
// without naming a line. LLVM's text for the same source shows what it was, and where.

static bool is_one_of(unsigned long number, const unsigned long *known, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (known[i] == number)
            return true;
    return false;
}

static const char *foreign_word(pool *p, const char *word)
{
    static const unsigned long widths[] = {1, 8, 16, 32, 64};
    // LLVM itself may make vectors of one element.
    static const unsigned long lengths[] = {1, 2, 3, 4, 8, 16};
    if (text_equal(word, "asm") || text_equal(word, "callbr"))
        return "OpenCL C has no inline assembly";
    if (text_equal(word, "indirectbr") || text_equal(word, "blockaddress"))
        return "OpenCL C cannot take the address of a label";
    if (text_equal(word, "fp128") || text_equal(word, "x86_fp80"))
        return "OpenCL C has no `long double`, and no literals such as 1.0L";
    if (text_equal(word, "i128"))
        return "OpenCL C has no `long long` or `__int128`, and no literals such as 1LL: `long` "
               "has 64 bits";
    uint64_t size = 0;
    const bool is_sized = *word != '\0' && text_to_number(word + 1, &size);
    if (is_sized && *word == 'i' && !is_one_of(size, widths, COUNT_OF(widths)))
        return text_format(p, "OpenCL C has no integers of %s bits", word + 1);
    if (is_sized && *word == '<' && !is_one_of(size, lengths, COUNT_OF(lengths)))
        return text_format(p, "OpenCL C has no vectors of %s elements", word + 1);
    return NULL;
}

// What valid OpenCL C makes clang call, unoptimised.
static bool is_own_intrinsic(const char *name)
{
    static const char *const own[] = {"dbg.",     "memcpy.", "memmove.",  "memset.",
                                      "fmuladd.", "expect.", "lifetime.", "invariant."};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (text_starts(name, own[i]))
            return true;
    return false;
}

// `blamed` is the translator's complaint: it takes many of clang's built-in functions.
static const char *foreign_in(pool *p, const char *line, const char *blamed)
{
    for (const char *at = line; *at != '\0' && *at != ';';) {
        if (*at == '"') {
            at = strchrnul(at + 1, '"');
            at += *at != '\0';
            continue;
        }
        const size_t length = 1 + strcspn(at + 1, " ,()[]{}<>*\";");
        if (strchr(" ,()[]{}>*", *at)) {
            at++;
            continue;
        }
        const char *word = text_copy(p, at, length);
        const char *what = foreign_word(p, word);
        if (what)
            return what;
        const char *intrinsic = text_starts(word, "@llvm.") ? word + strlen("@llvm.") : NULL;
        if (intrinsic && !is_own_intrinsic(intrinsic) && strstr(blamed, word + 1))
            return "this built-in function is clang's own, and no part of OpenCL C";
        at += length;
    }
    return NULL;
}

// The text of the node whose number follows `key` in `text`, or "".
static const char *node_after(pool *p, const char *assembly, const char *text, const char *key)
{
    const char *number = text_after(text, key);
    const char *node =
        number ? text_after(assembly, text_format(p, "\n!%lu = ", strtoul(number, NULL, 10)))
               : NULL;
    return node ? text_copy(p, node, strcspn(node, "\n")) : "";
}

static const char *place_of(pool *p, const char *assembly, const char *instruction)
{
    const char *node = node_after(p, assembly, instruction, "!dbg !");
    if (strstr(node, "var: !"))
        node = node_after(p, assembly, node, "var: !");
    const char *line = text_after(node, " line: ");
    line = line ? line : text_after(node, "(line: ");
    if (!line || strtoul(line, NULL, 10) == 0)
        return NULL;
    if (!strstr(node, "file: !"))
        node = node_after(p, assembly, node, "scope: !");
    const char *file = text_after(node_after(p, assembly, node, "file: !"), "filename: \"");
    file = file ? file : "kernel.cl";
    return text_format(p, "%.*s:%lu:1", (int)strcspn(file, "\""), file, strtoul(line, NULL, 10));
}

const char *foreign_find(pool *p, const char *assembly, const char *complaint)
{
    const char *placeless = NULL;
    const text_list lines = text_lines(p, assembly);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        // Labels and metadata start otherwise, and may hold any word.
        if (*line != ' ' && *line != '@' && *line != '%' && !text_starts(line, "define "))
            continue;
        const char *what = foreign_in(p, line, complaint);
        const char *place = what ? place_of(p, assembly, line) : NULL;
        if (place)
            return text_format(p, "%s: error: %s\n", place, what);
        placeless = placeless ? placeless : what;
    }
    return placeless ? text_format(p, "error: %s\n", placeless) : NULL;
}
