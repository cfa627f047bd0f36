// The reading side of a file.
#pragma once

#include <beans/abi/ref.h>

#include <string_view>

#include "runtime/io/output.h"
#include "runtime/io/port.h"

namespace beans::detail {

class Input {
 public:
  // `first` is flushed before each read from the system, if there is one: the same file's writing side.
  constexpr Input(Port port, Output* first) : port_(port), flushed_first_(first) {}
  // A standard stream, which is looked at when it is first read. On a terminal `prompts` is flushed then.
  constexpr Input(int standard_descriptor, Output* prompts)
      : standard_descriptor_(standard_descriptor), flushed_first_(prompts) {}

  // These set `error` if there is one, and give what came before it.
  Word read_line(int& error);
  Word read(size_t count, int& error);

  // Moves the file's position back to what the program has read. A pipe keeps what was read ahead.
  void return_unread();
  // The same, unless a task is in the middle of a read, and perhaps parked.
  void return_unread_if_idle();
  // Must be the last call. The descriptor stays open.
  void finish() { delete[] buffer_; }

 private:
  static constexpr size_t kBufferSize = size_t{1} << 14U;

  void start_standard();
  void seek_back();
  size_t receive(char* target, size_t room, int& error);
  std::string_view available(int& error);
  size_t first_capacity(size_t count) const;

  int standard_descriptor_ = -1;
  FiberLock turn_{};  // guards what follows
  Port port_;
  Output* flushed_first_;
  size_t next_ = 0;
  size_t end_ = 0;
  char* buffer_ = nullptr;
};

}  // namespace beans::detail
