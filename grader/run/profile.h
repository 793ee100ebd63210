// Where the time goes. If CLKIT_PROFILE names a file, each sandboxed command adds a line to it:
//
//     STAGE START_SECONDS WALL_SECONDS CPU_SECONDS
#ifndef RUN_PROFILE_H
#define RUN_PROFILE_H

// `stage` is one word, or NULL. `start` is from sandbox_now().
void profile_note(const char *stage, double start, double cpu_seconds);

#endif
