// A strand that looks often may be spinning, or may be computing with a shared value. There is no telling, so
// it gives way only to what deserves a turn anyway, and not so often that it loses its own share.
#include "runtime/tasks/spinning.h"

#include <algorithm>

#include "runtime/base/perturbation.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/tasks/sharing.h"

namespace beans::detail {
namespace {

// A prime, or a loop that takes a lock might always give way while it holds it.
constexpr uint8_t kLooksBetweenPauses = 251;
constexpr Time kFirstGap = std::chrono::microseconds(50);
constexpr Time kLongestGap = std::chrono::milliseconds(5);

bool give_way_to_anything() {
  if (give_way_to_due_work()) return true;
  publish_private_tasks();
  admit_waiting_job();
  return give_way_to_due_work();
}

void pause(Strand& strand) {
  const Time start = now();
  if (start < strand.next_pause) return;
  // A task that only reads a few hundred values should not cost a look at all seats.
  const bool is_first = strand.next_pause == Time();
  if (is_first ? give_way_to_due_work() : give_way_to_anything()) {
    const Time end = now();
    strand.pause_gap = {};
    strand.next_pause = end + std::min((end - start) / 4, kLongestGap);
  } else {
    strand.pause_gap = std::clamp(2 * strand.pause_gap, kFirstGap, kLongestGap);
    strand.next_pause = start + strand.pause_gap;
  }
}

}  // namespace

void note_look() {
  Strand* strand = running_strand();
  if (strand == nullptr) return;
  if constexpr (kObserved) {
    if (observed::is_perturbed() && observed::one_in(8)) give_way_to_anything();
  }
  if (++strand->looks != kLooksBetweenPauses) return;
  strand->looks = 0;
  pause(*strand);
}

}  // namespace beans::detail
