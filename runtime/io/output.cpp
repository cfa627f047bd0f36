// Buffered writing, and the flush of all buffers at the end of the program.
#include "runtime/io/output.h"

#include <beans/program.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/base/director.h"

namespace beans::detail {
namespace {

// Both are switches that hand nothing over, so relaxed.
constinit std::atomic<bool> owns_standard_streams = false;
constinit std::atomic<bool> is_ending = false;

// Guards the list of outputs that have a buffer. Recursive, for a stack that overflows while it is held.
constinit std::recursive_mutex listing;
constinit Output* newest = nullptr;
constinit bool exit_is_prepared = false;

}  // namespace

void Output::own_standard_streams() { owns_standard_streams.store(true, std::memory_order_relaxed); }

void Output::flush_all_at_exit() {
  is_ending.store(true, std::memory_order_relaxed);
  const std::lock_guard guard(listing);
  // In the C library's order: files from the newest, and standard output last.
  for (const bool standard : {false, true}) {
    for (Output* output = newest; output != nullptr; output = output->older_) {
      if ((output->standard_descriptor_ >= 0) != standard || !output->has_pending()) continue;
      const std::lock_guard draining(output->draining_);
      output->send_pending(0, Patience::Wait);
    }
  }
}

void Output::start(Port port) {
  port_ = port;
  buffering_ = isatty(port.descriptor()) != 0 ? Buffering::Lines : Buffering::Blocks;
  buffer_ = new char[2 * kBlockSize];
  const std::lock_guard guard(listing);
  older_ = std::exchange(newest, this);
  if (older_ != nullptr) older_->newer_ = this;
  if (std::exchange(exit_is_prepared, true)) return;
  call_before_exit(flush_all_at_exit);
  std::atexit(flush_all_at_exit);  // for a host, which ends by itself
}

void Output::start_standard() {
  const Port port = owns_standard_streams.load(std::memory_order_relaxed)
                        ? Port::reopened_for_writing(standard_descriptor_)
                        : Port::inherited(standard_descriptor_);
  if (standard_descriptor_ != STDERR_FILENO) return start(port);
  port_ = port;
  buffering_ = Buffering::None;
}

void Output::finish() {
  flush();
  {
    const std::lock_guard guard(listing);
    (newer_ != nullptr ? newer_->older_ : newest) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
  }
  delete[] buffer_;
}

// Needs no lock. It may say yes for bytes that have been sent, until their sender has reset the buffer.
bool Output::has_pending() const {
  return filled_.load(std::memory_order_relaxed) != 0;  // relaxed: who goes on to read bytes takes a lock
}

void Output::append(Outgoing bytes) {
  const size_t filled = filled_.load(std::memory_order_relaxed);  // this task's own, by `turn_`
  char* end = std::copy(bytes.text.begin(), bytes.text.end(), buffer_ + filled);
  if (bytes.newline) *end = '\n';
  // Release: pairs with the acquire in send_pending, when the program ends on another thread.
  filled_.store(filled + bytes.size(), std::memory_order_release);
}

int Output::write(Outgoing bytes) {
  program_step(Step::Print, this);
  const std::lock_guard guard(turn_);
  // Relaxed: this task's own, by `turn_`.
  if (buffering_ != Buffering::Blocks ||
      filled_.load(std::memory_order_relaxed) + bytes.size() > kBlockSize) {
    return write_through(bytes);
  }
  append(bytes);
  return 0;
}

// Sends what the kind of buffering does not hold back.
int Output::write_through(Outgoing bytes) {
  if (buffering_ == Buffering::Unknown) start_standard();
  if (buffering_ == Buffering::None) return send(bytes);

  const size_t total = filled_.load(std::memory_order_relaxed) + bytes.size();  // relaxed, as in write
  size_t kept = total <= kBlockSize ? total : total % kBlockSize;
  if (buffering_ == Buffering::Lines) {
    if (bytes.newline) {
      kept = 0;
    } else if (const size_t last = bytes.text.rfind('\n'); last != std::string_view::npos) {
      kept = std::min(kept, bytes.text.size() - last - 1);
    }
  }
  // Nobody would send the rest of a line that is cut after the last flush.
  if (is_ending.load(std::memory_order_relaxed)) kept = 0;

  if (total <= 2 * kBlockSize) {
    append(bytes);
    return kept == total ? 0 : drain(kept);
  }
  // The text is longer than a block, so all that is kept comes from it.
  if (const int error = drain(0); error != 0) return error;
  if (kept == 0) return send(bytes);
  const size_t cut = bytes.size() - kept;
  if (const int error = send({bytes.text.substr(0, cut)}); error != 0) return error;
  append({bytes.text.substr(cut), bytes.newline});
  return 0;
}

int Output::flush() {
  if (!has_pending()) return 0;
  const std::lock_guard guard(turn_);
  return drain(0);
}

int Output::send(Outgoing bytes) const {
  return transfer(bytes.size(), [&](Patience patience) { return port_.write_all(bytes, patience); });
}

// Sends all but the last `kept` bytes of the buffer, and moves those to the front.
int Output::drain(size_t kept) {
  return transfer(kBlockSize, [&](Patience patience) {
    const std::lock_guard guard(draining_);
    const int error = send_pending(kept, patience);
    if (error == EAGAIN) return error;
    // Relaxed: both locks are held.
    const size_t left = filled_.load(std::memory_order_relaxed) - sent_;
    std::memmove(buffer_, buffer_ + std::exchange(sent_, 0), left);
    filled_.store(left, std::memory_order_relaxed);
    return error;
  });
}

// The caller holds `draining_`.
int Output::send_pending(size_t kept, Patience patience) {
  const size_t filled = filled_.load(std::memory_order_acquire);  // pairs with the release in append

  // The end of the program may have sent what was to be kept.
  const size_t end = std::max(sent_, filled - kept);
  Outgoing bytes{{buffer_ + sent_, end - sent_}};
  const int error = port_.write_all(bytes, patience);
  sent_ = error == 0 || error == EAGAIN ? end - bytes.size() : filled;
  return error;
}

}  // namespace beans::detail
