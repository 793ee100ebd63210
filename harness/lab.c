// Runs one task of a lab: loads the inputs that it asks for and saves the outputs that it made.
//
// A wrong call or a faulty case is never the student's doing, and ends the program with status 2.
#include "lab.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { PATH_BYTES = 4096 };

// A list, because the pointers that are handed out must stay put as it grows.
typedef struct named_array {
    struct named_array *next;
    ocl_array array;
    char name[];
} named_array;

struct lab_run {
    const char *folder;
    const char *device_spec;
    cl_device_id device;
    ocl_session session;
    named_array *inputs;
    named_array *outputs;
};

__attribute__((format(printf, 1, 2))) static _Noreturn void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("lab: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

// ---- Named arrays ----

static ocl_array *find_array(named_array *list, const char *name)
{
    for (; list; list = list->next)
        if (strcmp(list->name, name) == 0)
            return &list->array;
    return NULL;
}

static ocl_array *add_array(named_array **list, const char *name)
{
    size_t name_bytes = strlen(name) + 1;
    named_array *added = calloc(1, sizeof *added + name_bytes);
    if (!added)
        fail("there is not enough memory for \"%s\"", name);
    memcpy(added->name, name, name_bytes);
    added->next = *list;
    *list = added;
    return &added->array;
}

static void free_arrays(named_array *list)
{
    while (list) {
        named_array *next = list->next;
        ocl_array_free(&list->array);
        free(list);
        list = next;
    }
}

static void array_path(char path[PATH_BYTES], const lab_run *run, const char *side,
                       const char *name)
{
    if (snprintf(path, PATH_BYTES, "%s/%s/%s.npy", run->folder, side, name) >= PATH_BYTES)
        fail("the path of \"%s\" is too long", name);
}

// ---- The device ----

cl_device_id lab_device(lab_run *run)
{
    if (!run->device)
        run->device = ocl_choose_device(run->device_spec);
    return run->device;
}

const ocl_session *lab_session(lab_run *run)
{
    if (!run->session.context)
        run->session = ocl_open(lab_device(run));
    return &run->session;
}

// ---- Inputs ----

static const ocl_array *load_input(lab_run *run, const char *name)
{
    char path[PATH_BYTES];
    array_path(path, run, "in", name);
    ocl_array *input = add_array(&run->inputs, name);
    const char *problem = ocl_array_load(input, path);
    if (problem)
        fail("cannot load the input \"%s\" from %s: %s", name, path, problem);
    return input;
}

const ocl_array *lab_input(lab_run *run, const char *name, ocl_type type)
{
    const ocl_array *input = find_array(run->inputs, name);
    if (!input)
        input = load_input(run, name);
    if (input->type != type)
        fail("the input \"%s\" holds %s, but the task asks for %s", name,
             ocl_type_name(input->type), ocl_type_name(type));
    return input;
}

static const void *single_value(lab_run *run, const char *name, ocl_type type)
{
    const ocl_array *input = lab_input(run, name, type);
    if (input->count != 1)
        fail("the input \"%s\" holds %zu values, but the task asks for one", name, input->count);
    return input->data;
}

cl_int lab_int(lab_run *run, const char *name)
{
    return *(const cl_int *)single_value(run, name, OCL_INT);
}

cl_uint lab_uint(lab_run *run, const char *name)
{
    return *(const cl_uint *)single_value(run, name, OCL_UINT);
}

cl_ulong lab_ulong(lab_run *run, const char *name)
{
    return *(const cl_ulong *)single_value(run, name, OCL_ULONG);
}

cl_float lab_float(lab_run *run, const char *name)
{
    return *(const cl_float *)single_value(run, name, OCL_FLOAT);
}

// ---- Outputs ----

static void *add_output(lab_run *run, const char *name, ocl_type type, size_t rank,
                        const size_t *shape)
{
    if (find_array(run->outputs, name))
        fail("the task makes the output \"%s\" twice", name);
    ocl_array *output = add_array(&run->outputs, name);
    const char *problem = ocl_array_make(output, type, rank, shape);
    if (problem)
        fail("cannot make the output \"%s\": %s", name, problem);
    return memset(output->data, LAB_UNWRITTEN_BYTE, ocl_array_bytes(output));
}

void *lab_output(lab_run *run, const char *name, ocl_type type, size_t count)
{
    return add_output(run, name, type, 1, &count);
}

void *lab_output_2d(lab_run *run, const char *name, ocl_type type, size_t rows, size_t columns)
{
    return add_output(run, name, type, 2, (size_t[]){rows, columns});
}

void *lab_output_3d(lab_run *run, const char *name, ocl_type type, size_t rows, size_t columns,
                    size_t channels)
{
    return add_output(run, name, type, 3, (size_t[]){rows, columns, channels});
}

void *lab_input_output(lab_run *run, const char *name, ocl_type type)
{
    const ocl_array *input = lab_input(run, name, type);
    void *output = add_output(run, name, type, input->rank, input->shape);
    return memcpy(output, input->data, ocl_array_bytes(input));
}

static void make_output_folder(const lab_run *run)
{
    char path[PATH_BYTES];
    if (snprintf(path, sizeof path, "%s/out", run->folder) >= PATH_BYTES)
        fail("the folder's path is too long");
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("cannot create %s: %s", path, strerror(errno));
}

static void save_outputs(const lab_run *run)
{
    for (const named_array *output = run->outputs; output; output = output->next) {
        char path[PATH_BYTES];
        array_path(path, run, "out", output->name);
        const char *problem = ocl_array_save(&output->array, path);
        if (problem)
            fail("cannot save %s: %s", path, problem);
    }
}

// ---- The program ----

static const lab_task *find_task(const lab_task *tasks, size_t task_count, const char *name)
{
    for (size_t i = 0; i < task_count; i++)
        if (strcmp(tasks[i].name, name) == 0)
            return &tasks[i];
    return NULL;
}

static int print_usage(const lab_task *tasks, size_t task_count)
{
    fputs("usage: lab [--device SPEC] TASK FOLDER\nThe tasks are:", stderr);
    for (size_t i = 0; i < task_count; i++)
        fprintf(stderr, " %s", tasks[i].name);
    fputc('\n', stderr);
    return 2;
}

// The grader asks for a second run, to tell what a static variable keeps from what it loses.
static bool is_called_twice(const lab_run *run)
{
    char path[PATH_BYTES];
    struct stat about;
    return snprintf(path, sizeof path, "%s/call-twice", run->folder) < PATH_BYTES &&
           stat(path, &about) == 0;
}

int lab_main(int argc, char **argv, const lab_task *tasks, size_t task_count)
{
    const char *device_spec = ocl_take_device_flag(&argc, argv);
    if (argc != 3)
        return print_usage(tasks, task_count);
    const lab_task *task = find_task(tasks, task_count, argv[1]);
    if (!task) {
        fprintf(stderr, "lab: there is no task \"%s\"\n", argv[1]);
        return print_usage(tasks, task_count);
    }

    lab_run run = {.folder = argv[2], .device_spec = device_spec};
    make_output_folder(&run);
    if (is_called_twice(&run)) {
        task->run(&run);
        free_arrays(run.outputs);
        run.outputs = NULL;
    }
    task->run(&run);
    // Nothing waits for the queue here: having the results in place is the task's job.
    save_outputs(&run);
    if (run.session.context)
        ocl_close(&run.session);
    free_arrays(run.inputs);
    free_arrays(run.outputs);
    return 0;
}
