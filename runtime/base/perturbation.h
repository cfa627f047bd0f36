// BEANS_SCHEDULE_SEED, in an observed build.
#pragma once

#include <cstdint>
#include <optional>

namespace beans::observed {

// Disturbs the timing at every schedule point, and forces publication. No seed turns it off.
void perturb_schedule(std::optional<uint64_t> seed);
bool is_perturbed();
// A random choice, from the seed and the calling thread.
bool one_in(uint32_t chances);

}  // namespace beans::observed
