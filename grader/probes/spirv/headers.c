// Writes the headers that clCompileProgram gives by name into a temporary folder.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "probes/spirv/parts.h"

static size_t steps_up(pool *p, const char *name)
{
    const text_list parts = text_split(p, name, "/");
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++)
        count += text_equal(parts.items[i], "..");
    return count;
}

bool headers_lay_out(pool *p, const spirv_request *request, header_tree *tree, fault *f)
{
    size_t depth = 0;
    for (size_t i = 0; i < request->header_count; i++) {
        const char *name = request->headers[i].name;
        if (*name == '\0' || *name == '/' || text_ends(name, "/"))
            return fault_input(f, "a header needs a relative file name, which \"%s\" is not", name);
        const size_t up = steps_up(p, name);
        depth = up > depth ? up : depth;
    }
    tree->root = mkdtemp(text_format(p, "%s/clkit-XXXXXX", child_scratch_folder()));
    if (!tree->root)
        return fault_machine(f, "cannot make a folder in %s: %s", child_scratch_folder(),
                             strerror(errno));
    // So deep that no name leads out of the root.
    tree->folder = tree->root;
    while (depth-- > 0)
        tree->folder = path_join(p, tree->folder, "in");
    if (!folder_make(tree->folder, f))
        return false;
    // Of two headers with one name, OpenCL takes the first.
    for (size_t i = request->header_count; i-- > 0;) {
        const char *path = path_join(p, tree->folder, request->headers[i].name);
        if (!folder_make(path_parent(p, path), f) ||
            !file_write(path, bytes_of(request->headers[i].text), f))
            return false;
    }
    return true;
}
