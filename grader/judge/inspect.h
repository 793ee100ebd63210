// From a journal to a result: each diagnosis once, and causes before what follows from them.
#ifndef JUDGE_INSPECT_H
#define JUDGE_INSPECT_H

#include "result/result.h"
#include "run/inspect_journal.h"

result *judge_journal(pool *p, const journal *j, text_list argv);

#endif
