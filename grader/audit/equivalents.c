#include "audit/equivalents.h"

#include "course/fields.h"

static void read_header(fields *s)
{
    uint64_t format = fields_number(s, "format", NULL, 1, UINT32_MAX);
    if (format != EQUIVALENTS_FORMAT)
        fields_fail(s, fields_line(s, "format"), "this clkit reads only format %d",
                    EQUIVALENTS_FORMAT);
    fields_allow(s, "format");
}

static void read_mutant(fields *s, text_list *names)
{
    fields_allow(s, "name reason");
    const char *name = fields_text(s, "name", NULL);
    fields_text(s, "reason", NULL);
    if (text_list_has(*names, name))
        fields_fail(s, fields_line(s, "name"), "%s is already listed", name);
    text_list_add(s->pool, names, name);
}

bool equivalents_read(pool *p, const char *solution_folder, text_list *names, fault *f)
{
    const char *path = path_join(p, solution_folder, EQUIVALENTS_FILE);
    ini_file ini = {0};
    if (path_exists(path) && !ini_file_read(p, path, &ini, f))
        return false;
    for (size_t i = 0; i < ini.sections.count; i++) {
        fields s = {p, path, &ini.sections.items[i], f, false};
        const char *wanted = i == 0 ? "equivalent" : "mutant";
        if (!text_equal(s.section->kind, wanted))
            fields_fail(&s, s.section->line, "expected the section [%s]", wanted);
        else if (i == 0)
            read_header(&s);
        else
            read_mutant(&s, names);
        if (s.failed)
            return false;
    }
    return true;
}
