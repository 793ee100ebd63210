// Which of its own functions each kernel calls, as far as the text of kernel.cl shows. Only folding
// asks this, so no score depends on it.
#include <ctype.h>
#include <string.h>

#include "judge/verdict.h"

typedef struct {
    const char *name;
    text_list calls;
} function;

typedef LIST_OF(function) function_list;

static const char *after(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

// The end of the comment, literal, word or other character that starts at `text`.
static const char *token_end(const char *text)
{
    if (text_starts(text, "//"))
        return after(text, "\n");
    if (text_starts(text, "/*"))
        return after(text + 2, "*/");
    const char *end = text + 1;
    if (*text == '"' || *text == '\'') {
        while (*end && *end != *text && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return *end ? end + 1 : end;
    }
    for (end = text; isalnum((unsigned char)*end) || *end == '_';)
        end++;
    return end > text ? end : text + 1;
}

// A function's name is the last word before its body that opens an outermost parenthesis.
static function_list functions_in(pool *p, const char *source)
{
    function_list all = {0};
    function current = {0};
    size_t braces = 0;
    size_t parentheses = 0;
    for (const char *at = source, *end = NULL; *at; at = end) {
        end = token_end(at);
        const bool is_word = isalpha((unsigned char)*at) || *at == '_';
        if (is_word && end[strspn(end, " \t\r\n")] == '(' && !text_starts(at, "__attribute")) {
            const char *name = text_copy(p, at, (size_t)(end - at));
            if (braces > 0)
                text_list_add(p, &current.calls, name);
            else if (parentheses == 0)
                current = (function){.name = name};
        } else if (*at == '(') {
            parentheses++;
        } else if (*at == ')' && parentheses > 0) {
            parentheses--;
        } else if (*at == '{') {
            braces++;
        } else if (*at == '}' && braces > 0 && --braces == 0 && current.name) {
            LIST_APPEND(p, all, current);
            current = (function){0};
        } else if (*at == ';' && braces == 0) {
            current = (function){0};
        }
    }
    return all;
}

static const function *find_function(function_list all, const char *name)
{
    LIST_EACH(const function, candidate, all)
        if (text_equal(candidate->name, name))
            return candidate;
    return NULL;
}

// The kernel first, and then all that it reaches.
static text_list reached_from(pool *p, function_list all, const char *kernel)
{
    text_list reached = words_of(p, kernel, NULL);
    for (size_t n = 0; n < reached.count; n++) {
        const function *caller = find_function(all, reached.items[n]);
        for (size_t i = 0; caller && i < caller->calls.count; i++)
            if (find_function(all, caller->calls.items[i]))
                text_list_add_once(p, &reached, caller->calls.items[i]);
    }
    return reached;
}

bool calls_include(pool *p, const char *source, const char *user, const char *kernel)
{
    const function_list all = functions_in(p, source);
    const text_list used = reached_from(p, all, user);
    const text_list wanted = reached_from(p, all, kernel);
    for (size_t i = 1; i < wanted.count; i++)
        if (!text_list_has(used, wanted.items[i]))
            return false;
    return wanted.count > 1;
}
