// Lays stored marks over a record.
#include "class/marks/marks.h"

const result *marks_apply(pool *p, const result *r, const char *place, fault *f)
{
    (void)p, (void)place, (void)f;
    return r;
}

typedef struct {
    graded_visitor *visit;
    void *context;
} marked_visit;

static bool visit_marked(const result *r, const char *place, void *context, fault *f)
{
    const marked_visit *v = context;
    LOCAL_POOL(p);
    const result *marked = marks_apply(p, r, place, f);
    return marked && v->visit(marked, place, v->context, f);
}

bool marks_visit(const char *folder, const char *lab_name, graded_visitor *visit, void *context,
                 fault *f)
{
    return graded_visit(folder, lab_name, visit_marked, &(marked_visit){visit, context}, f);
}
