// The temporary folder in which all work is done, and the copies of the tools in it.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "run/machine.h"

const char *scratch_tool(pool *p, const scratch_folder *s, const char *name)
{
    return path_join(p, s->tools, name);
}

const char *scratch_new_folder(pool *p, const scratch_folder *s, fault *f)
{
    const char *folder = mkdtemp(text_format(p, "%s/job-XXXXXX", s->folder));
    if (!folder)
        fault_machine(f, "cannot make a folder in %s: %s", s->folder, strerror(errno));
    return folder;
}

const char *scratch_new_public_folder(pool *p, const scratch_folder *s, fault *f)
{
    const char *folder = scratch_new_folder(p, s, f);
    if (folder)
        chmod(folder, 0755);
    return folder;
}

bool scratch_open(pool *p, const course *c, scratch_folder *s, fault *f)
{
    s->folder = folder_temporary(p, f);
    s->tools = s->folder ? scratch_new_public_folder(p, s, f) : NULL;
    text_list names = {0};
    bool ok = s->tools && folder_list(p, c->probes, &names, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *tool = path_join(p, c->probes, names.items[i]);
        if (!path_is_folder(tool))
            ok = file_publish(tool, scratch_tool(p, s, names.items[i]), f);
    }
    return ok;
}
