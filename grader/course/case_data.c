// The folder's layout is in docs/probes.md.
#include "course/case_data.h"

#include <string.h>

#define LARGEST_ARRAY (256 * MIB)

const char *case_data_parse_array(pool *p, bytes file, ocl_array *array)
{
    const char *problem = ocl_array_parse(array, file.data, file.size);
    if (!problem)
        pool_adopt(p, array->data);
    return problem;
}

static bool read_array(pool *p, const char *path, ocl_array *array, bytes *file, fault *f)
{
    if (!file_read(p, path, LARGEST_ARRAY, file, f))
        return false;
    const char *problem = case_data_parse_array(p, *file, array);
    return !problem || fault_machine(f, "%s: %s", path, problem);
}

static text_list array_names(pool *p, const char *folder, const char *part)
{
    text_list files = {0};
    text_list names = {0};
    folder_list(p, path_join(p, folder, part), &files, NULL);
    for (size_t i = 0; i < files.count; i++)
        if (text_ends(files.items[i], ".npy"))
            text_list_add(p, &names, text_copy(p, files.items[i], strlen(files.items[i]) - 4));
    return names;
}

static const char *array_path(pool *p, const char *folder, const char *part, const char *name)
{
    return text_format(p, "%s/%s/%s.npy", folder, part, name);
}

static bool read_inputs(pool *p, const char *folder, case_data *data, fault *f)
{
    text_list names = array_names(p, folder, "in");
    for (size_t i = 0; i < names.count; i++) {
        case_input input = {.name = names.items[i]};
        if (!read_array(p, array_path(p, folder, "in", input.name), &input.values, &input.file, f))
            return false;
        if (input.values.count > data->size)
            data->size = input.values.count;
        LIST_APPEND(p, data->inputs, input);
    }
    return true;
}

static bool read_answer(pool *p, const char *folder, const char *name, case_data *data, fault *f)
{
    case_answer answer = {.name = name};
    if (!read_array(p, array_path(p, folder, "expected", name), &answer.values, &answer.file, f))
        return false;
    const char *tolerance_path = array_path(p, folder, "tolerance", name);
    ocl_array tolerance = {0};
    bytes file = {0};
    if (path_exists(tolerance_path) && !read_array(p, tolerance_path, &tolerance, &file, f))
        return false;
    answer.tolerance = tolerance.data;
    LIST_EACH(const case_input, input, data->inputs)
        if (text_equal(input->name, name) && input->values.count == answer.values.count)
            answer.before = &input->values;
    if (answer.values.count > data->size)
        data->size = answer.values.count;
    LIST_APPEND(p, data->answers, answer);
    return true;
}

// "suspect N OUTPUT DIAGNOSIS MESSAGE"
static bool read_suspect(pool *p, const char *folder, text_list words, case_data *data, fault *f)
{
    case_suspect suspect = {.diagnosis = words.items[3],
                            .message =
                                text_join(p, (text_list){words.items + 4, words.count - 4}, " ")};
    bytes file = {0};
    if (!read_array(p, array_path(p, folder, "suspects", words.items[1]), &suspect.values, &file,
                    f))
        return false;
    for (size_t i = 0; i < data->answers.count; i++)
        if (text_equal(data->answers.items[i].name, words.items[2]))
            LIST_APPEND(p, data->answers.items[i].suspects, suspect);
    return true;
}

// "picture OUTPUT"
static bool mark_picture(const char *name, case_data *data, fault *f)
{
    LIST_EACH(case_answer, answer, data->answers) {
        const ocl_array *values = &answer->values;
        if (!text_equal(answer->name, name))
            continue;
        answer->is_picture = values->rank == 2 || (values->rank == 3 && values->shape[2] == 4);
        if (answer->is_picture)
            return true;
    }
    return fault_machine(f, "the reference has no output '%s' that could be a picture", name);
}

static bool read_note(pool *p, const char *folder, const char *line, case_data *data, fault *f)
{
    text_list words = text_split(p, line, " ");
    uint64_t columns = 0;
    uint64_t rows = 0;
    if (words.count >= 5 && text_equal(words.items[0], "suspect"))
        return read_suspect(p, folder, words, data, f);
    if (words.count == 2 && text_equal(words.items[0], "picture"))
        return mark_picture(words.items[1], data, f);
    if (words.count != 4 || !text_equal(words.items[0], "work") ||
        !text_to_number(words.items[2], &columns) || !text_to_number(words.items[3], &rows))
        return fault_machine(f, "the reference wrote a note that is not understood: %s", line);
    case_work work = {words.items[1], {columns, rows}};
    LIST_APPEND(p, data->work, work);
    return true;
}

static char *optional_text(pool *p, const char *folder, const char *name)
{
    bytes contents = bytes_of("");
    file_read(p, path_join(p, folder, name), MIB, &contents, NULL);
    return text_copy(p, contents.data, contents.size);
}

static bool read_launch_and_settings(pool *p, const char *folder, case_data *data, fault *f)
{
    char problem[CASE_PROBLEM_BYTES];
    char *text = optional_text(p, folder, "launch.txt");
    if (text[0] && !case_launch_read(&data->launch, text, problem))
        return fault_machine(f, "the reference's %s", problem);
    bool ok =
        case_settings_read(&data->settings, optional_text(p, folder, "settings.txt"), problem);
    pool_adopt(p, data->settings.storage);
    return ok || fault_machine(f, "the reference's settings.txt:%s", problem);
}

bool case_data_read(pool *p, const char *folder, case_data *data, fault *f)
{
    bool ok = read_launch_and_settings(p, folder, data, f) && read_inputs(p, folder, data, f);
    text_list names = array_names(p, folder, "expected");
    for (size_t i = 0; ok && i < names.count; i++)
        ok = read_answer(p, folder, names.items[i], data, f);
    text_list notes = text_split(p, optional_text(p, folder, "notes.txt"), "\n");
    for (size_t i = 0; ok && i < notes.count; i++)
        ok = read_note(p, folder, notes.items[i], data, f);
    return ok;
}

bool case_data_write_settings(const case_settings *settings, const char *folder, fault *f)
{
    pool *p = pool_new();
    memory_file text;
    case_settings_write(settings, memory_file_open(&text));
    bool ok = file_write(path_join(p, folder, "settings.txt"), memory_file_close(p, &text), f);
    pool_free(p);
    return ok;
}

bool case_data_write_inputs(const case_data *data, const char *folder, fault *f)
{
    pool *p = pool_new();
    bool ok = folder_make(path_join(p, folder, "in"), f);
    if (ok && !case_settings_are_empty(&data->settings))
        ok = case_data_write_settings(&data->settings, folder, f);
    if (ok && data->suite->is_kernel) {
        memory_file text;
        case_launch_write(&data->launch, memory_file_open(&text));
        ok = file_write(path_join(p, folder, "launch.txt"), memory_file_close(p, &text), f);
    }
    for (size_t i = 0; ok && i < data->inputs.count; i++) {
        const case_input *input = &data->inputs.items[i];
        const char *path = array_path(p, folder, "in", input->name);
        const char *problem = input->file.data ? NULL : ocl_array_save(&input->values, path);
        ok = input->file.data ? file_write(path, input->file, f)
                              : !problem || fault_machine(f, "%s: %s", path, problem);
    }
    pool_free(p);
    return ok;
}

static bool write_tolerance(pool *p, const case_answer *answer, const char *folder, fault *f)
{
    ocl_array tolerance = answer->values;
    tolerance.type = OCL_DOUBLE;
    tolerance.data = (void *)answer->tolerance;
    const char *path = array_path(p, folder, "tolerance", answer->name);
    if (!folder_make(path_parent(p, path), f))
        return false;
    const char *problem = ocl_array_save(&tolerance, path);
    return !problem || fault_machine(f, "%s: %s", path, problem);
}

bool case_data_write_answers(const case_data *data, const char *folder, fault *f)
{
    pool *p = pool_new();
    bool ok = folder_make(path_join(p, folder, "expected"), f);
    for (size_t i = 0; ok && i < data->answers.count; i++) {
        const case_answer *answer = &data->answers.items[i];
        ok = file_write(array_path(p, folder, "expected", answer->name), answer->file, f) &&
             (!answer->tolerance || write_tolerance(p, answer, folder, f));
    }
    pool_free(p);
    return ok;
}
