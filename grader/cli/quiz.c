// clkit quiz: questions on a student's own kernels, on a class's, or on those of a test.
#include "quiz/quiz.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "class/class.h"
#include "class/folder/folder.h"
#include "cli/cli.h"

typedef struct {
    cli_call *call;
    const machine *machine;
    const char *sheets, *keys; // folders
    const char *name;          // of the lab or the test
    uint64_t seed;
    text_list all_sheets, all_keys;
    size_t left_out;
} printer;

// The seed lies with the keys, since a student who has it can make their own key.
static bool open_output(printer *out)
{
    pool *p = out->call->pool;
    fault *f = &out->call->fault;
    out->sheets = path_join(p, cli_value(out->call, "out"), "sheets");
    out->keys = path_join(p, cli_value(out->call, "out"), "keys");
    const char *kept = text_format(p, "%s/%s.seed", out->keys, out->name);
    if (!cli_seed(out->call, UINT32_MAX, &out->seed))
        return false;
    if (!cli_value(out->call, "seed") && path_exists(kept)) {
        const char *text = file_read_text(p, kept, KIB, f);
        if (!text || !text_to_number(text_trim(p, text), &out->seed))
            return fault_input(f, "%s holds no seed; remove it or give --seed", kept);
    }
    const char *const folders[] = {out->sheets, out->keys};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *rules = path_join(p, folders[i], ".gitignore");
        if (!folder_make(folders[i], f))
            return false;
        if (chmod(folders[i], S_IRWXU) != 0)
            fprintf(stderr, "clkit: other users may be able to read %s\n", folders[i]);
        if (!path_exists(rules) && !file_store(rules, bytes_of("*\n"), f))
            return false;
    }
    return file_store(kept, bytes_of(text_format(p, "%" PRIu64 "\n", out->seed)), f);
}

static bool store_pages(pool *p, const printer *out, const char *name, text_list sheets,
                        text_list keys)
{
    fault *f = &out->call->fault;
    const char *sheet = text_format(p, "%s/%s.html", out->sheets, name);
    const char *key = text_format(p, "%s/%s.html", out->keys, name);
    return folder_make(path_parent(p, sheet), f) && folder_make(path_parent(p, key), f) &&
           file_write(key, quiz_page(p, "Key", keys), f) &&
           file_write(sheet, quiz_page(p, "Questions", sheets), f);
}

static bool store_one(const printer *out, const char *name, const quiz *q)
{
    pool *p = out->call->pool;
    if (!store_pages(p, out, name, words_of(p, quiz_sheet(p, q, false), NULL),
                     words_of(p, quiz_sheet(p, q, true), NULL)))
        return false;
    puts(encoding_printable(p,
                            text_format(p, "Questions: %s/%s.html\nKey:       %s/%s.html",
                                        out->sheets, name, out->keys, name),
                            16 * KIB));
    return true;
}

static bool ask_student(pool *p, const printer *out, const lab *l, const char *student,
                        const submission *files, quiz *q, fault *f)
{
    *q = (quiz){.title = text_format(p, "Questions on your code for %s", out->name),
                .student = student};
    const char *own = text_format(p, "%" PRIu64 " %s", out->seed, student);
    return quiz_on_work(p, out->machine, l, files, digest_number(bytes_of(own)), q, f);
}

static bool quiz_one(const printer *out, const lab *l, const char *from)
{
    pool *p = out->call->pool;
    fault *f = &out->call->fault;
    submission files = {0};
    if (!submission_read(p, from, l->files, LINKS_REFUSED, &files, f))
        return false;
    // A folder that is named after the lab lies in one that is named after the student.
    const char *folder = path_real(p, from);
    folder = folder ? folder : from;
    const char *student =
        path_base(text_equal(path_base(folder), out->name) ? path_parent(p, folder) : folder);
    quiz q;
    return ask_student(p, out, l, student, &files, &q, f) &&
           store_one(out, path_join(p, out->name, student), &q);
}

static bool quiz_member(printer *out, const lab *l, const char *place)
{
    LOCAL_POOL(p);
    const char *student = path_base(path_parent(p, place));
    const char *name = path_join(p, out->name, student);
    const submission files = graded_load_files(p, place, l);
    fault why = {0};
    quiz q;
    if (ask_student(p, out, l, student, &files, &q, &why)) {
        pool *lasting = out->call->pool;
        const char *sheet = text_keep(lasting, quiz_sheet(p, &q, false));
        const char *key = text_keep(lasting, quiz_sheet(p, &q, true));
        text_list_add(lasting, &out->all_sheets, sheet);
        text_list_add(lasting, &out->all_keys, key);
        return store_pages(p, out, name, words_of(p, sheet, NULL), words_of(p, key, NULL));
    }
    if (why.kind == FAULT_MACHINE)
        return fault_machine(&out->call->fault, "%s", why.message);
    remove(text_format(p, "%s/%s.html", out->sheets, name));
    remove(text_format(p, "%s/%s.html", out->keys, name));
    out->left_out++;
    puts(encoding_one_line(p, text_format(p, "No sheet for %s: %s", student, why.message), KIB));
    return true;
}

static bool quiz_class(printer *out, const lab *l, const char *graded)
{
    pool *p = out->call->pool;
    fault *f = &out->call->fault;
    text_list places = {0};
    if (!graded_open_existing(graded, f) || !graded_places(p, graded, out->name, &places, f))
        return false;
    if (places.count == 0)
        return fault_input(f, "nobody in %s has handed in %s", graded, out->name);
    for (size_t i = 0; i < places.count; i++)
        if (!quiz_member(out, l, places.items[i]))
            return false;
    if (!store_pages(p, out, out->name, out->all_sheets, out->all_keys))
        return false;
    printf("Made sheets for %zu of %zu student%s.\n", out->all_sheets.count, places.count,
           text_plural(places.count));
    puts(encoding_printable(p,
                            text_format(p, "Questions: %s/%s.html\nKeys:      %s/%s.html",
                                        out->sheets, out->name, out->keys, out->name),
                            16 * KIB));
    return true;
}

static bool make_quiz(printer *out, const machine *m)
{
    cli_call *call = out->call;
    pool *p = call->pool;
    fault *f = &call->fault;
    const char *test = cli_value(call, "test"), *from = cli_value(call, "from");
    if (!m->toolchain)
        return fault_machine(f, "%s", m->no_simulator);
    if (!path_exists(test ? test : from))
        return fault_input(f, "%s does not exist", test ? test : from);
    if (test) {
        quiz q = {0};
        const char *base = path_base(test);
        out->name = text_copy(p, base, strlen(base) - (text_ends(base, ".ini") ? 4 : 0));
        return open_output(out) && quiz_from_file(p, m, test, out->seed, &q, f) &&
               store_one(out, out->name, &q);
    }
    const lab *l = course_load_lab(p, m->course, cli_operand(call, 0), f);
    if (!l)
        return false;
    out->name = l->name;
    out->machine = m;
    if (!text_list_has(l->files, LAB_KERNEL_FILE))
        return fault_input(f, "students write no kernel in %s, so there is nothing to ask about",
                           l->name);
    if (!(cli_value(call, "allow-weak-sandbox") || class_sandbox_is_strong(f)) || !open_output(out))
        return false;
    return path_exists(path_join(p, from, "clkit.json")) ? quiz_class(out, l, from)
                                                         : quiz_one(out, l, from);
}

static exit_status run_quiz(cli_call *call)
{
    const bool has_lab = cli_operand(call, 0), has_work = cli_value(call, "from");
    const bool is_test = cli_value(call, "test");
    if (!cli_value(call, "out") || has_lab == is_test || has_work == is_test) {
        fault_input(&call->fault, "usage: clkit quiz LAB --from DIR --out DIR, or clkit quiz "
                                  "--test FILE.ini --out DIR");
        return cli_fail(call);
    }
    const course *c = course_open_trusted(call->pool, cli_value(call, "from"), &call->fault);
    const machine *m = c ? machine_open_without_device(call->pool, c, &call->fault) : NULL;
    if (!m)
        return cli_fail(call);
    printer out = {.call = call};
    const bool ok = make_quiz(&out, m);
    machine_close(m);
    if (!ok)
        return cli_fail(call);
    return out.left_out > 0 ? EXIT_FINDINGS : EXIT_OK;
}

static const cli_option options[] = {
    {"from", "DIR", "one student's files, or a folder that 'clkit grade' wrote"},
    {"test", "FILE.ini", "ask about the kernels that this file lists, with no lab"},
    {"out", "DIR", "write sheets/ and keys/ here (required)"},
    {"seed", "N", "draw from N, not from the seed that is kept with the keys"},
    {"allow-weak-sandbox", NULL, "go on even where students' code could use other files"},
    {0},
};

const cli_command quiz_command = {
    "quiz", "[LAB]", 1, "Make questions on students' own kernels, with a key", options, run_quiz};
