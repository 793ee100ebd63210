// A class's files that other programs read: its grades for a spreadsheet, and its code for the
// tools that look for copying.
#include <csv.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "report/report.h"

// ---- grades.csv ----

void report_csv_cell(FILE *out, const char *text, char after)
{
    LOCAL_POOL(p);
    text = text ? text : "";
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@\t\r", *start))
        text = text_format(p, "'%s", text);
    if (strpbrk(text, ",;\"\r\n") || text[0] == ' ' || text_ends(text, " "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
    fputc(after, out);
}

void report_csv_header(FILE *out)
{
    fputs("student,name,lab,score,max_score,status,diagnoses,submitted,late,review\n", out);
}

void report_csv_row(FILE *out, const result *r)
{
    LOCAL_POOL(p);
    const char *student = r->handin.student ? r->handin.student : "";
    report_csv_cell(out, student, ',');
    report_csv_cell(out, r->handin.name ? r->handin.name : student, ',');
    report_csv_cell(out, r->lab, ',');
    if (result_is_final(r))
        fprintf(out, "%g", result_points(r));
    fprintf(out, ",%u,%s,", result_max_score(r), result_final_standing(r));
    report_csv_cell(out, text_join(p, result_causes(p, r), " "), ',');
    report_csv_cell(out, r->handin.submitted, ',');
    report_csv_cell(out, r->handin.late ? "yes" : "", ',');
    report_csv_cell(out, r->handin.review, '\n');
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

static bool keep_only(pool *p, const char *folder, text_list kept, fault *f)
{
    text_list present = {0};
    if (!folder_make(folder, f) || !folder_list(p, folder, &present, f))
        return false;
    text_list_sort(kept);
    for (size_t i = 0; i < present.count; i++) {
        const char *path = path_join(p, folder, present.items[i]);
        if (!text_list_has_sorted(kept, present.items[i]) && !folder_remove(path))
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
        text_list_format(p, &texts, "// %s\n%s\n", file->name, file->text);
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
    report_csv_cell(out, path, ',');
    report_csv_cell(out, h->name ? h->name : h->student, ',');
    report_csv_cell(out, h->late ? "late" : "handed in", ',');
    report_csv_cell(out, h->submitted, '\n');
    return memory_file_close(p, &row).data;
}

bool similarity_add(similarity_tree *tree, const char *name, const result *r, source_list files,
                    fault *f)
{
    if (files.count == 0)
        return true;
    LOCAL_POOL(p);
    const char *joined = path_join(p, "joined", joined_name(p, name));
    text_list_add(tree->pool, &tree->students, text_keep(tree->pool, name));
    text_list_add(tree->pool, &tree->joined, text_keep(tree->pool, path_base(joined)));
    text_list_add(tree->pool, &tree->rows, info_row(tree->pool, joined, &r->handin));
    return write_both(p, text_format(p, "%s/students/%s", tree->folder, name),
                      path_join(p, tree->folder, joined), files, f);
}

bool similarity_finish(similarity_tree *tree, source_list starter, fault *f)
{
    LOCAL_POOL(p);
    const char *folder = tree->folder;
    return write_both(p, path_join(p, folder, "starter"), path_join(p, folder, "starter.c"),
                      starter, f) &&
           file_update(path_join(p, folder, "info.csv"), bytes_of(text_join(p, tree->rows, "")),
                       false, f) &&
           keep_only(p, path_join(p, folder, "students"), tree->students, f) &&
           keep_only(p, path_join(p, folder, "joined"), tree->joined, f);
}
