// The runtime as an object, for C++ programs.
#pragma once

namespace beans {

// The worker threads. Tasks may be used, from any thread, while one exists. There can be one at a
// time, and any number in turn. Values need none, and may outlive it.
class Runtime {
 public:
  // With 0, the number of workers is BEANS_WORKERS, or else that of the processors.
  explicit Runtime(unsigned workers = 0);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  // Waits for the tasks that are running or queued. No other thread may be using tasks by then.
  ~Runtime();
};

}  // namespace beans
