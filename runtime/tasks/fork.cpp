// Turns a fork into a task, when it is to be published or cannot run on its own stack.
#include <beans/abi/fork.h>

#include "runtime/heap/thread.h"
#include "runtime/tasks/sharing.h"

namespace beans {

// A link in the list belongs to a task or to a fork, and the word before it tells which.
static_assert(offsetof(Fork, link) - offsetof(Fork, task) == detail::kLinkOffset - detail::kStatusOffset);
static_assert(sizeof(Task::Status) == sizeof(void*) && Task::Status().pins != 0);

Task* detail::private_task(Link* link) {
  auto* fork = reinterpret_cast<Fork*>(reinterpret_cast<char*>(link) - offsetof(Fork, link));
  if (fork->task != nullptr) return task_of(link);  // that is a task's status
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
