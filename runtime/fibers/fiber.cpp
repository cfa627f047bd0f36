// Switches between fibers with Boost.Context, tells the sanitizers of each switch, and pools stacks.
//
// It uses Boost's bare contexts: boost::context::fiber switches inside its constructor and
// destructor, where the sanitizers cannot be told.
#include "runtime/fibers/fiber.h"

#include <cxxabi.h>

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#include "runtime/base/shared_stack.h"
#include "runtime/base/sync.h"
#include "runtime/fibers/stack_overflow.h"

namespace beans::detail {
namespace {

namespace context = boost::context::detail;

constexpr size_t kMaxPooledFibers = 256;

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
    leave_fiber(fiber, Fiber::Exit::Ended);
  }
}

Fiber* create_fiber() {
  auto* fiber = new Fiber;
  const Stack& stack = fiber->stack.emplace();
  fiber->inline_limit = stack.inline_limit();
  fiber->context = context::make_fcontext(stack.top(), stack.usable_bytes(), fiber_main);
#if BEANS_TSAN
  fiber->sanitizer_state = __tsan_create_fiber(0);
#endif
  return fiber;
}

Fiber* find_fiber() {
  if (Fiber* idle = std::exchange(this_thread().idle_fiber, nullptr)) return idle;
  void* pooled = fiber_pool().pop();
  if (pooled == nullptr) return create_fiber();
  note_received(pooled);

  return static_cast<Fiber*>(pooled);
}

// What the C++ runtime knows of the exceptions in flight. It keeps that for each thread, so it is
// swapped with the fiber: a task may wait inside a handler, or in a destructor during unwinding.
void swap_exceptions(Fiber& fiber) {
  std::swap(fiber.exceptions, *reinterpret_cast<Fiber::Exceptions*>(abi::__cxa_get_globals()));
}

void switch_into(Fiber& fiber) {
  void* target = fiber.context;
#if BEANS_TSAN
  fiber.resumer_sanitizer_state = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(fiber.sanitizer_state, 0);
#elif BEANS_ASAN
  void* own_frames = nullptr;
  __sanitizer_start_switch_fiber(&own_frames, fiber.stack->bottom(), fiber.stack->usable_bytes());
#endif
  void* left_at = context::jump_fcontext(target, &fiber).fctx;
#if BEANS_ASAN
  __sanitizer_finish_switch_fiber(own_frames, nullptr, nullptr);
#endif
  fiber.context = left_at;
}

}  // namespace

Fiber* make_fiber(Fiber::Home home, void (*body)(void*), void* argument) {
  Fiber* fiber = find_fiber();
  fiber->home = home;
  fiber->body = body;
  fiber->argument = argument;
  fiber->id = new_fiber_id();
  fiber->looks_left = 0;
  fiber->wake.store(Fiber::Wake::Running, std::memory_order_relaxed);  // no waker knows of it now
  return fiber;
}

void recycle_fiber(Fiber* fiber) {
  Thread& thread = this_thread();
  fiber->stack->trim();
  if (fiber->home == Fiber::Home::Pool && thread.idle_fiber == nullptr) {
    thread.idle_fiber = fiber;
    return;
  }
  note_sent(fiber);
  if (fiber_pool().push(fiber)) return;
#if BEANS_TSAN
  __tsan_destroy_fiber(fiber->sanitizer_state);
#endif
  delete fiber;
}

// The caller is not on a fiber that can move, so it comes back to the same thread.
[[gnu::noinline]] Fiber::Exit enter_fiber(Fiber& fiber) {
  provide_signal_stack();
  Thread& thread = this_thread();
  Fiber* outer = std::exchange(thread.fiber, &fiber);
  const uint64_t outer_id = std::exchange(thread.fiber_id, fiber.id);
  const uintptr_t outer_limit =
      std::exchange(thread.inline_limit, is_tracing() ? UINTPTR_MAX : fiber.inline_limit);
  const Site* outer_site = std::exchange(thread.site, nullptr);
  swap_exceptions(fiber);
  switch_into(fiber);
  swap_exceptions(fiber);
  thread.fiber = outer;
  thread.fiber_id = outer_id;
  thread.inline_limit = outer_limit;
  thread.site = outer_site;
  return fiber.exit;
}

[[gnu::noinline]] void leave_fiber(Fiber& fiber, Fiber::Exit reason) {
  const SiteScope keep_site(nullptr);
  fiber.exit = reason;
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

Fiber& this_fiber() {
  Thread& thread = this_thread();
  if (BEANS_UNLIKELY(thread.fiber == nullptr)) {
    if (thread.host_fiber == nullptr) thread.host_fiber = new Fiber{.home = Fiber::Home::Host};
    thread.fiber = thread.host_fiber;
  }
  return *thread.fiber;
}

}  // namespace beans::detail
