// The transitions of tasks, as task.h lists them.
#include "runtime/tasks/task.h"

#include <utility>

#include "runtime/base/sync.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/waiting.h"

namespace beans::detail {
namespace {

// So many continuations in a row may run on one fiber before the next must queue.
constexpr unsigned kMaxRunOfContinuations = 256;

bool has(const Task* task, uint8_t flag) { return (task->status.flags & flag) != 0; }

void set_state(Task* task, TaskState state) {
  __atomic_store(&task->status.state, &state, __ATOMIC_RELEASE);  // pairs with state_of
}

// A queued task is in no list, so its link holds its ticket.
Ticket*& ticket_of(Task* task) { return reinterpret_cast<Ticket*&>(task->link.previous); }

TaskContents move_contents(Task* task) {
  return {std::exchange(task->value, hole()), std::exchange(task->source, hole())};
}

// Holds a task's lock, and frees its cell afterwards if the last pin went meanwhile.
class Locked {
 public:
  explicit Locked(Task* task) : task_(task) {
    lock_byte(task->status.locked);
    check_live(task);  // a pin that was dropped too early shows here
  }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() {
    if (source_ != nullptr) unlock_byte(source_->status.locked);
    const bool is_dead = task_->status.pins == 0;
    unlock_byte(task_->status.locked);
    if (is_dead) free_cell<kTaskWords>(task_);
  }

  // Also locks the source of a waiting task, if it has one other than itself. Binds can wait for
  // each other in a circle, so the task's own lock is let go between tries: call this first.
  Task* lock_source() {
    for (unsigned turn = 0;; ++turn) {
      if (task_->status.state != TaskState::Waiting) return nullptr;
      if (is_small(task_->source) || task_->source == task_) return nullptr;
      auto* source = static_cast<Task*>(task_->source);
      if (try_lock_byte(source->status.locked)) return source_ = source;
      unlock_byte(task_->status.locked);
      spin(turn);
      lock_byte(task_->status.locked);
    }
  }

 private:
  Task* task_;
  Task* source_ = nullptr;
};

void attach(Task* dependent, Task* source) {
  dependent->link = {nullptr, source->dependents};
  if (source->dependents != nullptr) source->dependents->previous = &dependent->link;
  source->dependents = &dependent->link;
  dependent->status.flags |= kAttached;
}

void detach(Task* dependent, Task* source) {
  const Link link = dependent->link;
  (link.previous != nullptr ? link.previous->next : source->dependents) = link.next;
  if (link.next != nullptr) link.next->previous = link.previous;
}

void run_queued(void* task);
void run_dedicated(void* task);

// For a locked task whose source has finished. The caller's pin goes with it.
void schedule(Task* task) {
  if (task->status.priority == kDedicatedPriority) {
    set_state(task, TaskState::Running);
    return start_dedicated({run_dedicated, task});
  }
  set_state(task, TaskState::Queued);
  const Order order = has(task, kHasEffects) ? Order::InTurn : Order::Soon;
  submit({run_queued, task}, task->status.priority, order, ticket_of(task));
}

// Takes a locked, queued task from the scheduler. A worker that has its ticket will find it gone.
void dequeue(Task* task) {
  if (withdraw(ticket_of(task))) --task->status.pins;
}

// Whether the caller's handle is the only one. No fiber and no dependent then waits for the task.
bool is_last_handle(Task* task) {
  schedule_point();
  // Acquire: pairs with the other owners' decrements, which follow their reads of the result.
  const int32_t count = __atomic_load_n(&task->count, __ATOMIC_ACQUIRE);
  return count == 1 || count == -1;
}

// Runs tasks that are Running and pinned for it, and what their ends make ready, without recursion.
class Runner {
 public:
  // `continuations` is how many that are not synchronous it may run too, one after another.
  explicit Runner(unsigned continuations) : continuations_(continuations) {}

  // Computes a task's result. Gives null if it is a bind that has gone back to waiting.
  Word compute(Task* task) {
    const TracedTask traced(task);
    const SiteScope scope(task->site);
    Fiber& fiber = this_fiber();
    Task* outer = std::exchange(fiber.task, task);
    const TaskContents contents = move_contents(task);
    Word result = nullptr;
    switch (task->status.step) {
      case TaskStep::Spawn: result = task->action(contents.value); break;
      case TaskStep::Map: result = task->continuation(contents.value, task_get(contents.source)); break;
      case TaskStep::Bind:
        result = follow(task, task->continuation(contents.value, task_get(contents.source)));
        break;
      default: result = task_get(contents.source); break;
    }
    fiber.task = outer;
    if (result != nullptr) trace_handover(task);
    return result;
  }

  // Stores the result of an MT task, drops the runner's pin, and readies the dependents.
  void finish(Task* task, Word result) {
    {
      const SiteScope scope(task->site);
      const TracedPromotion traced(task->site);
      mark_mt(result);
    }
    Link* dependents = nullptr;
    bool is_awaited = false;
    bool is_canceled = false;
    {
      const Locked locked(task);
      if (!has(task, kAbandoned)) task->value = std::exchange(result, hole());
      dependents = task->dependents;
      is_awaited = has(task, kAwaited);
      // Relaxed: the flag orders nothing.
      is_canceled = __atomic_load_n(&task->status.canceled, __ATOMIC_RELAXED);
      --task->status.pins;
      set_state(task, TaskState::Finished);
    }
    has_passed_on_ = has_passed_on_ || is_awaited || dependents != nullptr;
    if (is_awaited) wake(task);
    ready(dependents, is_canceled);
    dec(result);
  }

  void run(Task* task) {
    Word result = compute(task);
    if (result != nullptr && !hand_on(task, result)) finish(task, result);
  }

  void run_ready() {
    while (synchronous_ != nullptr || next_ != nullptr) {
      if (synchronous_ == nullptr) {
        run(std::exchange(next_, nullptr));
        continue;
      }
      Task* task = task_of(std::exchange(synchronous_, synchronous_->next));
      if (next_ != nullptr && task->status.step != TaskStep::Forward) {
        // A program's own code may take long, or even wait for the task that was kept.
        const Locked locked(next_);
        schedule(std::exchange(next_, nullptr));
      }
      run(task);
    }
  }

  // Whether a task that it has finished made other work ready.
  bool has_passed_on() const { return has_passed_on_; }

 private:
  // Finishes a task whose only handle is that of a dependent which can run next on this fiber. No other
  // thread can then reach the result, so it stays unmarked: a chain of maps passes a value on for nothing.
  bool hand_on(Task* task, Word result) {
    if (continuations_ == 0 || synchronous_ != nullptr) return false;
    const Locked locked(task);
    if (task->dependents == nullptr || task->dependents->next != nullptr) return false;
    Task* heir = task_of(task->dependents);
    if (!try_lock_byte(heir->status.locked)) return false;
    // While the heir waits it holds a handle, and only the holder of its lock can take that away.
    const bool inherits = heir->status.state == TaskState::Waiting && may_keep(heir) && is_last_handle(task);
    if (inherits) {
      // Relaxed: the flag orders nothing.
      if (__atomic_load_n(&task->status.canceled, __ATOMIC_RELAXED))
        __atomic_store_n(&heir->status.canceled, true, __ATOMIC_RELAXED);
      set_state(heir, TaskState::Running);
      --continuations_;
      next_ = heir;
      has_passed_on_ = true;
      task->value = result;
      --task->status.pins;
      set_state(task, TaskState::Finished);
    }
    unlock_byte(heir->status.locked);
    return inherits;
  }

  // The second half of a bind.
  Word follow(Task* task, Word handle) {
    auto* inner = static_cast<Task*>(handle);
    // An ST bind is being run by `get`, which would wait anyway.
    if (peek_count(task) > 0 || is_finished(inner)) return task_get(inner);
    if (peek_count(inner) > 0 && may_run_inner(task, inner)) return task_get(inner);
    publish(inner);
    trace_handover(task);
    {
      const Locked locked(task);
      if (has(task, kAbandoned) && !has(task, kHasEffects)) {
        set_state(task, TaskState::Dropped);
        --task->status.pins;
      } else {
        task->status.step = TaskStep::Forward;
        task->status.priority = 0;
        task->status.flags = (task->status.flags | kSync) & ~kAttached;
        task->source = std::exchange(handle, hole());
        set_state(task, TaskState::Waiting);
      }
    }
    if (!is_small(handle)) {
      dec(handle);
    } else if (await_source(task)) {
      task->link.next = std::exchange(synchronous_, &task->link);
    }
    return nullptr;
  }

  // A synchronous bind must not hold up its resolver with work that could run elsewhere.
  static bool may_run_inner(Task* task, Task* inner) {
    {
      const Locked locked(task);
      if (has(task, kSync | kAbandoned)) return false;
    }
    return inner->status.state == TaskState::Private &&
           (is_small(inner->source) || is_finished(static_cast<Task*>(inner->source)));
  }

  // For a bind that has just gone back to waiting. Says whether it is Running again already.
  static bool await_source(Task* task) {
    Locked locked(task);
    Task* source = locked.lock_source();
    if (source == nullptr) {  // it has been dropped, or it waits for itself
      --task->status.pins;
      return false;
    }
    if (source->status.state != TaskState::Finished) {
      attach(task, source);
      return false;
    }
    set_state(task, TaskState::Running);
    return true;
  }

  // Dependents come last attached first, and the synchronous ones run in that order.
  void ready(Link* dependents, bool is_canceled) {
    Link* first = nullptr;
    Link** end = &first;
    while (dependents != nullptr) {
      Task* task = task_of(std::exchange(dependents, dependents->next));
      const Locked locked(task);
      if (task->status.state == TaskState::Dropped) {
        --task->status.pins;
        continue;
      }
      if (is_canceled) __atomic_store_n(&task->status.canceled, true, __ATOMIC_RELAXED);  // orders nothing
      if (has(task, kSync)) {
        set_state(task, TaskState::Running);
        *end = &task->link;
        end = &task->link.next;
      } else if (may_keep(task)) {
        set_state(task, TaskState::Running);
        --continuations_;
        next_ = task;
      } else {
        schedule(task);
      }
    }
    *end = synchronous_;
    synchronous_ = first;
  }

  bool may_keep(const Task* task) const {
    return continuations_ != 0 && next_ == nullptr && task->status.priority == 0;
  }

  unsigned continuations_;
  Link* synchronous_ = nullptr;
  Task* next_ = nullptr;
  bool has_passed_on_ = false;
};

void run_on_new_fiber(Task* task, Runner& runner) {
  runner.run(task);
  runner.run_ready();
  publish_private_tasks();  // only a cycle can still hold one
}

void run_queued(void* argument) {
  auto* task = static_cast<Task*>(argument);
  bool was_requested = false;
  {
    const Locked locked(task);
    // `get` or a drop may have come between the worker's taking of the ticket and this lock.
    if (task->status.state != TaskState::Queued) {
      --task->status.pins;
      return;
    }
    set_state(task, TaskState::Running);
    was_requested = !has(task, kHasEffects | kAttached);
  }
  Runner runner(kMaxRunOfContinuations);
  if (!was_requested) return run_on_new_fiber(task, runner);
  const auto start = std::chrono::steady_clock::now();
  run_on_new_fiber(task, runner);
  note_ran_on_worker(start, !runner.has_passed_on());
}

void run_dedicated(void* task) {
  Runner runner(0);
  run_on_new_fiber(static_cast<Task*>(task), runner);
}

// Makes a task that has not started Running, with a pin for its runner, if it can run here.
bool claim(Task* task) {
  if (peek_count(task) > 0) {
    if (task->status.state != TaskState::Private) return false;
    unlink(task->link);
    task->status.state = TaskState::Running;
    ++task->status.pins;
    return true;
  }
  if (state_of(task) != TaskState::Queued) return false;
  const Locked locked(task);
  if (task->status.state != TaskState::Queued) return false;
  set_state(task, TaskState::Running);
  ++task->status.pins;
  dequeue(task);
  note_taken_back();
  return true;
}

// The inline test goes by the worker's limit, which a trace raises so that every `get` comes here.
bool has_room_for_task() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > this_fiber().inline_limit;
}

void unpin(Task* task, uint16_t pins) {
  if (peek_count(task) > 0) return free_cell<kTaskWords>(task);
  const Locked locked(task);
  task->status.pins -= pins;
}

// A park publishes every private task, so a fiber first waits a little on its worker: for about as
// long as that would take.
bool finishes_soon(Task* task) {
  constexpr size_t kSpinsPerTask = 8;
  constexpr size_t kLeastSpins = 100;
  const Link& list = this_thread().private_tasks;
  if (schedule_is_hooked() || (list.next == &list && work_is_waiting())) return false;
  const Link* paid_for = &list;
  for (size_t turn = 1; state_of(task) == TaskState::Running; ++turn) {
    relax_processor();
    if (turn < kLeastSpins || turn % kSpinsPerTask != 0) continue;
    paid_for = paid_for->next;
    if (paid_for == &list || work_is_wanted()) break;
  }
  return is_finished(task);
}

}  // namespace

Word get_slow(Word handle) noexcept {
  check_live(handle);
  auto* task = static_cast<Task*>(handle);
  if (!is_finished(task) && has_room_for_task() && claim(task)) {
    Runner runner(0);
    Word result = runner.compute(task);
    if (result != nullptr && is_last_handle(task)) {
      trace_join(task);
      unpin(task, 2);
      return result;
    }
    if (result != nullptr && peek_count(task) > 0) {
      task->value = result;
      task->status.state = TaskState::Finished;
      --task->status.pins;
    } else if (result != nullptr) {
      runner.finish(task, result);
    }
    runner.run_ready();
  }
  if (!is_finished(task)) {
    if (peek_count(task) > 0) publish(task);
    if (!finishes_soon(task)) wait_until(task, [&] { return finished_or_awaited(task); });
  }
  trace_join(task);
  Word result = task->value;
  if (is_last_handle(task)) {
    unpin(task, 1);
  } else {
    inc(result);
    dec_object(task);
  }
  return result;
}

bool finished_or_awaited(Task* task) {
  const Locked locked(task);
  task->status.flags |= kAwaited;
  return task->status.state == TaskState::Finished;
}

bool claim_promise(Task* task) {
  const Locked locked(task);
  if (has(task, kResolved)) return false;
  task->status.flags |= kResolved;
  ++task->status.pins;
  return true;
}

void finish_promise(Task* task, Word result) {
  trace_handover(task);
  Runner runner(0);
  runner.finish(task, result);
  runner.run_ready();
}

void abandon_promise(Task* task) {
  if (claim_promise(task)) finish_promise(task, std::exchange(task->value, hole()));
}

TaskContents release_task(Task* task) {
  if (peek_count(task) > 0) {
    if (task->status.state == TaskState::Private) unlink(task->link);
    const TaskContents contents = move_contents(task);
    free_cell<kTaskWords>(task);
    return contents;
  }
  Locked locked(task);
  Task* source = has(task, kHasEffects) ? nullptr : locked.lock_source();
  --task->status.pins;
  const TaskState state = task->status.state;
  if (state == TaskState::Finished) return move_contents(task);
  if (state == TaskState::Running || has(task, kHasEffects)) {
    task->status.flags |= kAbandoned;
    return {};
  }
  if (state == TaskState::Queued) {
    dequeue(task);
  } else if (has(task, kAttached) && source->status.state != TaskState::Finished) {
    detach(task, source);
    --task->status.pins;
  }
  set_state(task, TaskState::Dropped);
  return move_contents(task);
}

TaskContents share_task(Task* task, bool& launch) {
  task->dependents = nullptr;
  if (task->status.state == TaskState::Private) {
    unlink(task->link);
    task->status.state = TaskState::Waiting;
    ++task->status.pins;
    ++this_thread().published_tasks;
    count_event(Event::TaskPublished);
    launch = true;
  }
  return {task->value, task->source};
}

void launch_task(Task* task) {
  Locked locked(task);
  Task* source = locked.lock_source();
  if (task->status.state == TaskState::Dropped) {  // by a task that was launched just before
    --task->status.pins;
  } else if (source != nullptr && source->status.state != TaskState::Finished) {
    attach(task, source);
  } else {
    schedule(task);
  }
}

}  // namespace beans::detail
