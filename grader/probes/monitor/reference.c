// Wraps the calls that retain and release objects.
#include "object.h"

#define COUNTED(name, type, parameter, kind)                                                       \
    cl_int clRetain##name(type parameter)                                                          \
    {                                                                                              \
        ENTER(clRetain##name, parameter);                                                          \
        object_retain(kind, parameter);                                                            \
        return call_end();                                                                         \
    }                                                                                              \
    cl_int clRelease##name(type parameter)                                                         \
    {                                                                                              \
        ENTER(clRelease##name, parameter);                                                         \
        object_release(kind, parameter);                                                           \
        return call_end();                                                                         \
    }

COUNTED(Context, cl_context, context, KIND_CONTEXT)
COUNTED(CommandQueue, cl_command_queue, command_queue, KIND_QUEUE)
COUNTED(MemObject, cl_mem, memobj, KIND_MEMORY)
COUNTED(Sampler, cl_sampler, sampler, KIND_SAMPLER)
COUNTED(Program, cl_program, program, KIND_PROGRAM)
COUNTED(Kernel, cl_kernel, kernel, KIND_KERNEL)
COUNTED(Event, cl_event, event, KIND_EVENT)
