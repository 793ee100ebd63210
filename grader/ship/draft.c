#include "ship/draft.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.h"
#include "course/course.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

// Labs are listed in the order of their names, which is that of their numbers up to two digits.
enum { LARGEST_NUMBER = 99, LONGEST_NAME = 40 };

// What follows "NN-", or all of a name that has no number.
static const char *without_number(const char *name)
{
    size_t digits = strspn(name, DIGITS);
    return digits > 0 && name[digits] == '-' ? name + digits + 1 : name;
}

// A number too long to read counts as the largest there is.
static uint64_t number_of(pool *p, const char *name)
{
    uint64_t number = 0;
    const char *digits = text_copy(p, name, strspn(name, DIGITS));
    return !digits[0] || text_to_number(digits, &number) ? number : UINT64_MAX;
}

static uint64_t highest_number(pool *p, text_list paths, uint64_t highest)
{
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = path_base(paths.items[i]);
        uint64_t number = without_number(name) == name ? 0 : number_of(p, name);
        if (number > highest && number <= LARGEST_NUMBER)
            highest = number;
    }
    return highest;
}

static const char *what_is_wrong(pool *p, const char *words)
{
    if (words[strspn(words, LETTERS DIGITS "-")] != '\0')
        return "may hold only the small letters a to z, digits and '-'";
    if (!strpbrk(words, LETTERS))
        return "needs a word";
    if (text_starts(words, "-") || text_ends(words, "-") || strstr(words, "--"))
        return "has a '-' that does not stand between two words";
    if (strlen(words) > LONGEST_NAME)
        return text_format(p, "has more than %d characters after its number", LONGEST_NAME);
    return NULL;
}

static const char *find_owner(pool *p, text_list taken, const char *name)
{
    for (size_t i = 0; i < taken.count; i++) {
        // "2d-notes" has no number, and must not be taken for lab 2.
        const char *folder = path_base(taken.items[i]);
        bool comparable = without_number(folder) != folder || strpbrk(name, LETTERS);
        if (comparable && lab_name_matches(p, folder, name))
            return taken.items[i];
    }
    return NULL;
}

static const char *title_of(pool *p, const char *words)
{
    char *title = text_join(p, text_split(p, words, "-"), " ");
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

bool naming_choose(pool *p, const char *wanted, text_list taken, text_list reserved,
                   lab_naming *chosen, fault *f)
{
    const char *words = without_number(wanted);
    const char *problem = what_is_wrong(p, words);
    if (problem)
        return fault_input(f, "the name '%s' %s; a good one is 18-box-blur, or just box-blur",
                           encoding_one_line(p, wanted, 100), problem);
    const char *owner = find_owner(p, taken, words);
    if (owner)
        return fault_input(f, "the name '%s' is taken by %s", words, owner);

    uint64_t next = highest_number(p, taken, highest_number(p, reserved, 0)) + 1;
    uint64_t number = words == wanted ? next : number_of(p, wanted);
    if (number > LARGEST_NUMBER)
        return fault_input(f, "a lab's number is at most %d; give a free one, as in NN-%s",
                           LARGEST_NUMBER, words);
    chosen->number = text_format(p, "%02u", (unsigned)number);
    owner = find_owner(p, taken, chosen->number);
    if (owner)
        return fault_input(f,
                           "the number %s is taken by %s; give another, or just '%s' for the next",
                           chosen->number, owner, words);
    chosen->folder = text_format(p, "%s-%s", chosen->number, words);
    chosen->title = title_of(p, words);
    return true;
}

typedef struct {
    pool *pool;
    const char *template;
    text_list answers; // the files that students edit
    const lab_naming *name;
    draft_files *files;
    fault *fault;
} drafter;

static bool is_answer(const drafter *d, const char *file)
{
    return text_list_has(d->answers, file);
}

static bool is_for_instructors(const drafter *d, const char *file)
{
    return is_answer(d, file) || text_ends(file, ".patch") || text_equal(file, "hidden.ini") ||
           text_equal(file, "equivalent.ini");
}

static void add(const drafter *d, const char *side, const char *file, const char *text)
{
    draft_file made = {.path = text_format(d->pool, "%s/%s/%s", side, d->name->folder, file),
                       .text = text};
    LIST_APPEND(d->pool, *d->files, made);
}

static bool add_file(const drafter *d, const char *file)
{
    pool *p = d->pool;
    const char *path = path_join(p, d->template, file);
    const char *text = file_read_text(p, path, MIB, d->fault);
    if (!text)
        return false;
    text = text_replace(p, text, "@NUMBER@", d->name->number);
    text = text_replace(p, text, "@TITLE@", d->name->title);
    add(d, is_for_instructors(d, file) ? "solutions" : "labs", file, text);
    // clangd must find the solution's host.h, which is in the lab's folder.
    if (text_equal(file, LAB_HOST_FILE))
        add(d, "solutions", "compile_flags.txt",
            text_format(p, "-I../../labs/%s\n", d->name->folder));
    if (!is_answer(d, file))
        return true;
    const char *starter = starter_from_solution(p, path, text, d->fault);
    if (!starter)
        return false;
    add(d, "labs", file, starter);
    add(d, "labs", path_join(p, STARTER_FOLDER, file), starter);
    return true;
}

// `folder` is "" or ends in a slash.
static bool add_folder(const drafter *d, const char *folder)
{
    pool *p = d->pool;
    text_list names = {0};
    bool ok = folder_list(p, path_join(p, d->template, folder), &names, d->fault);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = text_format(p, "%s%s", folder, names.items[i]);
        if (names.items[i][0] == '.')
            continue;
        ok = path_is_folder(path_join(p, d->template, name)) ? add_folder(d, path_join(p, name, ""))
                                                             : add_file(d, name);
    }
    return ok;
}

bool draft_from_template(pool *p, const char *template, const lab_naming *name, draft_files *files,
                         fault *f)
{
    // A template's lab.ini need not be sound yet.
    const lab *l = lab_load(p, template, &(fault){0});
    const text_list answers = l ? l->files : words_of(p, LAB_HOST_FILE, LAB_KERNEL_FILE, NULL);
    return add_folder(&(drafter){p, template, answers, name, files, f}, "");
}

static bool cannot_make(const char *path, fault *f)
{
    bool is_machine = errno == ENOSPC || errno == EIO;
    return (is_machine ? fault_machine : fault_input)(f, "cannot make %s: %s", path,
                                                      strerror(errno));
}

// Each of these two adds what it makes to `made`.
static bool make_folders(pool *p, const char *path, text_list *made, fault *f)
{
    if (path_is_folder(path))
        return true;
    if (!make_folders(p, path_parent(p, path), made, f))
        return false;
    if (mkdir(path, 0777) != 0)
        return cannot_make(path, f);
    text_list_add(p, made, path);
    return true;
}

static bool make_file(pool *p, const char *path, const draft_file *file, text_list *made, fault *f)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->is_program ? 0777 : 0666);
    if (fd < 0)
        return cannot_make(path, f);
    text_list_add(p, made, path);
    bool written = dprintf(fd, "%s", file->text) >= 0;
    return (close(fd) == 0 && written) || cannot_make(path, f);
}

bool draft_write(pool *p, draft_files files, const char *root, fault *f)
{
    text_list made = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *path = path_join(p, root, files.items[i].path);
        ok = make_folders(p, path_parent(p, path), &made, f) &&
             make_file(p, path, &files.items[i], &made, f);
    }
    for (size_t i = made.count; !ok && i > 0; i--)
        remove(made.items[i - 1]);
    return ok;
}
