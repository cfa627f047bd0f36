// Reads and writes that either cannot wait, or wait where no worker is held.
#include "runtime/io/port.h"

#include <beans/abi/task.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string>

#include "runtime/base/spin_wait.h"
#include "runtime/scheduler/scheduler.h"

namespace beans::detail {
namespace {

mode_t kind_of(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

bool is_storage(int descriptor) {
  const mode_t kind = kind_of(descriptor);
  return kind == S_IFREG || kind == S_IFBLK;
}

// Whether opening the descriptor by name reaches the same thing, and grants no more than it does.
bool can_reopen_for_writing(int descriptor) {
  if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) return false;
  // The name of a pseudo-terminal's master side makes a new terminal. Only that side has a number.
  unsigned number = 0;
  return kind_of(descriptor) == S_IFIFO ||
         (isatty(descriptor) != 0 && ioctl(descriptor, TIOCGPTN, &number) != 0);
}

// An error or a hang-up counts as ready: the transfer then reports it.
bool is_ready(int descriptor, int16_t event, Patience patience) {
  pollfd request{.fd = descriptor, .events = event, .revents = 0};
  return TEMP_FAILURE_RETRY(::poll(&request, 1, patience == Patience::Wait ? -1 : 0)) != 0;
}

// One system call, for no more than `most` bytes.
int write_once(int descriptor, Outgoing& bytes, size_t most) {
  const std::string_view text = bytes.text.substr(0, most);
  ssize_t count = 0;
  if (bytes.newline && text.size() < most) {
    char newline = '\n';
    const iovec parts[] = {{const_cast<char*>(text.data()), text.size()}, {&newline, 1}};
    count = TEMP_FAILURE_RETRY(writev(descriptor, parts, 2));
  } else {
    count = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
  }
  if (count < 0) return errno;
  if (static_cast<size_t>(count) > text.size()) bytes.newline = false;
  bytes.text.remove_prefix(std::min<size_t>(count, text.size()));
  return 0;
}

}  // namespace

Port Port::inherited(int descriptor) { return {descriptor, !is_storage(descriptor)}; }

Port Port::reopened_for_writing(int descriptor) {
  if (can_reopen_for_writing(descriptor)) {
    const std::string name = "/proc/self/fd/" + std::to_string(descriptor);
    const int own = open(name.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (own > STDERR_FILENO) return {own, false};
    if (own >= 0) close(own);  // it would pass for a standard stream that the program was started without
  }
  return inherited(descriptor);
}

Port Port::owned(int descriptor) {
  if (is_storage(descriptor)) return {descriptor, false};
  return {descriptor, fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK) != 0};
}

int Port::write_all(Outgoing& bytes, Patience patience) const {
  const bool must_ask = blocks_ && patience == Patience::None;
  while (bytes.size() != 0) {
    if (must_ask && !is_ready(descriptor_, POLLOUT, patience)) return EAGAIN;
    // A pipe that is ready has room for PIPE_BUF bytes, and perhaps no more.
    const int error = write_once(descriptor_, bytes, must_ask ? PIPE_BUF : SIZE_MAX);
    if (error == EAGAIN && patience == Patience::Wait) {
      is_ready(descriptor_, POLLOUT, patience);
    } else if (error != 0) {
      return error;
    }
  }
  return 0;
}

int Port::read_some(char* target, size_t room, size_t& count, Patience patience) const {
  count = 0;
  if (blocks_ && patience == Patience::None && !is_ready(descriptor_, POLLIN, patience)) return EAGAIN;
  while (true) {
    if (const ssize_t got = TEMP_FAILURE_RETRY(read(descriptor_, target, room)); got >= 0) {
      count = got;
      return 0;
    }
    if (errno != EAGAIN || patience == Patience::None) return errno;
    is_ready(descriptor_, POLLIN, patience);
  }
}

int run_transfer(size_t bytes, int (*step)(void*, Patience), void* context) {
  // A worker with nothing else to do keeps trying for as long as the trip to another thread would take.
  constexpr std::chrono::microseconds kRetryTime{50};
  int error = EAGAIN;
  const auto has_tried_enough = [&] {
    error = step(context, Patience::None);
    return error != EAGAIN || work_is_waiting() || is_alone();
  };
  if (bytes <= kLargeTransfer) spin_until(kRetryTime, has_tried_enough);
  if (error == EAGAIN) run_blocking([&] { error = step(context, Patience::Wait); });
  return error;
}

int error_unless(bool succeeded) { return succeeded ? 0 : errno; }

}  // namespace beans::detail
