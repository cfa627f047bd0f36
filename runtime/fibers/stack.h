// The memory that fibers run on: a large range of addresses above a guard, of which only what is touched
// becomes resident. Where reserved addresses count against a limit, it is not even mapped before that.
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
  char* deepest() const { return mapped_ > bottom() ? mapped_ : bottom(); }  // that may be read now
  char* top() const { return top_; }
  size_t usable_bytes() const { return top() - bottom(); }
  // A task that starts above this address still has most of the stack to itself.
  uintptr_t inline_limit() const;
  // Below this address, tail calls of closures unwind the stack.
  uintptr_t shallow_limit() const { return reinterpret_cast<uintptr_t>(top()) - (size_t{32} << 10U); }
  // Whether the address lies in it or in its guard.
  bool spans(const void* address) const { return address >= start_ && address < top_; }

  // Whether it is smaller than one that was made now would be.
  bool is_outgrown() const;
  // After a fault at `address`: says whether that is usable now. For a signal handler.
  bool grow_to(const void* address);
  // Gives back all pages but the top few. A cheap look tells whether they have been used.
  void trim();

 private:
  bool place();
  void reserve(size_t usable);

  char* start_ = nullptr;   // of the guard
  char* mapped_ = nullptr;  // the lowest address that is mapped
  char* top_ = nullptr;
  bool is_crowded_ = false;  // it was made while there were very many
};

}  // namespace beans::detail
