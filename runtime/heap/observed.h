// The heap's side of an observed build, beyond the hooks in <beans/abi/observe.h>.
#pragma once

#include <beans/program.h>

#include "runtime/heap/reports.h"

namespace beans::observed {

// Set by `start`.
inline Observation settings;

// Writes the statistics. With `is_quiet` nothing runs any more, so what is left has leaked.
void finish(bool is_quiet);

// For when nothing runs any more: what a persistent reference, thunk or task holds then has not leaked.
void persist_what_roots_hold();

// The counts so far. Exact while no other thread is counting.
detail::Statistics statistics();

void note_persisted(Word object);

// Ends the program with a list of the objects that are left. It does nothing without the checked heap.
void report_leaks();
// Only with the checked heap.
Word alloc_checked(size_t bytes);
void free_checked(Word object);

}  // namespace beans::observed
