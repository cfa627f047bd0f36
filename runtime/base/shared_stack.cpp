// Boost.Lockfree's stack, in a unit that is never instrumented: it reads nodes that another thread
// may be reusing, which is safe by its tags and which ThreadSanitizer would report.
#include "runtime/base/shared_stack.h"

#include <boost/lockfree/stack.hpp>

namespace beans::detail {

struct SharedStack::Items {
  explicit Items(size_t capacity) : stack(capacity) {}

  // Of fixed size, its nodes are linked by index, and a leak checker can still find them.
  boost::lockfree::stack<void*, boost::lockfree::fixed_sized<true>> stack;
};

SharedStack::SharedStack(size_t capacity) : items_(std::make_unique<Items>(capacity)) {}
SharedStack::~SharedStack() = default;

bool SharedStack::push(void* item) { return items_->stack.push(item); }

void* SharedStack::pop() {
  void* item = nullptr;
  return items_->stack.pop(item) ? item : nullptr;
}

}  // namespace beans::detail
