// Turns a fork into a task, when it is to be published or cannot run on its own stack.
#include <beans/abi/fork.h>

#include "runtime/heap/thread.h"
#include "runtime/tasks/sharing.h"

namespace beans {

// A link in the list belongs to a task or to a fork, and the word before it tells which.
static_assert(offsetof(Fork, link) - offsetof(Fork, task) == detail::kLinkOffset - detail::kStatusOffset);
static_assert(sizeof(Task::Status) == sizeof(void*) && Task::Status().pins != 0);

namespace {

// Null if it is a task.
Fork* fork_at(Link* link) {
  auto* fork = reinterpret_cast<Fork*>(reinterpret_cast<char*>(link) - offsetof(Fork, link));
  return fork->task == nullptr ? fork : nullptr;
}

}  // namespace

bool detail::is_fork(Link* link) { return fork_at(link) != nullptr; }

detail::Origin detail::origin_of(Link* link) {
  const Fork* fork = fork_at(link);
  if (fork == nullptr) return origin_of(task_of(link));
  return {reinterpret_cast<const void*>(fork->kind->action), fork->kind->site};
}

Task* detail::private_task(Link* link) {
  Fork* fork = fork_at(link);
  if (fork == nullptr) return task_of(link);
  const ForkKind& kind = *fork->kind;
  const SiteScope scope(kind.site);
  fork->task = new_spawn(kind.capture(reinterpret_cast<Word>(fork)), kind.action, kind.site);
  link_before(*link, fork->task->link);
  unlink(*link);
  return fork->task;
}

Word get_forked(Word handle) noexcept {
  Fork* fork = detail::as_fork(handle);
  const detail::SiteScope scope(fork->kind->site);  // the `get` of a fork sets none, and is near its spawn
  return task_get(fork->task != nullptr ? fork->task : detail::private_task(&fork->link));
}

}  // namespace beans
