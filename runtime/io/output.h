// The writing side of a file. It buffers as the C library does for Lean, since a program can see that:
// blocks of 4 KB, lines on a terminal, and nothing on standard error.
//
// Two locks guard it. A task holds `turn_` for a whole call, so that no other tears its text, and may be
// parked meanwhile. The end of the program cannot wait for that: the holder may never run again. So the
// buffer is emptied under `draining_`, which a thread holds only around system calls, and the end takes
// just that one. It finds whole texts only, since `filled_` moves after a text has been copied.
#pragma once

#include <beans/abi/ref.h>

#include <atomic>
#include <mutex>

#include "runtime/io/port.h"

namespace beans::detail {

class Output {
 public:
  // Standard output or error, which is looked at when it is first written.
  constexpr explicit Output(int standard_descriptor) : standard_descriptor_(standard_descriptor) {}
  explicit Output(Port port) { start(port); }

  // These give 0 or an error's code. After an error, what was buffered is lost.
  int write(Outgoing bytes);
  int flush();
  // Flushes, and must be the last call. The descriptor stays open.
  void finish();

  // From now on the standard streams may be opened anew: no host will redirect them.
  static void own_standard_streams();

 private:
  enum class Buffering : uint8_t { Unknown, None, Lines, Blocks };
  static constexpr size_t kBlockSize = 4096;

  static void flush_all_at_exit();

  void start(Port port);
  void start_standard();
  bool has_pending() const;
  void append(Outgoing bytes);
  int write_through(Outgoing bytes);
  int send(Outgoing bytes) const;
  int drain(size_t kept);
  int send_pending(size_t kept, Patience patience);

  int standard_descriptor_ = -1;
  FiberLock turn_{};
  Port port_;
  Buffering buffering_ = Buffering::Unknown;
  std::recursive_mutex draining_;  // recursive, for a stack that overflows while it is held
  // The bytes from `sent_` to `filled_` are pending. Only the holder of `turn_` changes `filled_`, and
  // only the holder of `draining_` touches `sent_` or moves bytes.
  size_t sent_ = 0;
  std::atomic<size_t> filled_ = 0;
  char* buffer_ = nullptr;  // two blocks: at most one is left after a call, and a short text fits behind
  Output* newer_ = nullptr;
  Output* older_ = nullptr;
};

}  // namespace beans::detail
