#include "class/feedback/files.h"

#include "class/folder/folder.h"

source_list feedback_files(pool *p, const char *place, const lab *l)
{
    submission files = l ? graded_load_files(p, place, l) : (submission){0};
    source_list sources = {0};
    LIST_EACH(const submission_file, file, files)
        if (file->text)
            LIST_APPEND(p, sources, ((source_file){file->name, file->text}));
    return sources;
}
