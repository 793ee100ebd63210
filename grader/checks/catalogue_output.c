// What the pattern of wrong values in an output says.
#include "checks/catalogue.h"

const catalogue_entry output_diagnoses[] = {
    {"only-first-group-written", RULE_NONE, ROLE_CAUSE, "",
     "Of many groups' cells, only those of the first group are written.",
     "Every group writes the same few cells, and the rest keep whatever was in the buffer. A test "
     "with one group does not show it.",
     "Which id is unique over the whole grid, and which starts again at 0 in every group?"},
    {"bytes-for-elements", RULE_NONE, ROLE_CAUSE, "",
     "A size counts elements where OpenCL counts bytes.",
     "Buffers have no type. With 4-byte elements, only a quarter of the data is stored or copied.",
     "Check the unit of every size that you give to a buffer, a write, a read or a map."},
    {"axes-swapped", RULE_NONE, ROLE_CAUSE, "", "Rows and columns have changed places.",
     "A square test hides it. On any other shape, cells are misplaced or left out.",
     "Dimension 0 runs along a row. Check which id and which size you use for each direction, in "
     "the kernel and in the launch."},
    {"answer-from-host", RULE_NONE, ROLE_CAUSE, "",
     "The answer is still right when launches do nothing.",
     "So it does not come from the device, and the device's work is what the lab is about.",
     "Let the kernel compute the result, and let the host only move data."},
    {"output-never-written", RULE_NONE, ROLE_SYMPTOM, "", "No element of an output is written.",
     "New memory holds whatever was there before, so an output that nothing wrote can look like "
     "data.",
     "If you have not begun this part, start at its TODO. Otherwise follow the result from where "
     "it is computed to where it should end up."},
    {"output-not-read-back", RULE_NONE, ROLE_SYMPTOM, "",
     "A kernel runs, but its result never reaches the host's array.",
     "A GPU has memory of its own. Nothing comes back unless the host asks for it.",
     "Look for the call that brings the result back, and check its buffer and its destination."},
    {"tail-never-written", RULE_NONE, ROLE_SYMPTOM, "",
     "The last elements of an output are never written.",
     "Sizes that are multiples of the group size hide it, and real data rarely has those.",
     "Compare the number of elements with the grid's size, the kernel's guard and the size of "
     "the read."},
    {"cells-never-written", RULE_NONE, ROLE_SYMPTOM, "",
     "Some elements of an output are never written.",
     "They keep whatever was in the buffer, which on a GPU is an earlier kernel's data.",
     "Which work-item should write the first of them? Follow its index and its guards."},
    {"shifted-by-one", RULE_NONE, ROLE_SYMPTOM, "",
     "The values are right, but each lies one place from where it belongs.",
     "The element at one end is then lost, or falls outside the buffer.",
     "Follow work-item 0 by hand: which element does it read, and which does it write?"},
    {"group-edges-wrong", RULE_NONE, ROLE_SYMPTOM, "",
     "Only elements near the edges of groups are wrong.",
     "Those work-items need data that belongs to the next group, and groups share no local "
     "memory.",
     "Draw two groups side by side, and mark every input that the first and the last work-item "
     "of each need."},
    {"last-group-wrong", RULE_NONE, ROLE_SYMPTOM, "", "Only the last group's result is wrong.",
     "The last group is the one that is partly past the end of the data.",
     "Follow a work-item whose id is past the end. What does it add to its group's result?"},
    {"not-a-number", RULE_NONE, ROLE_SYMPTOM, "", "An output holds NaN or infinity.",
     "One such value spreads to every result that is computed from it.",
     "Look for a division by zero, or a value that is used before it is set."},
    {"imprecise-result", RULE_NONE, ROLE_SYMPTOM, "",
     "The values are close, but further off than rounding explains.",
     "The tolerance allows for fma and for any sound order of summing, so something else is lost.",
     "Look for a term that is left out or counted twice, and for a half or native_ function."},
    {"wrong-values", RULE_NONE, ROLE_SYMPTOM, "",
     "An output is wrong in no pattern that the grader knows.",
     "A wrong index or operation gives no error on any device, only other numbers.",
     "Work out the first wrong element by hand. Adding --save DIR to the replay command writes "
     "the case as .npy files."},
    {"missing-output", RULE_NONE, ROLE_SYMPTOM, "", "The program ends without saving an output.",
     "main.c saves the outputs when your function returns, so nothing can be compared.",
     "Return from your function, and do not call exit."},
    {0},
};
