#include "engine/class.h"

#include "base/encoding.h"
#include "base/folder.h"
#include "engine/jobs.h"
#include "result/gradebook.h"

typedef struct {
    const class_run *class;
    size_t done;
    fault *fault;
} progress;

bool class_list_students(pool *p, const char *source, const char *out, text_list *students,
                         text_list *ignored, fault *f)
{
    text_list names = {0};
    if (!folder_list(p, source, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_join(p, source, name);
        bool is_output = path_exists(out) && text_equal(path_real(p, path), path_real(p, out));
        if (name[0] != '.' && !text_equal(name, "__MACOSX") && !is_output)
            text_list_add(p, path_is_folder(path) && !path_is_link(path) ? students : ignored,
                          name);
    }
    return students->count > 0 ||
           fault_input(f, "%s has no subfolders; it should hold one for each student", source);
}

static const result *grade_student(pool *p, size_t index, void *context, fault *f)
{
    const class_run *class = ((const progress *)context)->class;
    const char *folder = path_join(p, class->source, class->students.items[index]);
    submission files = {0};
    if (!submission_read(p, folder, class->kit->lab->files, LINKS_REFUSED, &files, f))
        return NULL;
    return engine_grade(p, class->kit, &files, &(engine_options){0});
}

// Every check in error, so that the student is neither dropped nor given a zero.
static result ungraded(pool *p, const kit *k, const char *problem)
{
    result r = {.lab = k->lab->name, .title = k->lab->title, .seed = k->seed};
    for (size_t i = 0; i < k->lab->checks.count; i++) {
        check_result check = {.name = k->lab->checks.items[i].name,
                              .status = STATUS_ERROR,
                              .max_score = k->lab->checks.items[i].points,
                              .reason = encoding_printable(p, problem, 2000)};
        LIST_APPEND(p, r.checks, check);
    }
    return r;
}

static bool take_student(size_t index, const result *graded, const char *problem, void *context)
{
    progress *state = context;
    const class_run *class = state->class;
    pool *p = pool_new();
    result r = graded ? *graded : ungraded(p, class->kit, problem);
    r.student = encoding_one_line(p, class->students.items[index], 1024);
    bool stored = gradebook_store(class->out, class->students.items[index], &r, state->fault);
    if (stored)
        class->progress(++state->done, class->students.count, &r);
    pool_free(p);
    return stored;
}

bool class_grade(const class_run *class, fault *f)
{
    progress state = {.class = class, .fault = f};
    job_list jobs = {class->students.count, class->parallel, &state, grade_student, take_student};
    return jobs_run(class->kit->workshop, &jobs);
}
