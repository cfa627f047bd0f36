// Switches between fibers with Boost.Context, tells the sanitizers of each switch, and pools stacks.
//
// It uses Boost's bare contexts: boost::context::fiber switches inside its constructor and
// destructor, where the sanitizers cannot be told.
#include "runtime/fibers/fiber.h"

#include <cxxabi.h>

#include <boost/context/detail/fcontext.hpp>
#include <utility>
#include <vector>

#include "runtime/base/shared_stack.h"
#include "runtime/base/sync.h"
#include "runtime/fibers/stack_overflow.h"

namespace beans::detail {
namespace {

namespace context = boost::context::detail;

constexpr size_t kMaxPooledFibers = 256;
constexpr size_t kMaxFibersPerThread = 16;

SharedStack& fiber_pool() {
  static auto* const pool = new SharedStack(kMaxPooledFibers);  // threads may outlive statics
  return *pool;
}

void arrive_in([[maybe_unused]] Fiber& fiber) {
#if BEANS_ASAN
  __sanitizer_finish_switch_fiber(fiber.sanitizer_state, &fiber.resumer_bottom, &fiber.resumer_bytes);
#endif
}

[[noreturn]] void fiber_main(context::transfer_t from) {
  Fiber& fiber = *static_cast<Fiber*>(from.data);
  arrive_in(fiber);
  fiber.context = from.fctx;
  while (true) {
    fiber.body(fiber.argument);
    fiber.body = nullptr;
    leave_fiber(fiber);
  }
}

Fiber* create_fiber() {
  auto* fiber = new Fiber;
  const Stack& stack = fiber->stack;
  fiber->context = context::make_fcontext(stack.top(), stack.usable_bytes(), fiber_main);
#if BEANS_TSAN
  fiber->sanitizer_state = __tsan_create_fiber(0);
#endif
  return fiber;
}

void destroy_fiber(Fiber* fiber) {
#if BEANS_TSAN
  __tsan_destroy_fiber(fiber->sanitizer_state);
#endif
  delete fiber;
}

void pass_on(Fiber* fiber) {
  note_sent(fiber);
  if (!fiber_pool().push(fiber)) destroy_fiber(fiber);
}

// The unused fibers of one thread, which spare it the pool that all share.
class IdleFibers {
 public:
  ~IdleFibers() {
    for (Fiber* fiber : fibers_) pass_on(fiber);
  }

  // Null if the pool has none either.
  Fiber* take() {
    if (fibers_.empty()) {
      void* pooled = fiber_pool().pop();
      if (pooled != nullptr) note_received(pooled);
      return static_cast<Fiber*>(pooled);
    }
    Fiber* fiber = fibers_.back();
    fibers_.pop_back();
    return fiber;
  }

  void give(Fiber* fiber) {
    fibers_.size() < kMaxFibersPerThread ? fibers_.push_back(fiber) : pass_on(fiber);
  }

 private:
  std::vector<Fiber*> fibers_;
};

thread_local IdleFibers idle_fibers;

// What the C++ runtime knows of the exceptions in flight. It keeps that for each thread, so it is
// swapped with the fiber: a task may wait inside a handler, or in a destructor during unwinding.
void swap_exceptions(Fiber& fiber) {
  static_assert(sizeof(Fiber::Exceptions) == 2 * sizeof(void*) &&
                    offsetof(Fiber::Exceptions, uncaught) == sizeof(void*),
                "as section 2.2.2 of the ABI's part on exceptions has it");
  std::swap(fiber.exceptions, *reinterpret_cast<Fiber::Exceptions*>(abi::__cxa_get_globals()));
}

void switch_into(Fiber& fiber) {
  void* target = fiber.context;
#if BEANS_TSAN
  fiber.resumer_sanitizer_state = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(fiber.sanitizer_state, 0);
#elif BEANS_ASAN
  void* own_frames = nullptr;
  __sanitizer_start_switch_fiber(&own_frames, fiber.stack.bottom(), fiber.stack.usable_bytes());
#endif
  void* left_at = context::jump_fcontext(target, &fiber).fctx;
#if BEANS_ASAN
  __sanitizer_finish_switch_fiber(own_frames, nullptr, nullptr);
#endif
  fiber.context = left_at;
}

}  // namespace

Fiber* make_fiber(void (*body)(void*), void* argument) {
  Fiber* fiber = nullptr;
  while ((fiber = idle_fibers.take()) != nullptr && fiber->stack.is_outgrown()) destroy_fiber(fiber);
  if (fiber == nullptr) fiber = create_fiber();
  fiber->body = body;
  fiber->argument = argument;
  return fiber;
}

void recycle_fiber(Fiber* fiber) {
  fiber->stack.trim();
  idle_fibers.give(fiber);
}

// The caller is not on a fiber, so it comes back to the same thread.
[[gnu::noinline]] bool enter_fiber(Fiber& fiber) {
  watch_stack(&fiber.stack);
  swap_exceptions(fiber);
  switch_into(fiber);
  swap_exceptions(fiber);
  watch_stack(nullptr);
  return fiber.body == nullptr;
}

[[gnu::noinline]] void leave_fiber(Fiber& fiber) {
  void* resumer = fiber.context;
#if BEANS_TSAN
  __tsan_switch_to_fiber(fiber.resumer_sanitizer_state, 0);
#elif BEANS_ASAN
  __sanitizer_start_switch_fiber(&fiber.sanitizer_state, fiber.resumer_bottom, fiber.resumer_bytes);
#endif
  resumer = context::jump_fcontext(resumer, nullptr).fctx;
  arrive_in(fiber);
  fiber.context = resumer;
}

}  // namespace beans::detail
