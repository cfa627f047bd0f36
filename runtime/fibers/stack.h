// The memory that fibers run on: a large reservation above a guard, of which only what is touched
// becomes resident.
#pragma once

#include <cstddef>
#include <cstdint>

namespace beans::detail {

class Stack {
 public:
  Stack();
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  char* bottom() const;  // the lowest address that may be used
  char* top() const { return mapping_ + bytes_; }
  size_t usable_bytes() const { return top() - bottom(); }
  // A task that starts above this address still has most of the stack to itself.
  uintptr_t inline_limit() const;
  bool guards(const void* address) const { return address >= mapping_ && address < bottom(); }

  // Gives back all pages but the top few. A cheap look tells whether they have been used.
  void trim();

 private:
  char* mapping_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace beans::detail
