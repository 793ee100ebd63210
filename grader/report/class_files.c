// A class's files that other programs read: its grades for a spreadsheet, and its code for the
// tools that look for copying.
#include <csv.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "base/file.h"
#include "report/report.h"

// ---- grades.csv ----

// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
// NULL is an empty cell, and `after` ends it.
static void put_cell(FILE *out, const char *text, char after)
{
    pool *p = pool_new();
    text = text ? text : "";
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@\t\r", *start))
        text = text_format(p, "'%s", text);
    if (strpbrk(text, ",;\"\r\n") || text[0] == ' ' || text_ends(text, " "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
    fputc(after, out);
    pool_free(p);
}

void report_csv_header(FILE *out)
{
    fputs("student,name,lab,score,max_score,status,diagnoses,submitted,late,review\n", out);
}

void report_csv_row(FILE *out, const result *r)
{
    pool *p = pool_new();
    const char *student = r->handin.student ? r->handin.student : "";
    put_cell(out, student, ',');
    put_cell(out, r->handin.name ? r->handin.name : student, ',');
    put_cell(out, r->lab, ',');
    if (result_is_grade(r))
        fprintf(out, "%u", result_score(r));
    fprintf(out, ",%u,%s,", result_max_score(r), result_standing(r));
    put_cell(out, text_join(p, result_causes(p, r), " "), ',');
    put_cell(out, r->handin.submitted, ',');
    put_cell(out, r->handin.late ? "yes" : "", ',');
    put_cell(out, r->handin.review, '\n');
    pool_free(p);
}

// ---- similarity/ ----

struct similarity_tree {
    pool *pool;
    const char *folder;
    text_list students; // the names that belong in students/
    text_list joined;   // and in joined/
    text_list rows;     // of info.csv
};

similarity_tree *similarity_new(pool *p, const char *folder)
{
    similarity_tree *tree = pool_alloc(p, sizeof *tree);
    *tree = (similarity_tree){.pool = p, .folder = folder};
    text_list_add(p, &tree->rows, "filename,full_name,label,created_at\n");
    return tree;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool keep_only(pool *p, const char *folder, text_list kept, fault *f)
{
    text_list present = {0};
    if (!folder_make(folder, f) || !folder_list(p, folder, &present, f))
        return false;
    LIST_SORT(kept, by_text);
    for (size_t i = 0; i < present.count; i++) {
        if (kept.count > 0 &&
            bsearch(&present.items[i], kept.items, kept.count, sizeof *kept.items, by_text))
            continue;
        const char *path = path_join(p, folder, present.items[i]);
        if (!folder_remove(path))
            return fault_machine(f, "cannot remove %s: %s", path, strerror(errno));
    }
    return true;
}

// Writes the files one by one into `folder`, and all together into `joined`.
static bool write_both(pool *p, const char *folder, const char *joined, source_list files, fault *f)
{
    text_list names = {0};
    text_list texts = {0};
    bool ok = folder_make(folder, f) && folder_make(path_parent(p, joined), f);
    for (size_t i = 0; ok && i < files.count; i++) {
        const source_file *file = &files.items[i];
        const char *name =
            text_format(p, "%s%s", file->name, text_ends(file->name, ".c") ? "" : ".c");
        text_list_add(p, &names, name);
        text_list_add(p, &texts, text_format(p, "// %s\n%s\n", file->name, file->text));
        ok = file_update(path_join(p, folder, name), bytes_of(file->text), false, f);
    }
    return ok && keep_only(p, folder, names, f) &&
           file_update(joined, bytes_of(text_join(p, texts, "")), false, f);
}

// Dolos reads info.csv as UTF-8, and gives up if one file in it is not found.
static const char *joined_name(pool *p, const char *name)
{
    bool fits = text_equal(name, encoding_one_line(p, name, NAME_MAX)) &&
                strlen(name) + strlen(".c") <= NAME_MAX;
    return text_format(p, "%s.c", fits ? name : digest_hex(p, bytes_of(name)));
}

static const char *info_row(pool *p, const char *path, const handin_facts *h)
{
    memory_file row;
    FILE *out = memory_file_open(&row);
    put_cell(out, path, ',');
    put_cell(out, h->name ? h->name : h->student, ',');
    put_cell(out, h->late ? "late" : "handed in", ',');
    put_cell(out, h->submitted, '\n');
    return memory_file_close(p, &row).data;
}

static void remember(similarity_tree *tree, text_list *list, const char *text)
{
    text_list_add(tree->pool, list, text_format(tree->pool, "%s", text));
}

bool similarity_add(similarity_tree *tree, const char *name, const result *r, source_list files,
                    fault *f)
{
    if (files.count == 0)
        return true;
    pool *p = pool_new();
    const char *joined = path_join(p, "joined", joined_name(p, name));
    remember(tree, &tree->students, name);
    remember(tree, &tree->joined, path_base(joined));
    remember(tree, &tree->rows, info_row(p, joined, &r->handin));
    bool ok = write_both(p, text_format(p, "%s/students/%s", tree->folder, name),
                         path_join(p, tree->folder, joined), files, f);
    pool_free(p);
    return ok;
}

bool similarity_finish(similarity_tree *tree, source_list starter, fault *f)
{
    pool *p = pool_new();
    const char *folder = tree->folder;
    bool ok = write_both(p, path_join(p, folder, "starter"), path_join(p, folder, "starter.c"),
                         starter, f) &&
              file_update(path_join(p, folder, "info.csv"), bytes_of(text_join(p, tree->rows, "")),
                          false, f) &&
              keep_only(p, path_join(p, folder, "students"), tree->students, f) &&
              keep_only(p, path_join(p, folder, "joined"), tree->joined, f);
    pool_free(p);
    return ok;
}
