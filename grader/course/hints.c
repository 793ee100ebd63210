// Hints about the diagnosis come first, and then the check's own if they are about the same thing.
#include "course/hints.h"

#include "base/event.h"
#include "course/catalogue.h"

typedef enum { ANYWHERE, IN_PROGRAM } hint_scope;

// The first row that fits is taken. An id is written as in a diagnosis's `follows`.
static const struct {
    const char *id;
    hint_scope scope;
    const char *texts[3];
} built_in[] = {
    // A kernel that is safe under the grader's own launch, and not under the host's.
    {ID_UNSET_VALUE,
     IN_PROGRAM,
     {"The kernel reads a buffer before anything has put a value there. What does a new buffer "
      "hold?",
      "Find the buffer behind the name in the message. Who should give it its first value: a "
      "write, a fill or an earlier kernel?",
      "A buffer that a kernel adds to must start at zero. Clear all of it, before every launch "
      "that counts on that."}},
    {"out-of-range-",
     IN_PROGRAM,
     {"Compare the sizes that the host gives with the indices that the kernel uses: the buffers, "
      "the local memory and the grid.",
      "Sizes of buffers and of local memory are in bytes, and the grid is in work-items. Work each "
      "out by hand for this case."}},
    {RACE_ID_PREFIX,
     IN_PROGRAM,
     {"Look at what the host gives this launch. Is one buffer both its input and its output?",
      "Then look at the grid and the scalars. Could two work-items arrive at the same index?"}},
    {ID_WRITE_TO_READ_ONLY,
     ANYWHERE,
     {"Find the call that made this buffer, and read its flags.",
      "The flags say what kernels do with the buffer. If they are right, check the order of the "
      "arguments."}},
    {ID_READ_FROM_WRITE_ONLY,
     ANYWHERE,
     {"Find the call that made this buffer, and read its flags.",
      "+= and atomic operations read as well as write, and so does a later kernel that takes the "
      "buffer as its input."}},
    // Inside a kernel.
    {"out-of-range-",
     ANYWHERE,
     {"Take the work-item that the message names, and work out its index on that line by hand.",
      "The grid is often larger than the data. Does a test come before this access, and does it "
      "test the index that is used?"}},
    {ID_UNSET_VALUE,
     ANYWHERE,
     {"Which line should have given this variable or cell its first value? Does it run for the "
      "work-item in the message?",
      "Private variables, local memory and new buffers do not start at zero."}},
    {ID_RACE_IN_GROUP,
     ANYWHERE,
     {"The message names two accesses. Which of them must come first for the result to be right?",
      "Follow the code from the one to the other, round the loop if there is one. Does every way "
      "between them pass a barrier?"}},
    {ID_RACE_WRONG_FENCE,
     ANYWHERE,
     {"The barrier is in the right place. Look at its argument.",
      "There is one flag for local memory and one for global memory. Where does the cell in the "
      "message live?"}},
    {ID_RACE_BETWEEN_GROUPS,
     ANYWHERE,
     {"Work out the index on that line for the two work-items in the message. Should they meet in "
      "one cell at all?",
      "No barrier reaches beyond a group. Groups share a cell only by atomic operations, or from "
      "one launch to the next."}},
    {ID_RACE_LOST_UPDATE,
     ANYWHERE,
     {"Let two work-items both read the cell, and then both write it. What does it hold?",
      "If they should not share the cell, mend the index. If they should, the update must be one "
      "atomic operation."}},
    {ID_RACE_SHARED_TEMPORARY,
     ANYWHERE,
     {"How many copies of this variable does a group have, and how many does it need?",
      "What is declared in a kernel with no address space belongs to one work-item."}},
    {ID_DIVERGENT_BARRIER,
     ANYWHERE,
     {"Which work-items do not get to this barrier? Look at each if, return and loop test above "
      "it.",
      "Let all of them run to the barrier, and put the condition round the loads and stores "
      "instead."}},
    {ID_KERNEL_HANG,
     ANYWHERE,
     {"Write down the loop's variable for its first few turns, for the work-item in the message.",
      "Look for a step that is 0, a variable that is never changed, and an unsigned one that is "
      "tested against 0."}},
    // In host code.
    {ID_READ_NOT_WAITED,
     ANYWHERE,
     {"A call that enqueues a command may return before the command has run.",
      "Make the call block, or wait for it afterwards and before the first use of the data. A wait "
      "before the call does not help."}},
    {ID_WRITE_NOT_WAITED,
     ANYWHERE,
     {"When does a write that does not block read your array?",
      "Make the call block, or wait for it before you change or free the array."}},
    {ID_MISSING_DEPENDENCY,
     ANYWHERE,
     {"The message names two commands. What tells the second that the first has finished?",
      "Ask the first for an event, and put that in the wait list of the second."}},
    {ID_LEAKED_OBJECT,
     ANYWHERE,
     {"The line shows where the object was made. Find the call that releases it.",
      "Follow each way out of the function, and each turn of a loop that makes a new one."}},
    {ID_DOUBLE_RELEASE,
     ANYWHERE,
     {"Who made this object: your function, or its caller?",
      "Count its releases on the path that this case takes. There must be just one."}},
    {ID_FAILED_CALL_IGNORED,
     ANYWHERE,
     {"Where does the code that this call gives go?",
      "Test it before you use anything that the call should have made."}},
    {ID_QUERY_WRONG_SIZE,
     ANYWHERE,
     {"The message says how many bytes the answer has. How large is your variable?",
      "Declare the variable with the type that the specification gives for this parameter, and "
      "pass its sizeof."}},
    {ID_HOST_OUT_OF_RANGE,
     ANYWHERE,
     {"Find where the array was allocated, and work out its size in bytes for this case.",
      "malloc and the transfers count bytes, and an index counts elements."}},
    {ID_BYTES_FOR_ELEMENTS,
     ANYWHERE,
     {"How many bytes does one element have?",
      "Multiply the number of elements by that, in every buffer and transfer."}},
    {ID_GRID_ROUNDED_DOWN,
     ANYWHERE,
     {"Which work-item handles the last element in this case?",
      "Count the groups so that a remainder gets one too, and then multiply by the local size."}},
    {ID_GRID_NOT_DIVISIBLE,
     ANYWHERE,
     {"Divide the global size in the message by the local size.",
      "Launch whole groups, if the kernel has a guard for the spare work-items. If not, the local "
      "size must divide the work."}},
    {ID_GROUPS_FOR_WORK_ITEMS,
     ANYWHERE,
     {"What does the global size count?", "Multiply the number of groups by the local size."}},
    {ID_GROUP_TOO_LARGE,
     ANYWHERE,
     {"Where does your local size come from? The grader tries devices with small limits.",
      "clGetKernelWorkGroupInfo gives the limit for one kernel. In two dimensions it limits the "
      "product of the sides."}},
    {ID_ARGUMENT_NOT_SET,
     ANYWHERE,
     {"Write the kernel's parameters in a column, numbered from 0.",
      "Find the clSetKernelArg call for each number. A parameter in local memory needs one too."}},
    // Building and running.
    {ID_HOST_COMPILE_ERROR,
     ANYWHERE,
     {"Read only the first error, and look at the line before it too.",
      "Run make in the lab's folder to see all that the compiler says."}},
    {ID_KERNEL_COMPILE_ERROR,
     ANYWHERE,
     {"Read only the first error, and look at the line before it too.",
      "OpenCL C is not quite C: a pointer needs its address space, and the C library is not "
      "there."}},
    {ID_CRASH,
     ANYWHERE,
     {"Look for a pointer that is NULL or not yet set, and for a handle passed where its address "
      "belongs.",
      "Add --save DIR to the replay command. It prints a command that runs this case under gdb."}},
    {ID_HANG,
     ANYWHERE,
     {"Follow each loop by hand for this case. Does it get closer to its end?",
      "If the program stood still, find the event that it waits for. Has its command been "
      "enqueued?"}},
};

static text_list built_in_hints(pool *p, const lab_check *check, const char *id)
{
    const bool in_program = !kind_forms[check->kind].on_kernels;
    text_list texts = {0};
    for (size_t n = 0; n < COUNT_OF(built_in) && texts.count == 0; n++) {
        if (!catalogue_word_names(built_in[n].id, id) ||
            (built_in[n].scope == IN_PROGRAM && !in_program))
            continue;
        for (size_t i = 0; i < COUNT_OF(built_in[n].texts) && built_in[n].texts[i]; i++)
            text_list_add(p, &texts, built_in[n].texts[i]);
    }
    return texts;
}

static bool judges_outputs(const lab_check *check)
{
    return check->kind == CHECK_KERNEL_OUTPUT || check->kind == CHECK_PROGRAM_OUTPUT;
}

static bool judges_safety(const lab_check *check)
{
    return check->kind == CHECK_KERNEL_SAFETY || check->kind == CHECK_PROGRAM_SAFETY;
}

// An output check's hints say how to get the values right, and a safety check's how to keep its
// rules. Neither helps with a file that does not compile, or with a launch that is refused.
static bool check_hints_fit(const lab_check *check, const catalogue_entry *entry)
{
    if (!entry)
        return true;
    if (judges_safety(check))
        return (entry->rule & (check->rules ? check->rules : kind_forms[check->kind].rules)) != 0;
    if (judges_outputs(check))
        return entry->role == ROLE_SYMPTOM;
    return entry->role != ROLE_CAUSE;
}

static text_list diagnosis_hints(pool *p, const lab *l, const lab_check *check, const char *id)
{
    const lab_diagnosis *own = lab_find_diagnosis(l, id);
    const catalogue_entry *entry = catalogue_find(id);
    if (own && own->hints.count > 0)
        return own->hints;
    // The built-in words for these speak of a lab's own files and kernels.
    if (lab_is_project(l) && catalogue_rule(id) == RULE_NONE)
        return (text_list){0};
    text_list texts = built_in_hints(p, check, id);
    // A symptom or a count says no more than its check does. Anything else at least has its advice.
    const bool names_a_cause = entry ? entry->role != ROLE_SYMPTOM : own != NULL;
    const bool check_says_as_much =
        check->hints.count > 0 && check_hints_fit(check, entry) &&
        (!names_a_cause || !(judges_outputs(check) || judges_safety(check)));
    const char *advice = own && own->advice ? own->advice : entry ? entry->advice : NULL;
    if (texts.count == 0 && !check_says_as_much && advice)
        text_list_add(p, &texts, advice);
    return texts;
}

hint_series hints_for(pool *p, const lab *l, const lab_check *check, const char *id)
{
    const text_list first = id ? diagnosis_hints(p, l, check, id) : (text_list){0};
    if (first.count == 0)
        return (hint_series){check->name, check->hints};
    hint_series series = {.topic = text_format(p, "%s/%s", check->name, id)};
    for (size_t i = 0; i < first.count; i++)
        text_list_add(p, &series.texts, first.items[i]);
    for (size_t i = 0; check_hints_fit(check, catalogue_find(id)) && i < check->hints.count; i++)
        text_list_add_once(p, &series.texts, check->hints.items[i]);
    return series;
}
