// A bounded stack of pointers that any thread may push and pop without a lock.
#pragma once

#include <memory>

namespace beans::detail {

// It orders memory, but ThreadSanitizer cannot see that: callers annotate what they pass through.
class SharedStack {
 public:
  explicit SharedStack(size_t capacity);
  ~SharedStack();

  // Says whether there was room.
  [[nodiscard]] bool push(void* item);
  // Null if the stack is empty.
  void* pop();

 private:
  struct Items;
  std::unique_ptr<Items> items_;
};

}  // namespace beans::detail
