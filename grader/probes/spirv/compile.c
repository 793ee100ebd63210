// From a request to SPIR-V, and whose fault it is when a step fails.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "probes/spirv/parts.h"

// OpenCL's build options. Only those that the specification names get through to clang.

static const char passed_on[] =
    "-w -Werror -cl-single-precision-constant -cl-fast-relaxed-math "
    "-cl-finite-math-only -cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL2.0 -cl-std=CL3.0";

// These ask for what is always so, or permit what the simulator never does.
static const char without_effect[] =
    "-g -cl-std=CL1.2 -cl-kernel-arg-info -cl-opt-disable -cl-mad-enable -cl-no-signed-zeros "
    "-cl-unsafe-math-optimizations -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp";

// Double quotes hold spaces together, and a backslash keeps a quote or a space.
static bool split(pool *p, const char *options, text_list *words, fault *f)
{
    char *to = pool_alloc(p, strlen(options) + 1);
    for (const char *at = options; *at != '\0';) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        text_list_add(p, words, to);
        bool quoted = false;
        for (; *at != '\0' && (quoted || !isspace((unsigned char)*at)); at++) {
            if (*at == '\\' && (at[1] == '"' || at[1] == ' '))
                *to++ = *++at;
            else if (*at == '"')
                quoted = !quoted;
            else
                *to++ = *at;
        }
        if (quoted)
            return fault_input(f, "the build options have a quote that is never closed");
        to++;
    }
    return true;
}

// clang's words for OpenCL's options, without those that change nothing.
static bool options_translate(pool *p, const char *options, text_list *words, fault *f)
{
    text_list given = {0};
    if (!split(p, options ? options : "", &given, f))
        return false;
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i];
        if (text_starts(word, "-D") || text_starts(word, "-I")) {
            const char *value = word + 2;
            if (*value == '\0' && i + 1 < given.count)
                value = given.items[++i];
            if (*value == '\0')
                return fault_input(f, "the build option %s has nothing after it", word);
            text_list_format(p, words, "%.2s%s", word, value);
        } else if (text_list_has(text_split(p, passed_on, " "), word)) {
            text_list_add(p, words, word);
        } else if (!text_list_has(text_split(p, without_effect, " "), word)) {
            return fault_input(f, "\"%s\" is not one of OpenCL's build options", word);
        }
    }
    return true;
}

// The headers that clCompileProgram gives by name are written into a temporary folder.

typedef struct {
    const char *root;   // to be removed; NULL if it was not made
    const char *folder; // that the headers' names start from
} header_tree;

static size_t steps_up(pool *p, const char *name)
{
    const text_list parts = text_split(p, name, "/");
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++)
        count += text_equal(parts.items[i], "..");
    return count;
}

static bool headers_lay_out(pool *p, const spirv_request *request, header_tree *tree, fault *f)
{
    size_t depth = 0;
    for (size_t i = 0; i < request->header_count; i++) {
        const char *name = request->headers[i].name;
        if (*name == '\0' || *name == '/' || text_ends(name, "/"))
            return fault_input(f, "a header needs a relative file name, which \"%s\" is not", name);
        const size_t up = steps_up(p, name);
        depth = up > depth ? up : depth;
    }
    tree->root = mkdtemp(text_format(p, "%s/clkit-XXXXXX", child_scratch_folder()));
    if (!tree->root)
        return fault_machine(f, "cannot make a folder in %s: %s", child_scratch_folder(),
                             strerror(errno));
    // So deep that no name leads out of the root.
    tree->folder = tree->root;
    while (depth-- > 0)
        tree->folder = path_join(p, tree->folder, "in");
    if (!folder_make(tree->folder, f))
        return false;
    // Of two headers with one name, OpenCL takes the first.
    for (size_t i = request->header_count; i-- > 0;) {
        const char *path = path_join(p, tree->folder, request->headers[i].name);
        if (!folder_make(path_parent(p, path), f) ||
            !file_write(path, bytes_of(request->headers[i].text), f))
            return false;
    }
    return true;
}

// Source to bitcode to SPIR-V.

// Unoptimised, so that every access in the source happens, on its own line. Without GNU's rule a
// plain `inline` function would have no body.
#define CLANG_WORDS                                                                                \
    "-x cl -cl-std=CL1.2 -target spir64 -O0 -g -fdebug-compilation-dir=. "                         \
    "-fno-discard-value-names -cl-kernel-arg-info -fgnu89-inline -fno-crash-diagnostics "          \
    "-fno-color-diagnostics -D__OPENCL_VERSION__=120 -D__IMAGE_SUPPORT__=1 -emit-llvm -o -"

#define ASSEMBLER_WORDS "-x ir -target spir64 -O0 -fno-crash-diagnostics -c -emit-llvm -o - -"

#define MORE_WARNINGS                                                                              \
    "-Wall -Wno-unused-const-variable -Wconditional-uninitialized -Wfloat-conversion "             \
    "-Wloop-analysis -Wshadow -Wtautological-unsigned-zero-compare -Wunreachable-code"

// LLVM folds as_uchar4(1) into expressions that SPIR-V lacks, so each operand goes through a
// variable. The variables are numbered so that a nested one shadows no other.
static const char *const unfolded_casts[] = {
    "-D__builtin_astype(x,t)=__clkit_numbered_cast(x,t,__COUNTER__)",
    "-D__clkit_numbered_cast(x,t,n)=__clkit_cast(x,t,n)",
    "-D__clkit_cast(x,t,n)=__builtin_astype(({__auto_type __bits##n=x;__bits##n;}),t)",
};

#define MAIN_FILE ".clkit-main.cl"

typedef struct {
    pool *pool;
    spirv_tools tools;
    text_list clang; // its words, but for the extensions and the form of its output
    bool lacks_doubles;
    bytes source;
    header_tree headers;
} compilation;

// The names that start with __opencl_c are OpenCL C 3.0's for the same things.
static const char *extensions_word(pool *p, bool lacks_doubles)
{
    const char *names =
        text_format(p, "%s __opencl_c_images __opencl_c_3d_image_writes%s", SPIRV_EXTENSIONS,
                    lacks_doubles ? "" : " cl_khr_fp64 __opencl_c_fp64");
    return text_format(p, "-cl-ext=-all,+%s", text_join(p, text_split(p, names, " "), ",+"));
}

// Both tools take these types, which OpenCL C lacks. As macros they are errors where they stand.
static void forbid_types(pool *p, text_list *words)
{
    static const char *const keywords[] = {"_Complex", "__complex", "__complex__", "_Float16",
                                           "__bf16"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        text_list_format(p, words, "-D%s=_Pragma(\"GCC error \\\"OpenCL C has no %s\\\"\") %s",
                         keywords[i], keywords[i], keywords[i]);
}

static bytes named_source(pool *p, const char *source)
{
    const char *text = encoding_without_mark(source);
    // clang's own NAN is no constant expression, which OpenCL C says that it is.
    return bytes_of(text_format(
        p, "#undef NAN\n#define NAN __builtin_nanf(\"\")\n#line 1 \"kernel.cl\"\n%s", text));
}

static bool set_up(compilation *c, const spirv_request *request, text_list options, fault *f)
{
    pool *p = c->pool;
    if (!spirv_find_tools(p, &c->tools, f))
        return false;
    c->source = named_source(p, request->source);
    text_list_add(p, &c->clang, c->tools.clang);
    text_list_add_all(p, &c->clang, text_split(p, CLANG_WORDS, " "));
    forbid_types(p, &c->clang);
    text_list_add_all(p, &c->clang,
                      (text_list){(const char **)unfolded_casts, COUNT_OF(unfolded_casts)});
    if (request->warns)
        text_list_add_all(p, &c->clang, text_split(p, MORE_WARNINGS, " "));
    const char *input = "-";
    if (request->header_count > 0) {
        if (!headers_lay_out(p, request, &c->headers, f))
            return false;
        // Beside the headers, so that they come before any file of the same name.
        input = path_join(p, c->headers.folder, MAIN_FILE);
        if (!file_write(input, c->source, f))
            return false;
        text_list_format(p, &c->clang, "-I%s", c->headers.folder);
        text_list_format(p, &c->clang, "-ffile-prefix-map=%s=.", c->headers.folder);
    }
    text_list_add_all(p, &c->clang, options);
    text_list_add(p, &c->clang, "-I.");
    text_list_add(p, &c->clang, input);
    return true;
}

static const char *without_folder(pool *p, const char *log, const char *folder)
{
    const char *prefix = text_format(p, "%s/", folder);
    char *text = text_format(p, "%s", log);
    for (char *at = strstr(text, prefix); at; at = strstr(at, prefix))
        memmove(at, at + strlen(prefix), strlen(at + strlen(prefix)) + 1);
    return text;
}

static bool run_clang(const compilation *c, const char *form, child_result *result, fault *f)
{
    text_list words = {0};
    text_list_add_all(c->pool, &words, c->clang);
    const char *extensions = extensions_word(c->pool, c->lacks_doubles);
    text_list_add_all(c->pool, &words, words_of(c->pool, form, "-Xclang", extensions, NULL));
    if (!child_run(c->pool, words, c->source, result, f))
        return false;
    if (c->headers.folder)
        result->errors = without_folder(c->pool, result->errors, c->headers.folder);
    return true;
}

static spirv_result failure(pool *p, spirv_verdict verdict, const char *why)
{
    return (spirv_result){.verdict = verdict, .log = text_format(p, "error: %s\n", why)};
}

static spirv_result too_much(pool *p)
{
    return failure(p, SPIRV_BAD_SOURCE, "the compiler passed its limit on time, memory or output");
}

static spirv_result tool_failure(pool *p, spirv_verdict verdict, const char *tool, const char *said)
{
    // What follows is a backtrace, and a request to report it.
    const char *rest = strstr(said, "PLEASE ");
    const char *reason = text_trim(p, rest ? text_copy(p, said, (size_t)(rest - said)) : said);
    return failure(p, verdict,
                   text_format(p, "%s %s%s%.1000s", tool,
                               verdict == SPIRV_UNSUPPORTED ? "cannot take this code" : "failed",
                               *reason != '\0' ? ": " : "", reason));
}

static bool builds_with_doubles(compilation c)
{
    fault f = {0};
    child_result clang = {0};
    c.lacks_doubles = false;
    return run_clang(&c, "-c", &clang, &f) && clang.ending == CHILD_ENDED;
}

static spirv_result blame_clang(const compilation *c, const child_result *clang)
{
    if (clang->ending == CHILD_PASSED_LIMIT)
        return too_much(c->pool);
    if (clang->ending == CHILD_CRASHED)
        return tool_failure(c->pool, SPIRV_UNSUPPORTED, c->tools.clang, clang->errors);
    // An error without a place is about clang's own words or files, as on a full disk.
    if (spirv_error_line(c->pool, clang->errors) == 0 && !text_ends(clang->errors, " generated.\n"))
        return tool_failure(c->pool, SPIRV_MACHINE_FAULT, c->tools.clang, clang->errors);
    return (spirv_result){.verdict = SPIRV_BAD_SOURCE,
                          .log = dialects_explain(c->pool, clang->errors),
                          .needs_doubles = c->lacks_doubles && builds_with_doubles(*c)};
}

static bool run_translator(const compilation *c, bytes bitcode, child_result *result, fault *f)
{
    const char *words[] = {c->tools.translator,
                           "--preserve-ocl-kernel-arg-type-metadata-through-string", "-o", "-",
                           "-"};
    return child_run(c->pool, (text_list){words, COUNT_OF(words)}, bitcode, result, f);
}

// `translator` is left as it is unless there is something to move.
static bool translate_with_moved_initialisers(const compilation *c, const char *assembly,
                                              child_result *translator, fault *f)
{
    const char *moved = initialisers_move(c->pool, assembly);
    if (!moved)
        return true;
    text_list words = words_of(c->pool, c->tools.clang, NULL);
    text_list_add_all(c->pool, &words, text_split(c->pool, ASSEMBLER_WORDS, " "));
    child_result clang = {0};
    return child_run(c->pool, words, bytes_of(moved), &clang, f) &&
           (clang.ending != CHILD_ENDED || run_translator(c, clang.output, translator, f));
}

static spirv_result after_refusal(const compilation *c, child_result *translator, const char *log)
{
    pool *p = c->pool;
    if (translator->ending == CHILD_PASSED_LIMIT)
        return too_much(p);
    // Bitcode of another release.
    if (strstr(translator->errors, "(Producer: "))
        return tool_failure(p, SPIRV_MACHINE_FAULT, c->tools.translator, translator->errors);
    fault f = {0};
    child_result assembly = {0};
    if (!run_clang(c, "-S", &assembly, &f) ||
        !translate_with_moved_initialisers(c, assembly.output.data, translator, &f))
        return failure(p, SPIRV_MACHINE_FAULT, f.message);
    if (translator->ending == CHILD_ENDED)
        return (spirv_result){.module = translator->output, .log = log};
    const char *foreign = foreign_find(p, assembly.output.data, translator->errors);
    if (!foreign)
        return tool_failure(p, SPIRV_UNSUPPORTED, c->tools.translator, translator->errors);
    return (spirv_result){.verdict = SPIRV_BAD_SOURCE, .log = foreign};
}

static spirv_result translate(const compilation *c)
{
    fault f = {0};
    child_result clang = {0};
    if (!run_clang(c, "-c", &clang, &f))
        return failure(c->pool, SPIRV_MACHINE_FAULT, f.message);
    if (clang.ending != CHILD_ENDED)
        return blame_clang(c, &clang);
    child_result translator = {0};
    if (!run_translator(c, clang.output, &translator, &f))
        return failure(c->pool, SPIRV_MACHINE_FAULT, f.message);
    if (translator.ending != CHILD_ENDED)
        return after_refusal(c, &translator, clang.errors);
    return (spirv_result){.module = translator.output, .log = clang.errors};
}

// A saved module is followed by its log, and then by its own size.
static void save(pool *p, const char *source, const char *key, const spirv_result *result)
{
    const size_t log_size = strlen(result->log) + 1;
    const size_t size = result->module.size + log_size + sizeof result->module.size;
    char *data = pool_alloc(p, size);
    memcpy(data, result->module.data, result->module.size);
    memcpy(data + result->module.size, result->log, log_size);
    memcpy(data + result->module.size + log_size, &result->module.size, sizeof result->module.size);
    binaries_save(p, source, key, (bytes){data, size});
}

static bool recall(pool *p, const char *source, const char *key, spirv_result *result)
{
    const bytes saved = binaries_find(p, source, key);
    size_t size = 0;
    if (saved.size <= sizeof size)
        return false;
    const size_t log_end = saved.size - sizeof size - 1;
    memcpy(&size, saved.data + log_end + 1, sizeof size);
    if (size > log_end || saved.data[log_end] != '\0')
        return false;
    *result =
        (spirv_result){.module = {text_copy(p, saved.data, size), size}, .log = saved.data + size};
    return true;
}

spirv_result spirv_compile(pool *p, const spirv_request *request)
{
    fault f = {0};
    text_list options = {0};
    if (!options_translate(p, request->options, &options, &f))
        return failure(p, SPIRV_BAD_OPTIONS, f.message);
    compilation c = {.pool = p, .lacks_doubles = getenv("CLKIT_NO_DOUBLES") != NULL};
    const char *key = text_format(p, "SPIR-V %s doubles\n%s", c.lacks_doubles ? "without" : "with",
                                  text_join(p, options, "\n"));
    const bool has_key = request->header_count == 0;
    spirv_result result = {0};
    if (has_key && !request->warns && recall(p, request->source, key, &result))
        return result;

    if (set_up(&c, request, options, &f))
        result = translate(&c);
    else
        result =
            failure(p, f.kind == FAULT_INPUT ? SPIRV_UNSUPPORTED : SPIRV_MACHINE_FAULT, f.message);
    if (c.headers.root)
        folder_remove(c.headers.root);
    if (has_key && request->saves && result.verdict == SPIRV_BUILT)
        save(p, request->source, key, &result);
    return result;
}

unsigned spirv_error_line(pool *p, const char *log)
{
    const text_list lines = text_lines(p, log);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *found = strstr(line, ": error: ");
        found = found ? found : strstr(line, ": fatal error: ");
        // FILE:LINE:COLUMN comes before it.
        const text_list place =
            text_split(p, found ? text_copy(p, line, (size_t)(found - line)) : "", ":");
        uint64_t number = 0;
        if (place.count >= 3 && text_to_number(place.items[place.count - 2], &number) && number > 0)
            return (unsigned)number;
    }
    return 0;
}

const char *spirv_fault_as_log(pool *p, const fault *f)
{
    char *rest = NULL;
    const unsigned long line =
        text_starts(f->message, "line ") ? strtoul(f->message + strlen("line "), &rest, 10) : 0;
    if (line > 0 && *rest == ':')
        return text_format(p, "kernel.cl:%lu:1: error%s\n", line, rest);
    return text_format(p, "error: %s\n", f->message);
}
