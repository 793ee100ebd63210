// Intake: from what an instructor downloaded to one clean submission for each attempt.
//
// layout.c finds which part of the download is whose. For each attempt, upload.c then reads the
// files that could be the answer, and answer.c chooses among them or asks for a review.
#ifndef CLASS_DOWNLOAD_INTAKE_H
#define CLASS_DOWNLOAD_INTAKE_H

#include "course/submission.h"

// It lasts for the call that it is passed to.
typedef struct {
    const char *id; // the id that the source uses; never empty
    const char *name;
    text_list aliases;     // other ids, such as an e-mail address
    const char *attempt;   // the source's own id for this attempt, such as its number; or NULL
    const char *order;     // strcmp sorts a student's attempts by it; NULL if the source has none
    const char *submitted; // ISO 8601, with an offset only if the source gives one; or NULL
    bool late;             // as the source marks it
    bool in_plain_folder;  // the source is a folder of students, and no download or archive
    const char *review;    // why a person must look, or NULL
    text_list notes;       // how the files were found, where that was not plain
    submission files;      // one for each wanted name, in order, then their own headers
} intake_student;

typedef struct {
    const char *source;        // a folder or an archive
    const char *lab;           // "04-grid-rounding", to find its folder in a whole course
    text_list wanted;          // the lab's editable files
    const submission *starter; // its untouched starter, which is nobody's answer; may be empty
    const char *output_folder; // left out if it lies in the source
    const char *course;        // its root, to know its given files and its other labs; or NULL

    void *context;
    // Once for each attempt, and a student's attempts come oldest first.
    bool (*take)(const intake_student *student, void *context, fault *f);
    void (*remark)(const char *text, void *context); // on what belongs to no student
} intake_request;

// Only a source that cannot be read at all, holds no student or is another lab's is a fault. `kind`
// is set to words such as "a Canvas download".
bool intake_read(const intake_request *request, const char **kind, fault *f);

// The same for a folder that is one student's upload. Its id is "upload", and an empty one is no
// fault.
bool intake_read_one(const intake_request *request, fault *f);

#endif
