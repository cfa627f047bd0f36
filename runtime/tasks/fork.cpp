// Turns a fork into a task, when it is to be published or cannot run on its own stack.
#include <beans/abi/fork.h>

#include "runtime/heap/thread.h"
#include "runtime/tasks/sharing.h"

namespace beans {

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
  return task_get(fork->task != nullptr ? fork->task : detail::private_task(&fork->link));
}

}  // namespace beans
