// Tasks and promises. Spawning a pure task and getting it back on the same fiber is inline, with
// no atomic operation and no marking. runtime/tasks/task.h has the states and their protocol.
//
// A closure comes with the code that runs it, which consumes it and its argument. Priorities are
// borrowed Nats. Other parameters are owned unless a comment says otherwise. A site names the task
// in traces and statistics.
#pragma once

#include <beans/abi/count.h>

namespace beans {

using Action = Word (*)(Word closure);
using Continuation = Word (*)(Word closure, Word argument);

enum class TaskState : uint8_t { Private, Waiting, Queued, Running, Finished, Dropped };

enum class TaskStep : uint8_t {
  Spawn,    // the result is closure()
  Map,      // the result is closure(source's result)
  Bind,     // the result is that of the task closure(source's result)
  Forward,  // the result is source's: a bind's second half
  Promise,  // the result comes from outside
};

struct Task : Opaque {
  // One word, so that a spawn sets it with one store.
  struct Status {
    TaskState state = TaskState::Private;
    TaskStep step = TaskStep::Spawn;
    uint8_t priority = 0;
    uint8_t flags = 0;
    bool locked = false;
    bool canceled = false;
    uint16_t pins = 1;  // the scheduler's references, and one for all handles together
  } status;
  Link link;  // in the list of private tasks, or among the dependents of its source
  union {
    Action action;
    Continuation continuation;
  };
  Word value;  // the closure until it starts, the result once it has finished
  Word source;
  Link* dependents;  // once MT
  const Site* site;
  uint64_t span;  // while tracing: the longest chain of work that leads to it, in nanoseconds
};

namespace detail {
inline constexpr size_t kTaskWords = sizeof(Task) / 8;
extern const OpaqueKind kTaskKind;

[[gnu::cold]] void share_at_spawn() noexcept;
[[gnu::cold]] void share_at_poll() noexcept asm("beans_share_at_poll");
Word spawn_with_priority(Word closure, Action action, Word priority, const Site* site) noexcept;
Word get_slow(Word task) noexcept;

// Puts a new task or fork on the running fiber's list, and offers work to any thread that wants some.
BEANS_INLINE void keep_private(Link& link) {
  Worker* worker = this_worker();
  link_before(worker->private_tasks, link);
  // Relaxed: a hint; the slow path reads the truth.
  if (BEANS_UNLIKELY(__atomic_load_n(&worker->share_at_spawn, __ATOMIC_RELAXED))) share_at_spawn();
}

// A private task that is in no list yet.
BEANS_INLINE Task* new_spawn(Word closure, Action action, const Site* site) {
  auto* task = static_cast<Task*>(alloc_cell<kTaskWords>(kTaskTag, 0));
  if (all_is_shared()) task->count = 1;  // marking is what publishes it
  task->kind = &kTaskKind;
  task->status = {};
  task->action = action;
  task->value = closure;
  task->source = hole();
  task->site = site;
  return task;
}

// Whether a task run on this stack would still have room for a deep recursion of its own.
BEANS_INLINE bool stack_has_room() { return stack_position() > this_worker()->inline_limit; }
}  // namespace detail

// Publishes private tasks if another thread has asked for work. Call it only where all counts are
// right and all fields of shared cells are set: it may mark what those tasks reach. The fiber
// may also give way to one whose turn has come, and go on on another thread.
BEANS_INLINE void poll() {
  // Relaxed: a hint; the slow path reads the truth.
  if (BEANS_LIKELY(!__atomic_load_n(&this_worker()->share_at_poll, __ATOMIC_RELAXED))) return;
// The entry in runtime/tasks/poll_entry.cpp saves the SSE registers, but not AVX's. So only generated code
// uses it: any function of a host may turn AVX on for itself, which no macro would show.
#if defined(__x86_64__) && !defined(__AVX__) && defined(BEANS_GENERATED)
  asm volatile("leaq -128(%%rsp), %%rsp; call beans_poll_keeping_registers; leaq 128(%%rsp), %%rsp" ::
                   : "memory", "cc", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
#else
  detail::share_at_poll();
#endif
}

BEANS_INLINE Word task_spawn(Word closure, Action action, Word priority, const Site* site = nullptr) {
  // Without promotion nothing would find a private task inside a value that goes to another thread.
  if (priority != to_small(0) || all_is_shared())
    return detail::spawn_with_priority(closure, action, priority, site);
  Task* task = detail::new_spawn(closure, action, site);
  count_event(Event::TaskSpawned);
  detail::keep_private(task->link);
  return task;
}

// Waits for the result, and moves it out of a task that nobody else holds.
BEANS_INLINE Word task_get(Word handle) {
  check_counted(handle);
  auto* task = static_cast<Task*>(handle);
  if (BEANS_LIKELY(detail::peek_count(task) == 1 && task->status.state == TaskState::Private &&
                   task->status.step == TaskStep::Spawn && detail::stack_has_room())) {
    const Action action = task->action;
    Word closure = task->value;
    detail::unlink(task->link);
    free_cell<detail::kTaskWords>(task);
    return action(closure);
  }
  return detail::get_slow(handle);
}

Word task_pure(Word value) noexcept;
Word task_map(Word closure, Continuation code, Word source, Word priority, bool sync,
              const Site* site = nullptr) noexcept;
Word task_bind(Word closure, Continuation code, Word source, Word priority, bool sync,
               const Site* site = nullptr) noexcept;

// Tasks with effects are published at once, and run even if they are dropped.
Word io_spawn(Word closure, Action action, Word priority, const Site* site = nullptr) noexcept;
Word io_map_task(Word closure, Continuation code, Word source, Word priority, bool sync,
                 const Site* site = nullptr) noexcept;
Word io_bind_task(Word closure, Continuation code, Word source, Word priority, bool sync,
                  const Site* site = nullptr) noexcept;
BEANS_INLINE Word io_wait(Word task) { return task_get(task); }
// Waits until a task of the borrowed array has finished, and gives the least such index as a Nat.
Word io_wait_any(Word tasks) noexcept;
inline constexpr uint8_t kWaitingTask = 0, kRunningTask = 1, kFinishedTask = 2;
// Borrows the task, and gives one of those.
uint8_t io_task_state(Word task) noexcept;
// Borrows the task.
void io_cancel(Word task) noexcept;
bool io_check_canceled() noexcept;
void io_sleep(uint32_t milliseconds) noexcept;
// A number for the running task, which keeps it when it moves between threads.
uint64_t io_fiber_id() noexcept;
// The inline `get` keeps no record of the task that it runs. A program whose pure tasks can ask for their
// number or their cancel flag calls this before it starts, and every `get` then keeps one.
void keep_tasks_apart() noexcept;

// A promise whose task ends with `fallback` if the promise dies unresolved.
Word promise_new(Word fallback) noexcept;
// Both borrow the promise. The first resolution wins.
void promise_resolve(Word promise, Word value) noexcept;
Word promise_task(Word promise) noexcept;
// promise_finish resolves and consumes it, so that a waiter does not find the value still held by it.
void promise_finish(Word promise, Word value) noexcept;

BEANS_INLINE Word share_value(Word value) {
  mark_mt(value);
  return value;
}

BEANS_INLINE Word persist_value(Word value) {
  mark_persistent(value);
  return value;
}

// Runs `call(context)`, which may block in the operating system, without holding up other tasks.
// It may run on another thread, so it must hand back errno itself, and must not count or allocate.
void run_blocking(void (*call)(void* context), void* context) noexcept;

template <class Call>
void run_blocking(Call call) {
  run_blocking([](void* context) { (*static_cast<Call*>(context))(); }, &call);
}

}  // namespace beans
