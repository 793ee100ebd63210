// What clkit says of itself: --help, the manual page in roff, and what the shell may offer next.
// All three come from the commands' own tables.
#include <string.h>

#include "cli/cli.h"

// ---- Help ----

// The heading of the group of commands that this one opens, or "".
static const char *heading_before(const cli_command *command)
{
    return command == &check_command   ? "\nDoing the labs:\n"
           : command == &run_command   ? "\nLooking inside a kernel or a program:\n"
           : command == &grade_command ? "\nGrading a class:\n"
           : command == &audit_command ? "\nKeeping a course:\n"
                                       : "";
}

void help_print_overview(FILE *out)
{
    fputs("Usage: clkit COMMAND [ARGUMENTS]\n       clkit --version\n", out);
    for (size_t i = 0; cli_commands[i]; i++)
        fprintf(out, "%s  %-9s %s\n", heading_before(cli_commands[i]), cli_commands[i]->name,
                cli_commands[i]->summary);
    fputs("\n'clkit COMMAND --help' lists a command's options. A LAB is a folder's name\n"
          "(04-grid-rounding), its number, or its name alone.\n\n"
          "Exit status: 0 success or full marks, 1 points lost or findings, 2 a wrong call\n"
          "or bad input, 3 the grader or the machine is at fault.\n",
          out);
}

void help_print_command(pool *p, const cli_command *command)
{
    printf("Usage: clkit %s%s %s\n\n%s.\n\n", command->name,
           command->options[0].name ? " [OPTIONS]" : "", command->operands, command->summary);
    for (const cli_option *option = command->options; option->name; option++)
        printf("  %-21s %s\n",
               text_format(p, "--%s %s", option->name, option->value ? option->value : ""),
               option->help);
}

// ---- The manual page ----

static const char opening[] =
    ".SH NAME\n"
    "clkit \\- an OpenCL course with an autograder that needs no GPU\n"
    ".SH SYNOPSIS\n"
    ".B clkit\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n"
    ".B clkit\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n"
    ".B clkit \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "clkit grades OpenCL labs by what the code does, on PoCL and in a simulator of its own.\n"
    "Wrong code loses points even when its output is right, and the student is told the cause.\n"
    ".PP\n"
    "A LAB is a folder's name (04\\-grid\\-rounding), its number, or its name alone.\n"
    ".PP\n"
    "The course is the one that CLKIT_COURSE names, or else the one that the current folder lies\n"
    "in, or else the installed one, which is never changed.\n"
    "To judge other people's work, clkit passes over a student's handout.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nSuccess, or full marks.\n"
    ".TP\n.B 1\nPoints lost, or findings.\n"
    ".TP\n.B 2\nA wrong call or bad input.\n"
    ".TP\n.B 3\nThe grader or the machine is at fault.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B CLKIT_COURSE\nThe folder that holds labs/.\n"
    ".TP\n.B CLKIT_DRIVER_FOLDER\nThe folder of an OpenCL driver outside /usr, for the sandbox to "
    "read.\n"
    ".TP\n.BR CLKIT_CLANG \", \" CLKIT_LLVM_SPIRV\nThe full paths of the clang and the "
    "llvm\\-spirv "
    "that compile kernels for the simulator, if not those that clkit finds.\n"
    ".TP\n.B NO_COLOR\nNo colour, even on a terminal.\n"
    ".TP\n.B TMPDIR\nWhere student code is built and run.\n"
    ".SH FILES\n"
    "PREFIX is the folder above the program's, such as /usr.\n"
    ".TP\n.I PREFIX/share/clkit\nThe installed course, which has no solutions.\n"
    ".TP\n.I PREFIX/share/clkit/docs\nThe whole manual.\n"
    ".TP\n.I PREFIX/lib/clkit\nWhat runs inside the sandbox.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "clkit handout students \\-\\-labs 04\n"
    "clkit check 04 \\-\\-from my\\-answer\n"
    "clkit grade submissions.zip \\-\\-lab 04 \\-\\-out graded\n"
    ".fi\n"
    ".SH SEE ALSO\n"
    ".BR clang (1)\n";

// The first mark keeps a leading dot or quote from being taken for a request.
static void print_line(pool *p, const char *text)
{
    printf("\\&%s\n", text_replace(p, text_replace(p, text, "\\", "\\e"), "-", "\\-"));
}

static void print_command(pool *p, const cli_command *command)
{
    puts(".SS");
    print_line(p, text_trim(p, text_format(p, "clkit %s%s %s", command->name,
                                           command->options[0].name ? " [OPTIONS]" : "",
                                           command->operands)));
    print_line(p, text_format(p, "%s.", command->summary));
    for (const cli_option *option = command->options; option->name; option++) {
        puts(".TP\n.B");
        print_line(p, text_trim(p, text_format(p, "--%s %s", option->name,
                                               option->value ? option->value : "")));
        print_line(p, option->help);
    }
}

void help_print_manual(pool *p)
{
    puts(".TH CLKIT 1 \"\" \"clkit " CLKIT_VERSION "\" \"User Commands\"");
    fputs(opening, stdout);
    for (size_t i = 0; cli_commands[i]; i++)
        print_command(p, cli_commands[i]);
    fputs(closing, stdout);
}

// ---- Completions, which scripts/completion.bash asks for ----

static void print_all(text_list words)
{
    for (size_t i = 0; i < words.count; i++)
        puts(words.items[i]);
}

// The choices of an option whose help lists them, as in "the size: large (the default) or small".
static text_list choices_in(pool *p, const char *help)
{
    const char *list = strstr(help, ": ") ? text_after(help, ": ") : help;
    text_list words = text_split(p, text_copy(p, list, strcspn(list, ";")), " ");
    text_list choices = {0};
    bool in_remark = false;
    bool expects_choice = true;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_remark = in_remark || word[0] == '(';
        bool is_or = text_equal(word, "or");
        in_remark = is_remark && !strchr(word, ')');
        if (!is_remark && !is_or) {
            if (!expects_choice)
                return (text_list){0};
            text_list_add(p, &choices, text_copy(p, word, strcspn(word, ",")));
        }
        expects_choice = !in_remark && (is_or || text_ends(word, ","));
    }
    return choices;
}

static const cli_option *option_with_value(const cli_command *command, const char *word)
{
    for (const cli_option *option = command->options; option->name; option++)
        if (option->value && text_starts(word, "--") && text_equal(word + 2, option->name))
            return option;
    return NULL;
}

// The operand's name in help, without brackets. A last one that ends in "..." repeats.
static const char *operand_name(pool *p, const cli_command *command, size_t index)
{
    text_list names = text_split(p, command->operands, "[] ");
    if (index < names.count)
        return names.items[index];
    bool repeats = names.count > 0 && text_ends(names.items[names.count - 1], "...");
    return repeats ? names.items[names.count - 1] : "";
}

static void complete_arguments(pool *p, const cli_command *command, char *const *words,
                               size_t count)
{
    size_t operands = 0;
    const cli_option *open = NULL; // the option whose value comes next
    for (size_t i = 0; i < count; i++) {
        if (text_equal(words[i], "--"))
            return;
        operands += !open && words[i][0] != '-';
        open = open ? NULL : option_with_value(command, words[i]);
    }
    const char *wanted = open ? open->value : operand_name(p, command, operands);
    const course *c = text_starts(wanted, "LAB") ? course_open(p, NULL) : NULL;
    if (text_starts(wanted, "LAB"))
        print_all(c ? c->labs : (text_list){0});
    else if (open)
        print_all(choices_in(p, open->help));
    else if (wanted[0] >= 'a' && wanted[0] <= 'z')
        print_all(text_split(p, wanted, "|"));
    if (open)
        return;
    for (const cli_option *option = command->options; option->name; option++)
        printf("--%s\n", option->name);
    puts("--help");
}

void help_print_completions(pool *p, char *const *words, size_t count)
{
    bool wants_command = count == 0 || (count == 1 && text_equal(words[0], "help"));
    for (size_t i = 0; cli_commands[i]; i++)
        if (wants_command)
            puts(cli_commands[i]->name);
        else if (text_equal(cli_commands[i]->name, words[0]))
            complete_arguments(p, cli_commands[i], words + 1, count - 1);
    if (count == 0)
        puts("--help\n--version");
}
