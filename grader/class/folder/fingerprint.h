// Digests of all that a grade depends on. Work with an unchanged fingerprint needs no regrade, and
// two students with the same one need only one.
//
// A fingerprint has five parts, joined by dashes: the student's files; the lab; the grader, with
// the seed and the device that was asked for; the compilers and the device that was found; and the
// processor that PoCL runs on. Any machine can work out the first two.
#ifndef CLASS_FOLDER_FINGERPRINT_H
#define CLASS_FOLDER_FINGERPRINT_H

#include "course/course.h"
#include "course/submission.h"

// The paths of the files in the lab's folder that a grade depends on.
bool fingerprint_lab_sources(pool *p, const lab *l, text_list *paths, fault *f);

// The part for the lab, with its hidden cases.
const char *fingerprint_of_lab(pool *p, const lab *l, fault *f);

// All parts but the first. It looks for the device, which starts a few processes.
const char *fingerprint_of_setting(pool *p, const course *c, const lab *l, uint64_t seed,
                                   const char *device, fault *f);

// For a class that is shared out among machines, whose processors may differ.
const char *fingerprint_on_any_processor(pool *p, const char *setting);

const char *fingerprint_of_work(pool *p, const char *setting, const submission *files);

// Whether a record with the `stored` one needs no regrade. A machine that lacks the device or the
// simulator cannot do better than the one that had them, so there the last two parts do not count.
bool fingerprint_holds(const char *stored, const char *wanted);

// The same, where it is for another machine to judge the last two parts.
bool fingerprint_holds_elsewhere(const char *stored, const char *wanted);

// Records from before there were parts have one digest of everything.
bool fingerprint_has_parts(const char *stored);
bool fingerprint_is_of_files(const char *stored, const submission *files);
bool fingerprint_is_of_lab(const char *stored, const char *lab_part);

#endif
