// Questions about a record.
#include "result/result.h"

#include "base/event.h"

void result_list_add(pool *p, result_list *list, const result *r)
{
    list->items = pool_make_room(p, list->items, list->count, sizeof(void *));
    list->items[list->count++] = r;
}

unsigned result_score(const result *r)
{
    unsigned score = 0;
    for (size_t i = 0; i < r->checks.count; i++)
        score += r->checks.items[i].score;
    return score;
}

double result_check_points(const check_result *check)
{
    return (100.0 * check->score + check->hundredths) / 100;
}

double result_points(const result *r)
{
    double hundredths = 0;
    LIST_EACH(const check_result, check, r->checks)
        hundredths += 100.0 * check->score + check->hundredths;
    return hundredths / 100;
}

unsigned result_waiting_points(const result *r)
{
    unsigned points = 0;
    LIST_EACH(const check_result, check, r->checks)
        points += check->status == STATUS_WAITING ? check->max_score : 0;
    return points;
}

unsigned result_max_score(const result *r)
{
    unsigned score = 0;
    for (size_t i = 0; i < r->checks.count; i++)
        score += r->checks.items[i].max_score;
    return score;
}

bool result_has_status(const result *r, check_status status)
{
    for (size_t i = 0; i < r->checks.count; i++)
        if (r->checks.items[i].status == status)
            return true;
    return false;
}

const diagnosis *result_find_diagnosis(const result *r, const char *id)
{
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (text_equal(d->id, id))
                return d;
    return NULL;
}

bool result_check_has_cost(const check_result *check)
{
    return (check->status == STATUS_PASS || check->status == STATUS_FAIL) &&
           text_equal(check->count.measure, MEASURE_COST) && check->count.solution > 0;
}

const char *result_status_name(check_status status)
{
    static const char *const names[] = {"pass", "fail", "skip", "error", "waiting"};
    return names[status];
}

const char *result_standing(const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "error";
    if (r->handin.review)
        return "review";
    return r->incomplete || r->only_case ? "incomplete" : "graded";
}

const char *result_final_standing(const result *r)
{
    return result_is_grade(r) && !result_is_final(r) ? "unmarked" : result_standing(r);
}

text_list result_causes(pool *p, const result *r)
{
    text_list ids = {0};
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (!d->follows_from)
                text_list_add_once(p, &ids, d->id);
    return ids;
}

bool result_is_complete(const result *r)
{
    return !result_has_status(r, STATUS_ERROR) && !r->incomplete && !r->only_case;
}

bool result_is_grade(const result *r)
{
    return result_is_complete(r) && !r->handin.review;
}

bool result_is_final(const result *r)
{
    return result_is_grade(r) && !result_has_status(r, STATUS_WAITING);
}

bool result_lost_points(const result *r)
{
    return result_score(r) + result_waiting_points(r) < result_max_score(r);
}

bool result_has_full_marks(const result *r)
{
    return !r->incomplete && !result_lost_points(r);
}

const diagnosis *result_check_cause(const check_result *check)
{
    for (size_t i = 0; i < check->diagnoses.count; i++)
        if (!check->diagnoses.items[i].follows_from)
            return &check->diagnoses.items[i];
    return NULL;
}
