// A stand-in is a thread that runs due work for one turn, while every worker is in a step that cannot poll.
#include <mutex>

#include "runtime/base/threads.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/watch.h"

namespace beans::detail {
namespace {

void stand_in() {
  Seat& seat = take_guest_seat();
  {
    const std::lock_guard guard(watch_lock);
    seat.rank.store(Rank(), std::memory_order_relaxed);            // the lock orders it
    seat.worker.store(&this_thread(), std::memory_order_release);  // pairs with raise_flag
    stand_ins.push_back(&seat);
  }
  // Relaxed: the next tick asks again.
  while (seat.request.load(std::memory_order_relaxed) == Request::None) {
    Entry* entry = take_due(seat);
    if (entry == nullptr) break;
    run(*entry, seat);
  }
  {
    const std::lock_guard guard(watch_lock);
    std::erase(stand_ins, &seat);
  }
  free_guest_seat(seat);
  end_activity(Activity::Other);
}

}  // namespace

void start_stand_in() {
  begin_activity(Activity::Other);
  if (!try_run_on_helper(stand_in)) end_activity(Activity::Other);
}

}  // namespace beans::detail
