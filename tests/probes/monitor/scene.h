// Small host programs, right and wrong, for the monitor to watch. Each runs in a process of its own.
#ifndef SCENE_H
#define SCENE_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64, BYTES = N * sizeof(int), UNSET = (int)0xbebebebe };

typedef struct scene {
    const char *name;
    const char *findings; // the ids that it must get, sorted
    void (*play)(void);
    struct scene *next;
} scene;

void add_scene(scene *added);

#define SCENE(name, findings)                                                                      \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        static scene self = {#name, findings, name, NULL};                                         \
        add_scene(&self);                                                                          \
    }                                                                                              \
    static void name(void)

#define RIGHT ""

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL

void expect(bool holds, const char *text, const char *file, int line);

// Made before each scene and released after it. `in` holds 0, 1, 2, ... and `out` is unset.
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_mem in, out;
extern int numbers[N], results[N];

// These are released after the scene too.
cl_command_queue new_queue(cl_command_queue_properties properties);
cl_mem new_buffer(cl_mem_flags flags, void *host);
cl_program built_program(void);
cl_kernel new_kernel(const char *name, cl_mem from, cl_mem to);
cl_kernel kernel_from(const char *text); // the one called k
cl_event *new_event(void);

// A kernel that stores twice each value of `from` in `to`.
cl_kernel twice(cl_mem from, cl_mem to);

cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem memory);
cl_int launch(cl_command_queue on, cl_kernel kernel, size_t global, size_t local);
void launch_after(cl_command_queue on, cl_kernel kernel, const cl_event *after, cl_event *event);
void fetch(cl_command_queue on, cl_mem buffer);
int *map(cl_mem buffer, cl_map_flags flags);
void unmap(cl_mem buffer, void *pointer);
bool holds_multiples(const int *values, int factor);

#endif
