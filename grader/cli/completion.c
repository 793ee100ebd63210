// What the shell may offer next; scripts/completion.bash asks.
#include <stdio.h>
#include <string.h>

#include "cli/describe.h"
#include "course/course.h"

static void print_all(text_list words)
{
    for (size_t i = 0; i < words.count; i++)
        puts(words.items[i]);
}

static void print_labs(pool *p)
{
    fault no_course = {0};
    const course *c = course_open(p, &no_course);
    if (c)
        print_all(c->labs);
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
    if (text_starts(wanted, "LAB"))
        print_labs(p);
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

void describe_completions(pool *p, command_table commands, char *const *words, size_t count)
{
    bool wants_command = count == 0 || (count == 1 && text_equal(words[0], "help"));
    for (size_t i = 0; i < commands.count; i++)
        if (wants_command)
            puts(commands.items[i]->name);
        else if (text_equal(commands.items[i]->name, words[0]))
            complete_arguments(p, commands.items[i], words + 1, count - 1);
    if (count == 0)
        puts("--help\n--version");
}
