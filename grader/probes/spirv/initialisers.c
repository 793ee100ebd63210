// Where an initialiser mixes a constant array with run-time values, clang 18 keeps the array in a
// global of the private address space, which llvm-spirv 18 refuses. Later releases keep it in
// constant memory, and so does this.
#include <string.h>

#include "probes/spirv/parts.h"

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
