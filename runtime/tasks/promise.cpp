// Promises: the giving end of a task whose result comes from outside.
#include <utility>

#include "runtime/tasks/task.h"

namespace beans {
namespace {

struct PromiseCell : Opaque {
  Task* task;  // until it is resolved, its value is the result for a promise that dies
};

constexpr size_t kPromiseWords = words_for(sizeof(PromiseCell));

Task* task_in(Word promise) {
  check_live(promise);
  return static_cast<PromiseCell*>(promise)->task;
}

OpaqueKind::References release_promise(Word promise) {
  Task* task = task_in(promise);
  free_cell<kPromiseWords>(promise);
  if (detail::claim_promise(task)) detail::finish_promise(task, std::exchange(task->value, hole()));
  return {task, hole()};
}

constexpr OpaqueKind kPromiseKind = {
    .references =
        [](Word promise) {
          return OpaqueKind::References{task_in(promise), hole()};
        },
    .release = release_promise,
    .share = [](Word /*promise*/) { return false; },
    .launch = nullptr,
    .is_settled = [](Word /*promise*/) { return true; },
};

}  // namespace

Word promise_new(Word fallback) noexcept {
  Task* task = detail::alloc_task({.state = TaskState::Running, .step = TaskStep::Promise}, fallback,
                                  this_worker()->site);
  mark_mt(task);  // a continuation may be attached at any time, and only an MT task has dependents
  auto* promise = static_cast<PromiseCell*>(alloc_cell<kPromiseWords>(kPromiseTag, 0));
  promise->kind = &kPromiseKind;
  promise->task = task;
  return promise;
}

void promise_resolve(Word promise, Word value) noexcept {
  inc_object(promise);
  promise_finish(promise, value);
}

void promise_finish(Word promise, Word value) noexcept {
  Task* task = task_in(promise);
  if (!detail::claim_promise(task)) return dec(value), dec_object(promise);
  Word fallback = std::exchange(task->value, hole());
  dec_object(promise);  // the claim has pinned the task
  detail::finish_promise(task, value);
  dec(fallback);
}

Word promise_task(Word promise) noexcept {
  Task* task = task_in(promise);
  inc_object(task);
  return task;
}

}  // namespace beans
