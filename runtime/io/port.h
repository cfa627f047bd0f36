// Moves bytes through a file descriptor without holding up a worker.
//
// A transfer is first tried in a way that cannot wait for anybody. Only what is left then, or is large,
// goes to run_blocking, which costs the task its worker and two switches between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace beans::detail {

// More bytes than a worker should spend its time on in one system call.
inline constexpr size_t kLargeTransfer = size_t{1} << 20U;

// What a step of a transfer may do when the other side is not ready: give up with EAGAIN, or hold its thread.
enum class Patience : uint8_t { None, Wait };

// Bytes that are to go out together. A write removes what it has sent.
struct Outgoing {
  std::string_view text;
  bool newline = false;

  size_t size() const { return text.size() + (newline ? 1 : 0); }
};

class Port {
 public:
  constexpr Port() = default;
  // Other processes may share an inherited descriptor, so its flags are not ours to change.
  static Port inherited(int descriptor);
  // The same, but a pipe or a terminal is opened anew, which gives flags of our own. That stays open.
  static Port reopened_for_writing(int descriptor);
  static Port owned(int descriptor);

  int descriptor() const { return descriptor_; }

  // These give 0 or an error's code, and run on the calling thread.
  int write_all(Outgoing& bytes, Patience patience) const;
  // Sets `count`, to 0 at the end.
  int read_some(char* target, size_t room, size_t& count, Patience patience) const;

 private:
  constexpr Port(int descriptor, bool blocks) : descriptor_(descriptor), blocks_(blocks) {}

  int descriptor_ = -1;
  bool blocks_ = false;  // a call may wait for the other side, so poll must be asked first
};

// Runs `step`, which moves about `bytes`: first without patience, and after EAGAIN with it, off the worker.
int run_transfer(size_t bytes, int (*step)(void* context, Patience patience), void* context);

template <class Step>
int transfer(size_t bytes, Step step) {
  return run_transfer(
      bytes, [](void* context, Patience patience) { return (*static_cast<Step*>(context))(patience); },
      &step);
}

// 0 or errno. Out of line, since errno's address must not be kept while a fiber may change threads.
[[gnu::noinline]] int error_unless(bool succeeded);

}  // namespace beans::detail
