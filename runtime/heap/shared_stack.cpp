// Boost.Lockfree's stack, in a unit that is never instrumented: it reads nodes that another thread
// may be reusing, which is safe by its tags and which ThreadSanitizer would report.
#include "runtime/heap/shared_stack.h"

#include <beans/object.h>

#include <boost/lockfree/stack.hpp>

namespace beans::detail {

struct SharedStack::Items {
  boost::lockfree::stack<void*> stack{0};
};

SharedStack::SharedStack() : items_(std::make_unique<Items>()) {}
SharedStack::~SharedStack() = default;

void SharedStack::push(void* item) {
  if (!items_->stack.push(item)) out_of_memory();
}

void* SharedStack::pop() {
  void* item = nullptr;
  return items_->stack.pop(item) ? item : nullptr;
}

}  // namespace beans::detail
