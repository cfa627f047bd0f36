// What freeing and marking need from tasks and promises. runtime/tasks defines these.
#pragma once

#include <beans/abi/task.h>

namespace beans::detail {

// The references that a task holds, each of which may be a hole.
struct TaskContents {
  Word value = hole();
  Word source = hole();
};

// The last handle of a task has died. The caller takes over the references that are given.
TaskContents release_task(Task* task);

// The last reference to a promise for this task has died.
void abandon_promise(Task* task);

// An ST task has just been made MT or persistent. Gives what must be marked with it, and sets
// `launch` if launch_task must follow once everything is marked.
TaskContents share_task(Task* task, bool& launch);
void launch_task(Task* task);

}  // namespace beans::detail
