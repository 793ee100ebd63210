// From a journal to a result: each diagnosis once, and causes before what follows from them.
#ifndef INSPECT_JUDGE_H
#define INSPECT_JUDGE_H

#include "inspect/journal.h"
#include "result/result.h"

result *judge_journal(pool *p, const journal *j, text_list argv);

#endif
