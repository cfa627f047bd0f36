// How much free memory an allocator keeps from the system, and for how long.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace beans::detail {

// Free memory that nothing has used for a whole period goes back,
inline constexpr std::chrono::milliseconds kIdlePeriod{500};
// but for this much. So a small program sets no alarm, and starts no thread for one.
inline constexpr size_t kAlwaysKeptBytes = size_t{8} << 20U;

// Free memory beyond the allowance goes back at once. The allowance grows by what then had to be
// taken again, so a program that works in cycles pays for the page faults of one more cycle only.
class Allowance {
 public:
  size_t bytes() const { return kLeastBytes + earned_; }

  void note_returned(size_t bytes) { returned_ += bytes; }

  void note_taken(size_t bytes) {
    const size_t again = std::min(bytes, returned_);
    returned_ -= again;
    earned_ += again;
  }

  // So much was kept in vain.
  void note_idle(size_t bytes) {
    earned_ -= std::min(earned_, bytes);
    returned_ = 0;
  }

 private:
  static constexpr size_t kLeastBytes = size_t{64} << 20U;

  size_t earned_ = 0;
  size_t returned_ = 0;
};

}  // namespace beans::detail
