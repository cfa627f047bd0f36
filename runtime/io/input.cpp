// Buffered reading.
#include "runtime/io/input.h"

#include <beans/abi/task.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <string>

#include "runtime/values/strings.h"

namespace beans::detail {

void Input::start_standard() {
  port_ = Port::inherited(standard_descriptor_);
  if (isatty(standard_descriptor_) == 0) flushed_first_ = nullptr;
}

// One read from the system. Gives 0 at the end or on an error.
size_t Input::receive(char* target, size_t room, int& error) {
  if (port_.descriptor() < 0) start_standard();
  if (flushed_first_ != nullptr) flushed_first_->flush();
  poll();  // a line may be endless, and its source always ready
  size_t count = 0;
  error = transfer(room, [&](Patience patience) { return port_.read_some(target, room, count, patience); });
  return count;
}

// The unread bytes, after reading more if there are none. Empty at the end or on an error.
std::string_view Input::available(int& error) {
  if (next_ == end_) {
    if (buffer_ == nullptr) buffer_ = new char[kBufferSize];
    end_ = receive(buffer_, kBufferSize, error);
    next_ = 0;
  }
  return {buffer_ + next_, end_ - next_};
}

Word Input::read_line(int& error) {
  const std::lock_guard guard(turn_);
  std::string line;
  for (std::string_view part = available(error); !part.empty(); part = available(error)) {
    const size_t newline = part.find('\n');
    if (newline != std::string_view::npos) part = part.substr(0, newline + 1);
    next_ += part.size();
    if (part.back() == '\n') return line.empty() ? make_string(part) : make_string(line.append(part));
    line.append(part);
  }
  return make_string(line);
}

// A program may ask for far more than there is.
size_t Input::first_capacity(size_t count) const {
  if (count <= kLargeTransfer) return count;
  struct stat status {};
  const bool has_size = fstat(std::max(port_.descriptor(), standard_descriptor_), &status) == 0;
  return std::min(count, kLargeTransfer + (has_size ? status.st_size : 0));
}

Word Input::read(size_t count, int& error) {
  const std::lock_guard guard(turn_);
  size_t capacity = first_capacity(count);
  Word bytes = alloc_array(capacity, layout_of<uint8_t>());
  size_t size = 0;
  while (size < count) {
    if (size == capacity) {
      capacity = std::min(count, 2 * capacity);
      as_array(bytes)->size = size;
      bytes = reserve_array(bytes, capacity - size, layout_of<uint8_t>());
    }
    char* target = array_data<char>(bytes) + size;
    const size_t room = capacity - size;
    size_t got = 0;
    if (next_ == end_ && room >= kBufferSize) {
      got = receive(target, room, error);
    } else {
      got = available(error).copy(target, room);
      next_ += got;
    }
    if (got == 0) break;
    size += got;
  }
  as_array(bytes)->size = size;
  if (size >= capacity / 2) return bytes;
  // The program may keep the result, which should not hold much more memory than it needs.
  Word fitted = make_bytes(view_of_bytes(bytes));
  dec_object(bytes);
  return fitted;
}

void Input::seek_back() {
  if (next_ != end_ && lseek(port_.descriptor(), -static_cast<off_t>(end_ - next_), SEEK_CUR) >= 0)
    next_ = end_;
}

void Input::return_unread() {
  const std::lock_guard guard(turn_);
  seek_back();
}

void Input::return_unread_if_idle() {
  if (const std::unique_lock guard(turn_, std::try_to_lock); guard.owns_lock()) seek_back();
}

}  // namespace beans::detail
