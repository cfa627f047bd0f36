// What programs call to create, watch and cancel tasks.
#include <beans/abi/array.h>

#include <deque>
#include <utility>

#include "runtime/base/director.h"
#include "runtime/base/sync.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/spinning.h"
#include "runtime/tasks/task.h"
#include "runtime/tasks/waiting.h"

namespace beans {
namespace {

using detail::alloc_task;
using detail::is_finished;
using detail::peek_count;
using detail::program_step;
using detail::Step;

std::atomic<bool> is_shutting_down = false;  // a cancel flag, which orders nothing: relaxed

Task* as_task(Word handle) {
  check_live(handle);
  return static_cast<Task*>(handle);
}

uint8_t priority_of(Word nat) {
  return detail::size_of_nat(nat) <= detail::kMaxPriority ? from_small(nat) : detail::kDedicatedPriority;
}

// Only a plain, pure task stays private, and not if it has to wait for another strand.
Word start(Task* task) {
  count_event(Event::TaskSpawned);
  const bool waits_for_others =
      !is_small(task->source) && peek_count(task->source) <= 0 && !is_finished(as_task(task->source));
  if (task->status.priority == 0 && task->status.flags == 0 && !waits_for_others && !all_is_shared()) {
    detail::keep_private(task->link);
  } else {
    // Lean would start the older tasks first, and this one might otherwise keep them from their turn.
    if (task->status.priority != 0 || (task->status.flags & detail::kHasEffects) != 0)
      detail::publish_private_tasks();
    detail::trace_handover(task->span);
    task->link = {&task->link, &task->link};
    detail::publish(task);
  }
  return task;
}

Word spawn(Word closure, Action action, Word priority, uint8_t flags, const Site* site) {
  Task* task = alloc_task({.priority = priority_of(priority), .flags = flags}, closure, site);
  task->action = action;
  return start(task);
}

struct Dependent {
  TaskStep step;
  uint8_t flags;
  Word closure;
  Continuation code;
  Word source;
  Word priority;
  bool sync;
  const Site* site;
};

Word start_dependent(const Dependent& wanted) {
  if (wanted.sync && is_finished(as_task(wanted.source))) {
    Word result = wanted.code(wanted.closure, task_get(wanted.source));
    return wanted.step == TaskStep::Map ? task_pure(result) : result;
  }
  // Nothing can tell when a pure continuation of a private task runs, so it need not be synchronous.
  const bool sync = wanted.sync && (wanted.flags != 0 || peek_count(wanted.source) <= 0);
  const Task::Status status{.step = wanted.step,
                            .priority = wanted.sync ? uint8_t{0} : priority_of(wanted.priority),
                            .flags = static_cast<uint8_t>(wanted.flags | (sync ? detail::kSync : 0))};
  Task* task = alloc_task(status, wanted.closure, wanted.site);
  task->continuation = wanted.code;
  task->source = wanted.source;
  return start(task);
}

// The index of the first task of the array that passes `test`, or its size.
template <class Test>
size_t find_task(Word tasks, Test test) {
  size_t index = 0;
  while (index != as_array(tasks)->size && !test(as_task(array_data<Word>(tasks)[index]))) ++index;
  return index;
}

}  // namespace

Word detail::spawn_with_priority(Word closure, Action action, Word priority, const Site* site) noexcept {
  return spawn(closure, action, priority, 0, site);
}

Word io_spawn(Word closure, Action action, Word priority, const Site* site) noexcept {
  return spawn(closure, action, priority, detail::kHasEffects, site);
}

Word task_pure(Word value) noexcept {
  Task* task = alloc_task({.state = TaskState::Finished}, value, nullptr);
  if (all_is_shared()) mark_mt(task);
  return task;
}

Word task_map(Word closure, Continuation code, Word source, Word priority, bool sync,
              const Site* site) noexcept {
  return start_dependent({TaskStep::Map, 0, closure, code, source, priority, sync, site});
}

Word task_bind(Word closure, Continuation code, Word source, Word priority, bool sync,
               const Site* site) noexcept {
  return start_dependent({TaskStep::Bind, 0, closure, code, source, priority, sync, site});
}

Word io_map_task(Word closure, Continuation code, Word source, Word priority, bool sync,
                 const Site* site) noexcept {
  return start_dependent({TaskStep::Map, detail::kHasEffects, closure, code, source, priority, sync, site});
}

Word io_bind_task(Word closure, Continuation code, Word source, Word priority, bool sync,
                  const Site* site) noexcept {
  return start_dependent({TaskStep::Bind, detail::kHasEffects, closure, code, source, priority, sync, site});
}

Word io_wait_any(Word tasks) noexcept {
  const size_t count = as_array(tasks)->size;
  while (true) {
    program_step(Step::Look);
    const size_t index = find_task(tasks, is_finished);
    if (index != count) return to_small(index);
    // None is run here: it might be the one that never ends.
    detail::publish_private_tasks();
    std::deque<detail::Enrolment> enrolments;
    const auto enrol = [&](Task* task) {
      if (peek_count(task) > 0) detail::publish(task);
      enrolments.emplace_back(task, detail::Awaited::Task);
      return detail::finished_or_awaited(task);
    };
    if (find_task(tasks, enrol) == count) detail::block(detail::Wait::ForTask);
  }
}

uint8_t io_task_state(Word handle) noexcept {
  Task* task = as_task(handle);
  program_step(Step::Look, task);
  if (!is_finished(task)) {
    if (peek_count(task) > 0) {
      detail::publish_private_tasks();
      detail::publish(task);
    }
    if (detail::state_of(task) != TaskState::Running) detail::finished_or_awaited(task);
    detail::note_look();
  }
  detail::schedule_point();
  const TaskState state = detail::state_of(task);
  if (state == TaskState::Finished) return kFinishedTask;
  return state == TaskState::Running ? kRunningTask : kWaitingTask;
}

void io_cancel(Word task) noexcept {
  program_step(Step::Cancel, task);
  detail::schedule_point();
  __atomic_store_n(&as_task(task)->status.canceled, true, __ATOMIC_RELAXED);  // the flag orders nothing
}

bool io_check_canceled() noexcept {
  detail::note_look();
  const detail::RunningTask* running = detail::this_strand().running;
  if (running == nullptr) return false;
  auto* task = static_cast<Task*>(running->task);
  program_step(Step::CheckCancel, task);
  detail::schedule_point();
  // The flag orders nothing.
  return __atomic_load_n(&task->status.canceled, __ATOMIC_RELAXED) ||
         is_shutting_down.load(std::memory_order_relaxed);
}

void detail::set_shutting_down(bool is_so) { is_shutting_down.store(is_so, std::memory_order_relaxed); }

uint64_t io_fiber_id() noexcept {
  uint64_t& number = detail::this_strand().task_number;
  if (number == 0) number = detail::this_thread().new_number();
  return number;
}

void keep_tasks_apart() noexcept { detail::turn_off_inline_get(); }

}  // namespace beans
