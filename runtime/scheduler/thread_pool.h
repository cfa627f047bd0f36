// The worker threads. oneTBB owns them, puts them to sleep, and steals work between them.
#pragma once

#include <memory>

namespace beans::detail {

// It orders memory, but ThreadSanitizer cannot see that: items must carry the order themselves.
class ThreadPool {
 public:
  // At most `workers` threads call `run` at a time, once for each item.
  ThreadPool(unsigned workers, void (*run)(void* item));
  ~ThreadPool();

  // From inside `run` only. This worker takes its newest item first; thieves take its oldest.
  void push_own(void* item);
  // From any thread. Such items are taken in order.
  void push_shared(void* item);

  // Waits for the items that are left. The pool may be destroyed only after that.
  void drain();

  // How many processors this process may use.
  static unsigned available_processors();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace beans::detail
