// What the runtime itself calls in an observed build, beyond the hooks in <beans/abi/observe.h>.
#pragma once

#include <optional>

#include "runtime/heap/observer_hooks.h"
#include "runtime/heap/reports.h"

namespace beans::observed {

// Writes the statistics. With `is_quiet` nothing runs any more, so what is left has leaked.
void finish(bool is_quiet);

// The counts so far. Exact while no other thread is counting.
detail::Statistics statistics();

// The checked heap. Without it, the first does nothing.
void report_leaks();
Word alloc_checked(size_t bytes);
void free_checked(Word object);

// Disturbs the timing at every schedule point, and forces publication. No seed turns it off.
void perturb_schedule(std::optional<uint64_t> seed);
bool is_perturbed();
// A random choice, from the seed and the calling thread.
bool one_in(uint32_t chances);

}  // namespace beans::observed
