// From evidence to a result. Nothing here runs anything.
#ifndef JUDGE_CHECKS_H
#define JUDGE_CHECKS_H

#include "run/evidence.h"

// `replay` is the command that grades this submission again, up to its --seed.
result *checks_judge(pool *p, const evidence *e, const char *replay);

// Drops diagnoses that an earlier check has given, and marks those that another explains.
void checks_fold(pool *p, const evidence *e, result *r);

// Fails if the lab names a diagnosis that neither it nor the catalogue defines.
bool checks_know_diagnoses(const case_set *k, fault *f);

#endif
