// Keeps tasks from piling up behind a lock.
//
// In Lean a task that waits for a lock keeps its thread, so N such tasks stop the pool from starting more.
// Here it frees its worker, which would start the next task, and the next, each with its memory, only to wait
// too. So no job starts while N tasks wait for locks. But the holder may need one of those jobs, so whenever
// no waiter has got through for a while, twice as many may wait.
#pragma once

namespace beans::detail {

// For as long as the running strand is parked on a lock, or about to be.
class LockWaiter {
 public:
  LockWaiter();
  LockWaiter(const LockWaiter&) = delete;
  LockWaiter& operator=(const LockWaiter&) = delete;
  ~LockWaiter();

 private:
  bool is_counted_;
};

bool locks_hold_jobs_back();
// For a worker that has jobs in sight, and may not start them.
void wait_for_lock_waiters();

}  // namespace beans::detail
