// Loads the settings file.
#include "settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "monitor.h"
#include "parameter.h"

_Static_assert(PROFILE_CPU == CL_DEVICE_TYPE_CPU && PROFILE_GPU == CL_DEVICE_TYPE_GPU,
               "a profile's type is OpenCL's");
_Static_assert((int)CASE_WIDEST_WARP == SIM_WIDEST_WARP, "the simulator takes any profile's warp");

enum { USUAL_WARP = 32 };

case_settings settings;

// The settings point into it.
static char *text;

static bool look_up_parameters(char problem[CASE_PROBLEM_BYTES])
{
    for (size_t i = 0; i < settings.broken_query_count; i++) {
        broken_query *broken = &settings.broken_queries[i];
        if (!broken->parameter_name)
            continue;
        const parameter *named = parameter_named(broken->parameter_name);
        if (!named) {
            snprintf(problem, CASE_PROBLEM_BYTES, "%u: expected " BROKEN_QUERY_FORM, broken->line);
            return false;
        }
        broken->parameter = named->number;
    }
    return true;
}

static void read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file && errno != ENOENT) {
        fprintf(stderr, "clkit monitor: cannot read %s: %s\n", path, strerror(errno));
        _exit(2);
    }
    if (!file)
        return;
    size_t capacity = 0;
    char problem[CASE_PROBLEM_BYTES];
    if (getdelim(&text, &capacity, '\0', file) > 0 &&
        !(case_settings_read(&settings, text, problem) && look_up_parameters(problem))) {
        fprintf(stderr, "clkit monitor: %s:%s\n", path, problem);
        _exit(2);
    }
    fclose(file);
}

void settings_load(void)
{
    // The old text and lists stay: handles from before a fork may point into them.
    settings = (case_settings){0};
    text = NULL;
    const char *path = getenv("CLKIT_SETTINGS");
    if (path && *path)
        read_file(path);
    if (settings.profile.type == 0)
        settings.profile =
            (device_profile){.group = SIZE_MAX, .kernel_group = SIZE_MAX, .local_bytes = SIZE_MAX};
    if (settings.profile.warp_width == 0)
        settings.profile.warp_width = USUAL_WARP;
}
