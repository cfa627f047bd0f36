// What the runtime itself calls in an observed build, beyond the hooks in <beans/observe.h>.
#pragma once

#include <beans/program.h>

#include <optional>

#include "runtime/observe/reports.h"

namespace beans::observed {

// Set by `start`.
inline Observation settings;

// Writes the statistics. With `is_quiet` nothing runs any more, so what is left has leaked.
void finish(bool is_quiet);

// The counts so far. Exact while no other thread is counting.
detail::Statistics statistics();

void note_persisted(Word object);

// The checked heap. Without it, the first three do nothing.
void check_counted(Word object);   // its count is about to be read or changed
void take_ownership(Word object);  // it has been reclaimed
void report_leaks();
Word alloc_checked(size_t bytes);
void free_checked(Word object);

// Disturbs the timing at every schedule point, and forces publication. No seed turns it off.
void perturb_schedule(std::optional<uint64_t> seed);
bool is_perturbed();
// A random choice, from the seed and the calling thread.
bool one_in(uint32_t chances);

}  // namespace beans::observed
