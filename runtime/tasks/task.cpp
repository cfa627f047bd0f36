// The transitions of tasks, as task.h lists them.
#include "runtime/tasks/task.h"

#include <utility>

#include "runtime/base/director.h"
#include "runtime/base/sync.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/lending.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/waiting.h"

namespace beans::detail {
namespace {

bool has(const Task* task, uint8_t flag) { return (task->status.flags & flag) != 0; }

void set_state(Task* task, TaskState state) {
  __atomic_store(&task->status.state, &state, __ATOMIC_RELEASE);  // pairs with state_of
}

// A queued task is in no list, so its link holds its job.
Job*& job_of(Task* task) {
  static_assert(sizeof(task->link) >= sizeof(void*) && alignof(Link) == alignof(Job*));
  return reinterpret_cast<Job*&>(task->link);
}

struct Contents {
  Word value;
  Word source;
};

Contents move_contents(Task* task) {
  return {std::exchange(task->value, hole()), std::exchange(task->source, hole())};
}

// For a locked task. A pure one that nothing waits for or looks at need never run.
bool is_watched(const Task* task) { return has(task, kHasEffects | kAwaited) || task->dependents != nullptr; }

// For a locked task that may be about to become watched.
void prepare_to_watch(Task* task) {
  if (task->status.state == TaskState::Queued && !is_watched(task)) watch(job_of(task));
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
  prepare_to_watch(source);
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

Mobility mobility_of(const Task* task) {
  if (has(task, kHasEffects)) return Mobility::HasEffects;
  return has(task, kSync | kStaysHome) ? Mobility::Fixed : Mobility::Free;
}

// For a locked task whose source has finished. The caller's pin goes with it.
void schedule(Task* task, bool is_next) {
  if (task->status.priority == kDedicatedPriority || (is_directed() && director->grants_thread())) {
    set_state(task, TaskState::Running);
    return start_dedicated({run_dedicated, task});
  }
  set_state(task, TaskState::Queued);
  const Urgency urgency{.priority = task->status.priority,
                        .is_watched = is_watched(task),
                        .is_next = is_next && !has(task, kHasEffects),
                        .is_out_of_turn = has(task, kOutOfTurn),
                        .mobility = mobility_of(task)};
  submit({run_queued, task}, urgency, job_of(task));
}

// Takes a locked, queued task from the scheduler. A worker that has its job will find it gone.
void dequeue(Task* task) {
  if (withdraw(job_of(task))) --task->status.pins;
}

// Whether the caller's handle is the only one. No strand and no dependent then waits for the task.
bool is_last_handle(Task* task) {
  schedule_point();
  // Acquire: pairs with the other owners' decrements, which follow their reads of the result.
  const int32_t count = __atomic_load_n(&task->count, __ATOMIC_ACQUIRE);
  return count == 1 || count == -1;
}

// The strand's first spawn under its new rank must go the slow way, which notes it.
void begin_rank(Rank rank) {
  set_rank(rank);
  __atomic_store_n(&this_worker()->share_at_spawn, true, __ATOMIC_RELAXED);  // its own flag
}

// Runs tasks that are Running and pinned for it, and what their ends make ready, without recursion.
class Runner {
 public:
  // One that has a strand to itself may run continuations that are not synchronous too, one after another.
  explicit Runner(bool owns_strand) : owns_strand_(owns_strand) {}

  // Computes a task's result. Gives null if it is a bind that has gone back to waiting.
  Word compute(Task* task, bool is_sync) {
    const TracedTask traced(TraceKind::Task, task->site, task->span);
    const SiteScope scope(task->site);
    Strand& strand = this_strand();
    const RunningTask running{task, strand.running};
    strand.running = &running;
    program_step(Step::Start, task);
    // A synchronous continuation runs as its resolver, as it does on that one's thread in Lean.
    const uint64_t outer_number = is_sync ? 0 : std::exchange(strand.task_number, 0);
    const Contents contents = move_contents(task);
    Word result = nullptr;
    switch (task->status.step) {
      case TaskStep::Spawn: result = task->action(contents.value); break;
      case TaskStep::Map: result = task->continuation(contents.value, task_get(contents.source)); break;
      case TaskStep::Bind:
        result = follow(task, task->continuation(contents.value, task_get(contents.source)));
        break;
      default: result = task_get(contents.source); break;
    }
    program_step(Step::End, task);
    strand.running = running.outer;
    if (!is_sync) strand.task_number = outer_number;
    if (result != nullptr) trace_handover(task->span);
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

    if (is_awaited) wake(task);
    ready(dependents, is_canceled);
    dec(result);
  }

  void run(Task* task, bool is_sync) {
    Word result = compute(task, is_sync);
    if (result != nullptr && !hand_on(task, result)) finish(task, result);
  }

  void run_ready() {
    while (synchronous_ != nullptr || next_ != nullptr) {
      if (synchronous_ == nullptr) {
        begin_rank(Rank(0, now()));
        run(std::exchange(next_, nullptr), false);
        continue;
      }
      Task* task = task_of(std::exchange(synchronous_, synchronous_->next));
      if (next_ != nullptr && task->status.step != TaskStep::Forward) {
        // A program's own code may take long, or even wait for the task that was kept.
        const Locked locked(next_);
        schedule(std::exchange(next_, nullptr), true);
      }
      run(task, true);
    }
  }

  // Leaves what is ready to a worker.
  void pass_on_ready() {
    if (synchronous_ == nullptr) return;
    submit_errand({[](void* ready) {
                     Runner runner(false);
                     runner.synchronous_ = static_cast<Link*>(ready);
                     runner.run_ready();
                     publish_private_tasks();
                   },
                   std::exchange(synchronous_, nullptr)});
  }

 private:
  // Finishes a task whose only handle is that of a dependent which can run next on this strand. No other
  // thread can then reach the result, so it stays unmarked: a chain of maps passes a value on for nothing.
  bool hand_on(Task* task, Word result) {
    if (!owns_strand_ || synchronous_ != nullptr) return false;
    const Locked locked(task);
    if (task->dependents == nullptr || task->dependents->next != nullptr) return false;
    Task* successor = task_of(task->dependents);
    if (!try_lock_byte(successor->status.locked)) return false;
    // While the successor waits it holds a handle, and only the holder of its lock can take that away.
    const bool inherits =
        successor->status.state == TaskState::Waiting && may_keep(successor) && is_last_handle(task);
    if (inherits) {
      // Relaxed: the flag orders nothing.
      if (__atomic_load_n(&task->status.canceled, __ATOMIC_RELAXED))
        __atomic_store_n(&successor->status.canceled, true, __ATOMIC_RELAXED);
      set_state(successor, TaskState::Running);

      next_ = successor;

      task->value = result;
      --task->status.pins;
      set_state(task, TaskState::Finished);
    }
    unlock_byte(successor->status.locked);
    return inherits;
  }

  // The second half of a bind.
  Word follow(Task* task, Word handle) {
    auto* inner = static_cast<Task*>(handle);
    // An ST bind is being run by `get`, which would wait anyway.
    if (peek_count(task) > 0 || is_finished(inner)) return task_get(inner);
    if (peek_count(inner) > 0 && may_run_inner(task, inner)) return task_get(inner);
    this_strand().is_continuing = true;
    publish(inner);
    this_strand().is_continuing = false;
    trace_handover(task->span);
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

        next_ = task;
      } else {
        schedule(task, true);
      }
    }
    *end = synchronous_;
    synchronous_ = first;
  }

  bool may_keep(const Task* task) const {
    return owns_strand_ && next_ == nullptr && task->status.priority == 0 &&
           may_go_on(has(task, kHasEffects));
  }

  bool owns_strand_;
  Link* synchronous_ = nullptr;
  Task* next_ = nullptr;
};

void run_on_new_strand(Task* task, bool runs_continuations) {
  Runner runner(runs_continuations);
  runner.run(task, false);
  runner.run_ready();
  publish_private_tasks();  // only a cycle can still hold one
}

// For the thread that has taken its job. `get` or a drop may have come between that and this lock.
bool start_queued(Task* task) {
  const Locked locked(task);
  if (task->status.state != TaskState::Queued) {
    --task->status.pins;
    return false;
  }
  set_state(task, TaskState::Running);
  return true;
}

void run_queued(void* task) {
  if (start_queued(static_cast<Task*>(task))) run_on_new_strand(static_cast<Task*>(task), true);
}

void run_dedicated(void* task) { run_on_new_strand(static_cast<Task*>(task), false); }

// Makes a task that has not started Running, with a pin for its runner, if it can run here. The strand
// takes the rank of one that was queued.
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
  if (has(task, kHasEffects) && !is_turn_of(job_of(task))) return false;
  set_state(task, TaskState::Running);
  ++task->status.pins;
  begin_rank(rank_of(job_of(task)));
  dequeue(task);
  return true;
}

void unpin(Task* task, uint16_t pins) {
  if (peek_count(task) > 0) return free_cell<kTaskWords>(task);
  const Locked locked(task);
  task->status.pins -= pins;
}

// A park publishes every private task, so a strand first waits a little on its worker: for about as
// long as that would take.
bool finishes_soon(Task* task) {
  constexpr size_t kSpinsPerTask = 8;
  constexpr size_t kLeastSpins = 100;
  const Link& list = this_thread().private_tasks;
  if (schedule_is_hooked() || !has_private_tasks()) return false;
  const Link* paid_for = &list;
  for (size_t turn = 1; state_of(task) == TaskState::Running; ++turn) {
    relax_processor();
    if (turn < kLeastSpins || turn % kSpinsPerTask != 0) continue;
    paid_for = paid_for->next;
    if (paid_for == &list) break;
  }
  return is_finished(task);
}

// Gives the result, and has then consumed the handle, if the task has run here and no other handle is left.
Word try_run_here(Task* task) {
  if (!stack_has_room_for_task()) return nullptr;
  const Rank own_rank = this_strand().rank;
  if (!claim(task)) return nullptr;
  Runner runner(false);
  Word result = runner.compute(task, false);
  if (this_strand().rank.out_of_turn() != own_rank.out_of_turn()) begin_rank(own_rank);
  if (result != nullptr && is_last_handle(task)) {
    trace_join(task->span);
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
  return nullptr;
}

}  // namespace

Word get_slow(Word handle) noexcept {
  auto* task = static_cast<Task*>(handle);
  if (Word result = is_finished(task) ? nullptr : try_run_here(task)) return result;
  if (!is_finished(task)) {
    if (peek_count(task) > 0) publish_private_tasks();
    publish(task);
    if (!finishes_soon(task)) wait_until(task, Awaited::Task, [&] { return finished_or_awaited(task); });
  }
  program_step(Step::Get, task);
  trace_join(task->span);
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
  prepare_to_watch(task);
  task->status.flags |= kAwaited;
  return task->status.state == TaskState::Finished;
}

bool claim_promise(Task* task) {
  // Under a director no other thread is running, so the flag needs no lock.
  if (is_directed() && !has(task, kResolved)) program_step(Step::Resolve, task);
  const Locked locked(task);
  if (has(task, kResolved)) return false;
  task->status.flags |= kResolved;
  ++task->status.pins;
  return true;
}

void finish_promise(Task* task, Word result) {
  trace_handover(task->span);
  Runner runner(false);
  runner.finish(task, result);
  runner.run_ready();
}

bool begin_loan(Task* task) { return start_queued(task); }

void finish_loan(Task* task, Word result) {
  const Contents contents = move_contents(task);
  dec(contents.value);
  dec(contents.source);
  Runner runner(false);
  runner.finish(task, result);
  runner.pass_on_ready();
}

void cancel_loan(Task* task) {
  const Locked locked(task);
  task->status.flags |= kStaysHome;
  if (!has(task, kAbandoned)) return schedule(task, false);
  set_state(task, TaskState::Dropped);
  --task->status.pins;
  // They may hold a promise, whose death runs the program's code.
  const Contents contents = move_contents(task);
  for (Word held : {contents.value, contents.source}) {
    if (!is_small(held)) submit_errand({[](void* value) { dec(static_cast<Word>(value)); }, held});
  }
}

bool is_abandoned(Task* task) {
  const Locked locked(task);
  return has(task, kAbandoned);
}

namespace {

// The last handle has died.
Contents release_task(Task* task) {
  if (peek_count(task) > 0) {
    if (task->status.state == TaskState::Private) unlink(task->link);
    const Contents contents = move_contents(task);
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
    return {hole(), hole()};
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

bool share_task(Word object) {
  auto* task = static_cast<Task*>(object);
  task->dependents = nullptr;
  if (task->status.state != TaskState::Private) return false;
  if (task->link.previous != &this_worker()->private_tasks && task->link.previous != &task->link)
    task->status.flags |= kOutOfTurn;
  unlink(task->link);
  task->status.state = TaskState::Waiting;
  ++task->status.pins;
  ++this_strand().published;
  count_event(Event::TaskPublished);
  program_step(Step::Spawn, task);
  return true;
}

void launch_task(Word object) {
  auto* task = static_cast<Task*>(object);
  Locked locked(task);
  Task* source = locked.lock_source();
  if (task->status.state == TaskState::Dropped) {  // by a task that was launched just before
    --task->status.pins;
  } else if (source != nullptr && source->status.state != TaskState::Finished) {
    attach(task, source);
  } else {
    schedule(task, this_strand().is_continuing);
  }
}

}  // namespace

constinit const OpaqueKind kTaskKind = {
    .references = [](Word task) -> OpaqueKind::References {
      return {static_cast<Task*>(task)->source, static_cast<Task*>(task)->value};
    },
    .release = [](Word task) -> OpaqueKind::References {
      const Contents contents = release_task(static_cast<Task*>(task));
      return {contents.value, contents.source};
    },
    .share = share_task,
    .launch = launch_task,
    .is_settled = [](Word task) { return static_cast<Task*>(task)->status.state == TaskState::Finished; },
};

}  // namespace beans::detail
