// Each calling thread keeps one strand, on a guest's seat, that makes call after call. So a call costs two
// switches of the stack, and writes nothing that another thread reads.
#include "runtime/scheduler/callers.h"

#include <pthread.h>

#include <utility>

#include "runtime/base/threads.h"
#include "runtime/fibers/fiber.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/seat.h"
#include "runtime/scheduler/sleeper.h"

namespace beans::detail {
namespace {

constexpr uint64_t kCallsBetweenTrims = 64;

struct Caller {
  Caller() : seat(take_guest_seat()), job{{}, {make_calls, this}}, strand(start_strand(job, seat)) {
    strand.home = Strand::Home::Caller;
    strand.sleeper = &sleeper;
    --seat.strands;  // it never ends, and nothing is to wait for that
  }

  [[noreturn]] static void make_calls(void* caller) {
    for (auto& self = *static_cast<Caller*>(caller); true; leave_fiber(*self.strand.fiber))
      self.call.body(self.call.argument);
  }

  Seat& seat;
  Job job;
  Strand& strand;
  Sleeper sleeper;
  Call call{};
  uint64_t calls = 0;
  Caller* next_unused = nullptr;
};

// A thread that ends leaves its caller to the next.
std::mutex callers_lock;
Caller* first_unused_caller = nullptr;
thread_local Caller* own_caller = nullptr;

void give_up_caller(void* /*caller*/) {
  const std::lock_guard guard(callers_lock);
  own_caller->next_unused = std::exchange(first_unused_caller, own_caller);
  own_caller = nullptr;
}

[[gnu::cold]] Caller& take_caller() {
  static const pthread_key_t key = create_thread_key(give_up_caller);
  const std::lock_guard guard(callers_lock);
  own_caller = first_unused_caller != nullptr
                   ? std::exchange(first_unused_caller, first_unused_caller->next_unused)
                   : new Caller;
  pthread_setspecific(key, own_caller);
  own_caller->seat.worker.store(&this_thread(), std::memory_order_release);  // pairs with raise_flag
  return *own_caller;
}

}  // namespace

void run_for_caller(Call call) {
  if (running_strand() != nullptr) return call.body(call.argument);
  Caller& caller = own_caller != nullptr ? *own_caller : take_caller();
  caller.call = call;
  run_strand(caller.strand, caller.seat);
  if (++caller.calls % kCallsBetweenTrims == 0) caller.strand.fiber->stack.trim();
}

}  // namespace beans::detail
