// How a thread sleeps while its strand is parked.
#pragma once

#include <semaphore.h>

namespace beans::detail {

// Where the thread of a strand that cannot leave it sleeps. With a condition variable, a sleeper that woke
// on the releaser's processor would at once wait again, for the mutex.
class Sleeper {
 public:
  Sleeper() { sem_init(&releases_, 0, 0); }
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;
  ~Sleeper() { sem_destroy(&releases_); }

  void sleep() {
    while (sem_wait(&releases_) != 0) {  // a signal has interrupted it
    }
  }

  void release() { sem_post(&releases_); }

 private:
  sem_t releases_{};
};

}  // namespace beans::detail
