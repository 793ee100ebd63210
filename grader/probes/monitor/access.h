// What commands did to device memory.
#ifndef MONITOR_ACCESS_H
#define MONITOR_ACCESS_H

#include "area.h"
#include "command.h"

typedef struct {
    region bytes;
    bool is_write;
    bool is_vague;        // it touches some of the bytes, and which is unknown
    const char *kernel;   // or NULL
    unsigned char *marks; // for a span with gaps, a bit for each byte up to its end; else NULL
} touch;

// Checks the touch against those of commands that may run at the same time, and keeps a copy.
void access_note(const command *by, memory *root, const touch *made);

// The same for transfers, copies and fills.
void access_read(const command *by, const area *part);
void access_write(const command *by, const area *part, bool is_from_host);

void access_forget(memory *root);

#endif
