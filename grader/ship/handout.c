// Which labs and files a handout holds.
#include "ship/handout.h"

#include <string.h>

#include "base/encoding.h"
#include "ship/originals.h"

// The templates' own names have no dots, so that they do not act on the course's repository.
static const struct {
    const char *name;
    const char *path;
    bool is_adaptable;
} templates[] = {
    {"README.md", "README.md", true},
    {"Makefile", "Makefile", false},
    {"build-cached.sh", "scripts/build-cached.sh", false},
    {"gitignore", ".gitignore", true},
    {"gitattributes", ".gitattributes", true},
    {"github.yml", ".github/workflows/check.yml", true},
    {"gitlab.yml", ".gitlab-ci.yml", true},
    {"devcontainer.json", ".devcontainer/devcontainer.json", true},
    {"Dockerfile", ".devcontainer/Dockerfile", true},
};

static bool read_range(pool *p, const char *word, uint64_t *first, uint64_t *last)
{
    const char *end = text_after(word, "-");
    return end && text_to_number(text_copy(p, word, strcspn(word, "-")), first) &&
           text_to_number(end, last);
}

// A course's numbers may have gaps, so a range takes the labs that there are.
static bool choose_range(pool *p, const course *c, uint64_t first, uint64_t last, text_list *labs)
{
    bool found = false;
    for (size_t i = 0; i < c->labs.count; i++) {
        const char *name = c->labs.items[i];
        uint64_t number = 0;
        if (text_to_number(text_copy(p, name, strspn(name, DIGITS)), &number) && number >= first &&
            number <= last) {
            text_list_add_once(p, labs, name);
            found = true;
        }
    }
    return found;
}

static bool choose_word(pool *p, const course *c, const char *word, text_list *labs, fault *f)
{
    uint64_t first = 0;
    uint64_t last = 0;
    if (!read_range(p, word, &first, &last)) {
        const lab *l = course_load_lab(p, c, word, f);
        if (l)
            text_list_add_once(p, labs, l->name);
        return l != NULL;
    }
    if (first > last)
        return fault_input(f, "the range %s runs backwards", word);
    return choose_range(p, c, first, last, labs) ||
           fault_input(f, "there is no lab in the range %s. The labs are:\n  %s", word,
                       text_join(p, c->labs, "\n  "));
}

bool handout_choose_labs(pool *p, const course *c, const char *choice, text_list *labs, fault *f)
{
    text_list words = text_split(p, encoding_plain_spaces(p, choice), ",; \t\r\n");
    for (size_t i = 0; i < words.count; i++)
        if (!choose_word(p, c, words.items[i], labs, f))
            return false;
    return words.count > 0 || fault_input(f, "'%s' names no lab", choice);
}

static bool add_templates(pool *p, const course *c, contents *files, fault *f)
{
    const template_place folder = contents_find_template(p, c, "handout");
    if (!path_is_folder(path_join(p, folder.owner.root, folder.path)))
        return fault_input(f, "%s has no %s/. Only the whole course can make a handout",
                           folder.owner.root, folder.path);
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        const char *source = path_join(p, folder.path, templates[i].name);
        if (!contents_add_file(p, &folder.owner, source, templates[i].path, files, f))
            return false;
        shipped_file *added = &files->items[files->count - 1];
        added->data = contents_mend_template(p, added->data);
        added->is_adaptable = templates[i].is_adaptable;
    }
    return true;
}

// The same settings serve the course and a handout. A course may do without them.
static bool add_editor_settings(pool *p, const course *c, contents *files, fault *f)
{
    static const char *const paths[] = {".clangd", ".vscode/settings.json"};
    const course owner = contents_source_of(p, c, paths[0]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!path_exists(path_join(p, owner.root, paths[i])))
            continue;
        if (!contents_add_file(p, &owner, paths[i], paths[i], files, f))
            return false;
        files->items[files->count - 1].is_adaptable = true;
    }
    return true;
}

// The list of labs is a page of its own, so that it stays right beside a README that was rewritten.
static bool add_labs(pool *p, const course *c, text_list labs, contents *files, fault *f)
{
    const char *list = "# The labs\n\n";
    for (size_t i = 0; i < labs.count; i++) {
        const lab *l = course_load_lab(p, c, labs.items[i], f);
        if (!l || !contents_add_lab(p, c, l, files, f))
            return false;
        list = text_format(p, "%s- [%s](%s/README.md): %s\n", list, l->name, l->name, l->title);
    }
    LIST_APPEND(p, *files, ((shipped_file){.path = "labs/README.md", .data = bytes_of(list)}));
    return true;
}

static void add_originals(pool *p, contents *files)
{
    for (size_t i = 0, count = files->count; i < count; i++) {
        shipped_file copy = {.path = path_join(p, ORIGINALS_FOLDER, files->items[i].path),
                             .data = files->items[i].data};
        if (originals_matter(files->items[i].path))
            LIST_APPEND(p, *files, copy);
    }
}

bool handout_contents(pool *p, const course *c, text_list labs, contents *files, fault *f)
{
    const course grader = contents_source_of(p, c, "grader");
    const course manual = contents_source_of(p, c, "docs/students.md");
    if (!add_templates(p, c, files, f) || !add_editor_settings(p, c, files, f) ||
        !contents_add_grader(p, &grader, files, f) || !contents_add_pages(p, &manual, files, f) ||
        !add_labs(p, c, labs, files, f))
        return false;
    contents_drop_dead_links(p, files);
    add_originals(p, files);
    return true;
}
