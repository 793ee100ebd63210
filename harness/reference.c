// The reference program's command line. A wrong call or a faulty recipe ends it with status 2.
#include "reference_case.h"

#include <stdio.h>
#include <string.h>

static const ref_recipe *find_recipe(const ref_recipe *recipes, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(recipes[i].name, name) == 0)
            return &recipes[i];
    return NULL;
}

static int print_usage(const ref_recipe *recipes, size_t count)
{
    fputs("usage: reference make RECIPE SEED FOLDER [NAME=NUMBER...]\n"
          "       reference compare FOLDER\n"
          "The recipes are:",
          stderr);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, " %s", recipes[i].name);
    fputc('\n', stderr);
    return 2;
}

static void check_parameter(const char *parameter)
{
    const char *equals = strchr(parameter, '=');
    uint64_t value;
    if (!equals || equals == parameter || !ref_parse_number(equals + 1, &value))
        ref_fail("the parameter \"%s\" is not NAME=NUMBER, with a whole number from 0 to 2^64 - 1",
                 parameter);
}

static void make_case(const ref_recipe *recipe, const char *seed, const char *folder,
                      char **parameters, size_t parameter_count)
{
    ref_case c = {.parameters = parameters, .parameter_count = parameter_count};
    if (!ref_parse_number(seed, &c.random_state))
        ref_fail("the seed \"%s\" is not a whole number from 0 to 2^64 - 1", seed);
    if (!*folder)
        ref_fail("the folder's name is empty");
    for (size_t i = 0; i < parameter_count; i++)
        check_parameter(parameters[i]);

    recipe->make(&c);
    ref_save_case(&c, folder);
    ref_free_case(&c);
}

int ref_main(int argc, char **argv, const ref_recipe *recipes, size_t recipe_count)
{
    if (argc == 3 && strcmp(argv[1], "compare") == 0)
        return ref_compare(argv[2]) ? 0 : 1;
    if (argc < 5 || strcmp(argv[1], "make") != 0)
        return print_usage(recipes, recipe_count);

    const ref_recipe *recipe = find_recipe(recipes, recipe_count, argv[2]);
    if (!recipe) {
        fprintf(stderr, "reference: there is no recipe \"%s\"\n", argv[2]);
        return print_usage(recipes, recipe_count);
    }
    make_case(recipe, argv[3], argv[4], argv + 5, (size_t)argc - 5);
    return 0;
}
