// Kernels are often written with a book on OpenCL C 2.0 or CUDA at hand. The compiler then guesses
// at a spelling mistake, so its words are replaced with what the name is and what to write.
#include <fnmatch.h>
#include <string.h>

#include "probes/spirv/parts.h"

#define LATER "is OpenCL C 2.0 or later"
#define CUDA "is CUDA"

// The first row that has a pattern for the name is taken.
static const struct {
    const char *patterns, *origin, *instead;
} names[] = {
    {"work_group_barrier", LATER, "use barrier, with the same flags"},
    {"work_group_reduce_*", LATER,
     "combine the values as a tree in local memory, with a barrier after each round"},
    {"work_group_scan_*", LATER, "scan in local memory, with barriers between the rounds"},
    {"work_group_broadcast", LATER,
     "let one work-item store the value in local memory, and read it after a barrier"},
    {"work_group_any work_group_all", LATER,
     "use atomic_or or atomic_and on a flag in local memory, and read it after a barrier"},
    {"sub_group_* get_*sub_group* intel_sub_group_*",
     "is for sub-groups, which need OpenCL C 2.0 or an extension",
     "share values in local memory, with barrier for the whole group"},
    {"atomic_fetch_*", LATER,
     "leave out fetch_, as in atomic_add(&cell, 1) on a global or local int"},
    {"atomic_compare_exchange_*", LATER, "use atomic_cmpxchg, which returns the old value"},
    {"atomic_exchange* atomic_store* atomic_flag_*", LATER, "use atomic_xchg"},
    {"atomic_load*", LATER, "use atomic_or(&cell, 0), or read the cell after a barrier"},
    {"atomic_init ATOMIC_VAR_INIT", LATER, "store the value with =, before a barrier"},
    {"atomic_work_item_fence", LATER, "use mem_fence"},
    {"atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag",
     LATER, "use a plain int or uint, with atomic_add and its kin"},
    {"memory_order* memory_scope*", LATER,
     "barrier and the atomic functions take no such argument"},
    {"get_global_linear_id", LATER,
     "use get_global_id(0), and add get_global_id(1) * get_global_size(0) in two dimensions"},
    {"get_local_linear_id", LATER,
     "use get_local_id(0), and add get_local_id(1) * get_local_size(0) in two dimensions"},
    {"get_enqueued_local_size", LATER, "use get_local_size, since all groups have one size"},
    {"ctz", LATER, "use popcount(~x & (x - 1))"},
    {"to_global to_local to_private get_fence generic __generic", LATER,
     "declare each pointer as global, local, constant or private"},
    {"enqueue_kernel get_default_queue queue_t ndrange_* clk_event_t", LATER,
     "only the host launches kernels"},
    {"pipe *_pipe get_pipe_*", LATER, "pass data from one kernel to the next in a buffer"},

    {"threadIdx", CUDA, "use get_local_id(0) for threadIdx.x"},
    {"blockIdx", CUDA, "use get_group_id(0) for blockIdx.x"},
    {"blockDim", CUDA, "use get_local_size(0) for blockDim.x"},
    {"gridDim", CUDA, "use get_num_groups(0) for gridDim.x"},
    {"__syncthreads*", CUDA, "use barrier(CLK_LOCAL_MEM_FENCE)"},
    {"__threadfence*", CUDA, "use mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"warpSize __syncwarp __shfl* __ballot* __any_sync __all_sync __activemask", CUDA,
     "there are no warps: share values in local memory, with barrier for the whole group"},
    {"atomicCAS", CUDA, "use atomic_cmpxchg"},
    {"atomicExch", CUDA, "use atomic_xchg"},
    {"atomic[A-Z]*", CUDA, "use atomic_add, atomic_min and their kin, which take integers"},
    {"__global__", CUDA, "write kernel, and put global before each pointer to a buffer"},
    {"__shared__", CUDA, "write local"},
    {"__constant__", CUDA, "write constant"},
    {"__device__ __host__ __forceinline__ __launch_bounds__", CUDA, "leave it out"},
    {"make_*[234]", CUDA, "write a vector as (float2)(x, y)"},
    {"__popc __popcll", CUDA, "use popcount"},
    {"__clz __clzll", CUDA, "use clz"},
    {"__umulhi __mulhi __umul64hi", CUDA, "use mul_hi"},
    {"__mul24 __umul24", CUDA, "use mul24"},
    {"__float_as_* __int_as_float __uint_as_float", CUDA, "use as_int, as_uint or as_float"},
    {"__expf __logf __sinf __cosf __powf __fdividef", CUDA, "use native_exp and its kin"},
    {"sqrtf rsqrtf fabsf fminf fmaxf fmaf expf logf powf sinf cosf floorf ceilf roundf",
     "is C or CUDA", "leave out the last f, since one name serves every type"},
};

// What has no name of its own is known by clang's words for it.
static const struct {
    const char *pattern, *explanation;
} errors[] = {
    {"program scope variable must reside in constant*",
     "a variable outside a function must be constant in OpenCL C 1.2, and global ones came with "
     "2.0: write constant for a table, or pass a buffer"},
    {"variables in function scope cannot be declared static*",
     "a static variable in a function is OpenCL C 2.0 or later. In OpenCL C 1.2, put a constant "
     "table outside the function, or pass a buffer"},
    {"access qualifier 'read_write' can*",
     "a read_write image is OpenCL C 2.0 or later. In OpenCL C 1.2, read one image and write "
     "another"},
    {"*bool' cannot be used as the type of a kernel parameter",
     "bool cannot be a kernel's parameter, since its size is not fixed: pass an int"},
};

static const char generic_pointer[] =
    "a pointer with no address space points to private memory in OpenCL C 1.2, and generic "
    "pointers came with 2.0: write global, local or constant before its type";

// The text in the message's quotes of that number, from 0; or "".
static const char *quoted(pool *p, const char *message, size_t number)
{
    const text_list pieces = text_split(p, text_format(p, " %s", message), "'");
    return 2 * number + 1 < pieces.count ? pieces.items[2 * number + 1] : "";
}

static bool is_about_unknown_name(const char *message)
{
    return strstr(message, "undeclared ") || text_starts(message, "implicit declaration of") ||
           text_starts(message, "unknown type name") || strstr(message, "does not support the '");
}

// Whether a pointer into other memory is given to one with no address space.
static bool needs_generic_pointer(pool *p, const char *message)
{
    if (!text_ends(message, "changes address space of pointer"))
        return false;
    const char *rest = text_starts(message, "initializing") ? message : strstr(message, " to ");
    const char *target = quoted(p, rest ? rest : "", 0);
    return strstr(text_copy(p, target, strcspn(target, "*")), "__private") != NULL;
}

// What to say in place of an error's message, or NULL.
static const char *explanation_of(pool *p, const char *message)
{
    const char *name = quoted(p, message, 0);
    for (size_t i = 0; is_about_unknown_name(message) && i < COUNT_OF(names); i++) {
        const text_list patterns = text_split(p, names[i].patterns, " ");
        for (size_t k = 0; k < patterns.count; k++)
            if (fnmatch(patterns.items[k], name, 0) == 0)
                return text_format(p, "'%s' %s. In OpenCL C 1.2, %s", name, names[i].origin,
                                   names[i].instead);
    }
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (fnmatch(errors[i].pattern, message, 0) == 0)
            return errors[i].explanation;
    return needs_generic_pointer(p, message) ? generic_pointer : NULL;
}

const char *dialects_explain(pool *p, const char *log)
{
    enum { SHOWN_LINES = 2 }; // the source and the caret; the compiler's guesses follow them
    const text_list lines = text_lines(p, log);
    text_list told = {0};
    size_t room = SIZE_MAX; // for more lines of the latest diagnostic
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *message = text_after(line, ": error: ");
        const char *explanation = message ? explanation_of(p, message) : NULL;
        if (explanation) {
            line = text_format(p, "%.*s%s", (int)(message - line), line, explanation);
            room = 1 + SHOWN_LINES;
        } else if (message || strstr(line, ": warning: ") || strstr(line, ": fatal error: ") ||
                   text_ends(line, " generated.")) {
            room = SIZE_MAX;
        } else if (room <= SHOWN_LINES && strstr(line, ": note: ")) {
            room = 0;
        }
        if (room > 0) {
            text_list_format(p, &told, "%s\n", line);
            room--;
        }
    }
    return text_join(p, told, "");
}
