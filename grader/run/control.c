// The control: a program that is known to be right, and is built and run just as a student's is.
// A failed build or start is the student's only if the control gets through the same step.
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/encoding.h"
#include "run/steps.h"

// A machine can break while a class is graded, or be mended while a lab is watched.
enum { SECONDS_BELIEVED = 60 };

enum { USUAL_CPU_SECONDS = 30, LONGEST_CAUSE = 600 };

static const char known_host[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#include \"lab.h\"\n"
    "static void open_device(lab_run *run) { lab_session(run); }\n"
    "static void launch(lab_run *run) {\n"
    "    const ocl_session *s = lab_session(run);\n"
    "    cl_int y[4] = {0}, error = 0;\n"
    "    size_t n = 4;\n"
    "    cl_program program = ocl_build_file(s, \"kernel.cl\", NULL);\n"
    "    cl_kernel kernel = clCreateKernel(program, \"clkit_square\", &error);\n"
    "    OCL_CHECK_CODE(error, \"clCreateKernel\");\n"
    "    cl_mem out = clCreateBuffer(s->context, CL_MEM_WRITE_ONLY, sizeof y, NULL, &error);\n"
    "    OCL_CHECK_CODE(error, \"clCreateBuffer\");\n"
    "    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));\n"
    "    OCL_CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &n, &n, 0, NULL, NULL));\n"
    "    OCL_CHECK(clEnqueueReadBuffer(s->queue, out, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL));\n"
    "    OCL_CHECK(clReleaseMemObject(out));\n"
    "    OCL_CHECK(clReleaseKernel(kernel));\n"
    "    OCL_CHECK(clReleaseProgram(program));\n"
    "    if (y[0] != 1 || y[1] != 4 || y[2] != 9 || y[3] != 16) {\n"
    "        fputs(\"its kernel gives wrong values\\n\", stderr);\n"
    "        exit(1);\n"
    "    }\n"
    "}\n"
    "int main(int argc, char **argv) {\n"
    "    const lab_task tasks[] = {{\"open\", open_device}, {\"launch\", launch}};\n"
    "    return lab_main(argc, argv, tasks, 2);\n"
    "}\n";

// Its names are ones that no lab's -D options will replace.
static const char known_kernel[] = "kernel void clkit_square(global int *clkit_y) {\n"
                                   "    int clkit_n = (int)get_global_id(0) + 1;\n"
                                   "    clkit_y[clkit_n - 1] = clkit_n * clkit_n;\n"
                                   "}\n";

typedef struct {
    pool *pool;
    lab lab;
    case_set set;
    student_file kernel;
    bool out_of_time; // the deadline for grading came first, so the answer says nothing
} control;

static const char *cannot(const control *c, const char *action, const char *cause)
{
    if (c->out_of_time)
        return OUT_OF_TIME_REASON;
    return text_format(c->pool, "This machine cannot %s that is known to be right: %s", action,
                       encoding_printable(c->pool, text_trim(c->pool, cause), LONGEST_CAUSE));
}

static const char *build_problem(control *c, const char *action, const build *b)
{
    if (build_succeeded(b))
        return NULL;
    c->out_of_time = b->out_of_time;
    const char *said = b->log ? b->log : b->problem ? b->problem : "the compiler gives no reason";
    return cannot(c, action, b->fault ? b->fault : said);
}

static const char *why_it_failed(pool *p, const case_run *r)
{
    static const char *const limits[] = {[RUN_CPU_LIMIT] = "CPU time",
                                         [RUN_WALL_LIMIT] = "waiting",
                                         [RUN_MEMORY_LIMIT] = "memory",
                                         [RUN_PROCESS_LIMIT] = "processes",
                                         [RUN_OUTPUT_LIMIT] = "output"};
    if (r->cut_short)
        return OUT_OF_TIME_REASON;
    if (r->ending >= RUN_CPU_LIMIT)
        return text_format(p, "it passes the limit on %s", limits[r->ending]);
    if (run_find(r, ID_MONITOR_SILENCED) || r->events_unreadable)
        return "the grader's monitor gives no record of its OpenCL calls";
    if (r->findings.count > 0)
        return text_format(p, "%s %s", r->findings.items[0].message, r->errors);
    if (r->ending == RUN_SIGNALED)
        return text_format(p, "it crashes (%s). %s", strsignal(r->code), r->errors);
    if (!run_succeeded(r))
        return r->errors[0] ? r->errors : text_format(p, "it ends with status %d", r->code);
    return NULL;
}

static const char *run_problem(control *c, const batch *b)
{
    const bool launches = b->kernel != NULL;
    const lab_suite task = {.name = launches ? "launch" : "open", .launches = launches};
    const lab_case spec = {.name = "control", .device = lab_default_device()};
    const case_data data = {.suite = &task, .spec = &spec};
    case_run r = {.data = &data};
    fault f = {0};
    const char *cause = batch_run(c->pool, &c->set, b, (run_list){&r, 1}, &f)
                            ? why_it_failed(c->pool, &r)
                            : f.message;
    c->out_of_time = r.cut_short;
    return cause ? cannot(c, r.simulated ? "simulate a program" : "run a program", cause) : NULL;
}

static const char *try_step(control *c, control_step step)
{
    pool *p = c->pool;
    const bool simulated = step == CONTROL_LAUNCH_ON_SIMULATOR || step == CONTROL_BUILD_SPIRV;
    const bool has_kernel = step != CONTROL_BUILD_HOST && step != CONTROL_OPEN_DEVICE;
    build kernel = {0};
    if (has_kernel)
        kernel = simulated ? compile_kernel_for_simulator(p, &c->set, &c->kernel)
                           : compile_kernel_for_device(p, &c->set, &c->kernel);
    const char *problem = build_problem(c, "build a kernel", &kernel);
    if (!problem && step == CONTROL_BUILD_SPIRV)
        folder_remove(path_parent(p, kernel.product));
    if (problem || step == CONTROL_BUILD_KERNEL || step == CONTROL_BUILD_SPIRV)
        return problem;
    build host =
        compile_host(p, &c->set, &(student_file){.name = LAB_HOST_FILE, .text = known_host});
    problem = build_problem(c, "build a host program", &host);
    if (!problem && step != CONTROL_BUILD_HOST)
        problem = run_problem(c, &(batch){.backend = simulated ? ON_SIMULATOR : ON_DEVICE,
                                          .program = host.product,
                                          .kernel = has_kernel ? &c->kernel : NULL,
                                          .cache = kernel.product});
    if (host.product)
        folder_remove(path_parent(p, host.product));
    if (simulated)
        folder_remove(path_parent(p, kernel.product));
    return problem;
}

static control *make_control(pool *p, const machine *m, const lab *l, long period)
{
    control *c = pool_alloc(p, sizeof *c);
    c->pool = p;
    c->lab = (lab){.name = l ? l->name : "",
                   .cpu_seconds = l ? l->cpu_seconds : USUAL_CPU_SECONDS,
                   .memory_mb = l ? l->memory_mb : 0};
    // The lab's first options decide whether a kernel compiles. The known host builds with none.
    if (l && l->build_options.items[0][0])
        text_list_add(p, &c->lab.build_options, l->build_options.items[0]);
    text_list_add(p, &c->lab.build_options, "");
    c->set = (case_set){
        .machine = m, .lab = &c->lab, .host = sanitized_host, .folder = m->scratch.tools};
    // Compiled kernels are kept by their source, and an old one would prove nothing.
    c->kernel = (student_file){.name = LAB_KERNEL_FILE,
                               .text = text_format(p, "%s// %ld\n", known_kernel, period)};
    return c;
}

const char *control_planted_race_problem(pool *p, const machine *m)
{
    const control *c = make_control(p, m, NULL, 0);
    const lab_suite kernel = {.is_kernel = true, .name = "collide", .launches = true};
    const lab_case spec = {.name = "control", .device = lab_default_device()};
    const launch_argument y = {
        .role = ARGUMENT_OUTPUT, .name = "y", .array = {.type = OCL_INT, .rank = 1, .shape = {4}}};
    const case_data data = {.suite = &kernel,
                            .spec = &spec,
                            .launch = {.dimensions = 1,
                                       .global = {4},
                                       .has_local = true,
                                       .local = {4},
                                       .argument_count = 1,
                                       .arguments = {y}}};
    const student_file racing = {
        .name = LAB_KERNEL_FILE,
        .text = "kernel void collide(global int *y) { y[0] = get_global_id(0); }\n"};
    const batch b = {.backend = ON_SIMULATOR, .kernel = &racing};
    case_run r = {.data = &data};
    fault f = {0};
    if (!batch_run(p, &c->set, &b, (run_list){&r, 1}, &f))
        return text_format(p, "%s", f.message);
    if (run_find(&r, ID_RACE_IN_GROUP))
        return NULL;
    const char *cause = why_it_failed(p, &r);
    return cause ? cause : "it misses a planted race";
}

// The answer is a failed build if the machine has a problem.
static build ask_control(pool *p, const machine *m, const lab *l, control_step step)
{
    const long period = (long)sandbox_now() / SECONDS_BELIEVED;
    control *c = make_control(p, m, l, period);
    const char *path =
        text_format(p, "%s/control-%s-%d-%ld", m->scratch.folder, c->lab.name, step, period);
    // Other jobs wait here for the first one's answer. Without the lock they only repeat its work.
    const int lock = open(text_format(p, "%s.lock", path), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    bytes answer = {0};
    if (!file_read(p, path, MIB, &answer, NULL)) {
        const char *problem = try_step(c, step);
        answer = bytes_of(problem ? problem : "");
        if (!c->out_of_time)
            file_write(path, answer, NULL);
    }
    if (lock >= 0) {
        flock(lock, LOCK_UN); // a process that another thread has forked may hold it open
        close(lock);
    }
    return (build){.fault = answer.size > 0 ? answer.data : NULL, .out_of_time = c->out_of_time};
}

const char *control_problem(pool *p, const machine *m, const lab *l, control_step step)
{
    return ask_control(p, m, l, step).fault;
}

// ---- Failures that the machine could have caused ----

bool control_fails_build(pool *p, const case_set *set, control_step step, build *b)
{
    if (build_succeeded(b) || b->out_of_time)
        return false;
    const build answer = ask_control(p, set->machine, set->lab, step);
    if (answer.fault)
        *b = answer;
    return answer.fault != NULL;
}

// Some labs ask for calls that fail, and then the answer is right all the same.
static bool went_smoothly(const case_run *r)
{
    return run_succeeded(r) && !run_find(r, ID_MONITOR_SILENCED) &&
           (r->failed_calls.count == 0 || run_is_right(r));
}

// A student's code can forge this, but gains nothing when it spares the machine the blame.
static bool vouches_for(const case_run *witness, const case_run *failed)
{
    const lab_suite *task = failed->data->suite;
    return went_smoothly(witness) && !witness->knocked_out &&
           (witness->launches.count > 0 || (witness->data->suite == task && !task->launches));
}

// A host may well give up when its launches are knocked out.
static bool is_in_doubt(const case_run *r, run_list runs)
{
    if (r->ending == RUN_NOT_MADE || r->knocked_out || r->over_budget || went_smoothly(r))
        return false;
    for (size_t i = 0; i < runs.count; i++)
        if (vouches_for(&runs.items[i], r))
            return false;
    return true;
}

const char *control_problem_in_runs(pool *p, const case_set *set, run_list runs)
{
    const case_run *doubted = NULL;
    bool needs_kernel = false;
    LIST_EACH(const case_run, r, runs) {
        if (!is_in_doubt(r, runs))
            continue;
        doubted = r;
        // A task that launches nothing may still build a kernel.
        needs_kernel = needs_kernel || r->data->suite->launches || r->failed_calls.count > 0;
    }
    if (!doubted)
        return NULL;
    const control_step on_device = needs_kernel ? CONTROL_LAUNCH_ON_DEVICE : CONTROL_OPEN_DEVICE;
    return control_problem(p, set->machine, set->lab,
                           doubted->simulated ? CONTROL_LAUNCH_ON_SIMULATOR : on_device);
}
