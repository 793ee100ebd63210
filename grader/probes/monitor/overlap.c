// Compares each launch and transfer with those that the host has not yet waited for.
#include "overlap.h"

enum { MAX_OPEN = 256 };

typedef enum { ROLE_READ, ROLE_WRITE, ROLE_LAUNCH, ROLE_OTHER } role;

typedef struct {
    role role;
    moment moment;
    bool is_counted[2]; // of a launch: beside a read, and beside a write
} open_command;

static open_command open_commands[MAX_OPEN]; // oldest first
static size_t open_count;

// A map brings data to the host, and an unmap takes it back.
static role role_of(cl_command_type type)
{
    switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
        return ROLE_LAUNCH;
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE:
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
        return ROLE_READ;
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE:
    case CL_COMMAND_UNMAP_MEM_OBJECT:
        return ROLE_WRITE;
    default:
        return ROLE_OTHER;
    }
}

static void count_pair(open_command *launch, const open_command *transfer)
{
    if (launch->role != ROLE_LAUNCH || transfer->role == ROLE_LAUNCH ||
        launch->is_counted[transfer->role])
        return;
    launch->is_counted[transfer->role] = true;
    report_count(
        transfer->role == ROLE_READ ? HOST_LAUNCHES_BESIDE_READS : HOST_LAUNCHES_BESIDE_WRITES, 1);
}

// Forgets what is known to be complete, and the oldest command if there is no room for another.
static void make_room(void)
{
    size_t kept = 0;
    for (size_t i = open_count == MAX_OPEN ? 1 : 0; i < open_count; i++)
        if (!order_is_known(open_commands[i].moment))
            open_commands[kept++] = open_commands[i];
    open_count = kept;
}

void overlap_note(const command *ran)
{
    open_command added = {.role = role_of(ran->asked.type), .moment = ran->moment};
    if (added.role == ROLE_OTHER)
        return;
    make_room();
    for (size_t i = 0; i < open_count; i++) {
        if (order_is_before(open_commands[i].moment, &ran->past))
            continue;
        count_pair(&added, &open_commands[i]);
        count_pair(&open_commands[i], &added);
    }
    open_commands[open_count++] = added;
}
