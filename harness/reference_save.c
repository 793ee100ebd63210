// Writes a case into its folder, in the layout that docs/probes.md describes.
#include "reference_case.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const role_folders[] = {
    [REF_INPUT] = "in",
    [REF_EXPECTED] = "expected",
    [REF_TOLERANCE] = "tolerance",
    [REF_SUSPECT] = "suspects",
};

// ---- The launch ----

static launch_argument describe_argument(const ref_case *c, const char *name)
{
    const ocl_array *input = ref_find(c, REF_INPUT, name);
    const ocl_array *output = ref_find(c, REF_EXPECTED, name);
    const ocl_array *local = ref_find(c, REF_LOCAL, name);
    const launch_argument *special = ref_find_special(c, name);
    if (local && (input || output))
        ref_fail("\"%s\" names both a local array and an input or output", name);
    if (special)
        return *special;

    launch_argument argument = {.name = name};
    if (input && output) {
        if (input->rank == 0 || input->type != output->type || input->count != output->count)
            ref_fail("\"%s\" changes in place, so its input and answer must be arrays of one type "
                     "and size",
                     name);
        argument.role = ARGUMENT_INOUT;
    } else if (input) {
        argument.role = input->rank == 0 ? ARGUMENT_SCALAR : ARGUMENT_INPUT;
    } else if (output) {
        argument.role = ARGUMENT_OUTPUT;
        argument.array = *output;
    } else if (local) {
        argument.role = ARGUMENT_SCRATCH;
        argument.scratch_bytes = local->count;
    } else {
        ref_fail("the launch's argument \"%s\" is not an input, an output or a local array", name);
    }
    return argument;
}

static case_launch describe_launch(ref_case *c)
{
    const ref_grid *grid = &c->grid;
    case_launch launch = {.options = c->build_options,
                          .backwards = c->backwards,
                          .dimensions = 3,
                          .has_local = grid->local[0] || grid->local[1] || grid->local[2]};
    while (launch.dimensions > 1 && grid->global[launch.dimensions - 1] == 0)
        launch.dimensions--;
    memcpy(launch.global, grid->global, sizeof launch.global);
    memcpy(launch.local, grid->local, sizeof launch.local);
    for (const char *name = strtok(c->launch_arguments, " ,"); name; name = strtok(NULL, " ,")) {
        if (launch.argument_count == CASE_MOST_ARGUMENTS)
            ref_fail("a launch may have %d arguments", CASE_MOST_ARGUMENTS);
        launch.arguments[launch.argument_count++] = describe_argument(c, name);
    }
    return launch;
}

// ---- Files ----

static void make_folder(const char *path)
{
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        ref_fail("cannot create %s: %s", path, strerror(errno));
}

static void make_parents(const char *file)
{
    char path[REF_PATH_BYTES];
    ref_path(path, "%s", file);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat status;
        *slash = '\0';
        if (stat(path, &status) != 0)
            make_folder(path);
        *slash = '/';
    }
}

static void remove_file(const char *path)
{
    if (remove(path) != 0 && errno != ENOENT)
        ref_fail("cannot remove %s: %s", path, strerror(errno));
}

// An earlier case's arrays must not pass for this one's.
static void remove_arrays(const char *folder, const char *subfolder)
{
    char path[REF_PATH_BYTES];
    ref_path(path, "%s/%s", folder, subfolder);
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        ref_path(path, "%s/%s/%s", folder, subfolder, entry->d_name);
        if (ref_is_array_file(entry->d_name))
            remove_file(path);
    }
    closedir(listing);
}

static void prepare_folder(const char *folder)
{
    char path[REF_PATH_BYTES];
    for (size_t role = 0; role < sizeof role_folders / sizeof *role_folders; role++) {
        ref_path(path, "%s/%s", folder, role_folders[role]);
        make_parents(path);
        make_folder(path);
        remove_arrays(folder, role_folders[role]);
    }
    remove_arrays(folder, "out");
}

static void save_item(const ref_item *item, const char *folder)
{
    char path[REF_PATH_BYTES];
    ref_path(path, "%s/%s/%s.npy", folder, role_folders[item->role], item->name);
    const char *problem = ocl_array_save(&item->array, path);
    if (problem)
        ref_fail("cannot save %s: %s", path, problem);
}

// A file that is not wanted is removed, since an earlier case may have left one.
static FILE *start_file(bool wanted, char path[REF_PATH_BYTES], const char *folder,
                        const char *name)
{
    ref_path(path, "%s/%s", folder, name);
    if (!wanted) {
        remove_file(path);
        return NULL;
    }
    FILE *file = fopen(path, "w");
    if (!file)
        ref_fail("cannot save %s: %s", path, strerror(errno));
    return file;
}

static void finish_file(FILE *file, const char *path)
{
    if (file && (ferror(file) || fclose(file) != 0))
        ref_fail("cannot save %s: %s", path, strerror(errno));
}

void ref_save_case(ref_case *c, const char *folder)
{
    const case_launch launch = c->launch_arguments ? describe_launch(c) : (case_launch){0};
    case_settings settings = {0};
    char problem[CASE_PROBLEM_BYTES];
    if (c->simulated && !case_settings_read(&settings, c->simulated, problem))
        ref_fail("ref_simulate, line %s", problem);

    prepare_folder(folder);
    for (const ref_item *item = c->items; item; item = item->next)
        if (item->role != REF_LOCAL)
            save_item(item, folder);

    char path[REF_PATH_BYTES];
    FILE *file = start_file(launch.dimensions > 0, path, folder, "launch.txt");
    if (file)
        case_launch_write(&launch, file);
    finish_file(file, path);

    file = start_file(c->notes != NULL, path, folder, "notes.txt");
    if (file)
        fputs(c->notes, file);
    finish_file(file, path);

    file = start_file(!case_settings_are_empty(&settings), path, folder, "settings.txt");
    if (file)
        case_settings_write(&settings, file);
    finish_file(file, path);
    free(settings.storage);
}
