// The worker threads. oneTBB owns them, puts them to sleep, and steals work between them.
#pragma once

#include <memory>

namespace beans::detail {

// It orders memory, but ThreadSanitizer cannot see that: items must carry the order themselves.
class ThreadPool {
 public:
  // At most `workers` threads call `run` at a time, once for each item. oneTBB wakes all its workers for any
  // item, which only wastes time once they outnumber the processors. So those beyond the first `prompt` are a
  // reserve, which sleeps until it is given an item of its own.
  ThreadPool(unsigned workers, unsigned prompt, void (*run)(void* item));
  ~ThreadPool();

  // From inside `run` only, with a number below `workers` that no other thread is using. This worker takes
  // its newest item first, and thieves take its oldest. But a sleeping thief may miss it.
  void push_own(unsigned number, void* item);
  // From any thread. A prompt worker that is free is sure to take it, or, if the caller is of the reserve,
  // one of that.
  void push_shared(void* item);
  // From any thread, if there is a reserve.
  void push_to_reserve(void* item);

  // Waits for the items that are left. The pool may be destroyed only after that.
  void drain();

  // How many processors this process may use.
  static unsigned available_processors();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace beans::detail
