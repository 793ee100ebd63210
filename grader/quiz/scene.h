// A scene is what one group did in one recorded launch. Questions are made from scenes.
#ifndef QUIZ_SCENE_H
#define QUIZ_SCENE_H

#include <jansson.h>

#include "quiz/quiz.h"

// What a person can follow in a minute or two.
enum { MOST_ITEMS = 256, MOST_INPUTS = 72, MOST_LINES_RUN = 70, MOST_RUNS_IN_ANSWER = 8 };

enum { MOST_LISTED = 8 }; // in a key's line on an answer

typedef enum { SCENE_READ, SCENE_WRITE, SCENE_ATOMIC } scene_access_kind;
typedef enum { STATE_FINE, STATE_UNSET, STATE_RACED, STATE_OUT_OF_RANGE } scene_access_state;

typedef struct {
    const char *name;
    bool is_local, is_image;
    long argument; // or -1
    ocl_type type;
    long bytes;
    const json_t *shape;
} scene_array;

typedef struct {
    const scene_array *array;
    long offset, size;
    scene_access_kind kind;
    long item; // -1 for a copy by the whole group
    long line, step, move;
    const char *hex; // what is there afterwards
    scene_access_state state;
} scene_access;

typedef struct {
    pool *pool;
    const case_run *run;
    const json_t *recording;
    long group, items, warp;
    bool is_last_group;
    LIST_OF(scene_array) arrays;
    LIST_OF(scene_access) accesses;
    LIST_OF(long) barriers; // the line of each that it passed, if it has local memory
    long first_atomic;      // the move from which the order of work-items matters, or LONG_MAX
} scene;

typedef struct {
    bool has[MOST_ITEMS];
    long count;
} item_set;

// ---- Reading a recording (scene.c) ----

#define JSON_EACH(list, index, item) json_array_foreach((list), (index), (item))

long row_number(const json_t *row, size_t index);
long field_number(const json_t *object, const char *key);
const json_t *scene_list(const scene *s, const char *key);

// NULL unless the launch ended and all of it was recorded. The caller releases it.
json_t *scene_recording(const case_run *r);

// False if the group is too large to ask about.
bool scene_open(pool *p, const evidence *e, const case_run *r, const json_t *recording, long group,
                scene *s);

bool scene_runs_line(const scene *s, long line);

// How many lines the item's warp has run by the end of that move.
long scene_effort(const scene *s, long item, long move);

void item_set_add(item_set *set, long item);

// "0 to 3, 6", or NULL if there are none or it would be too long.
const char *item_set_text(pool *p, const item_set *set);

const char *scene_cell_name(const scene *s, const scene_array *array, long offset);

const char *access_verb(scene_access_kind kind);
bool accesses_are_alike(const scene_access *a, const scene_access *b); // in array, line and kind
bool accesses_overlap(const scene_access *a, const scene_access *b);

// "Work-item 3 at in[7]; 4 at in[8].", for the first few accesses like `a` that have its state.
const char *scene_cells_text(const scene *s, const scene_access *a);

// ---- What the sheet says of it (setting.c) ----

size_t scene_inputs_read(const scene *s);
const char *scene_launch_text(const scene *s);

// With the values that `s` reads, and those that `mutated` does unless it is NULL.
text_list scene_arguments(const scene *s, const scene *mutated);

// The source, without the functions that the kernel does not use.
const char *scene_listing(const scene *s, const char *source);

// ---- Questions (questions.c, what_if.c) ----

// All of one kind that a scene with no findings allows. It has none of the next two kinds.
question_list questions_on(const scene *s, question_kind kind);

// `mutated` is the same group once the barrier or the guard on `line` is gone.
question_list questions_on_race(const scene *s, const scene *mutated, unsigned line);
question_list questions_on_guard(const scene *mutated, unsigned line);

// A number below `limit`, from a sequence that `*state` continues.
size_t quiz_draw(uint64_t *state, size_t limit);

#endif
