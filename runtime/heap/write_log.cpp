// Starts, fills and ends the logs of arrays.
#include "runtime/heap/write_log.h"

#include <algorithm>

namespace beans::detail {
namespace {

constexpr uint16_t kLogMark = kLoggedArrayTag - kArrayTag;
// After writes to this share of its elements, scanning the array is as cheap, and further writes are free.
constexpr size_t kElementsPerEntry = 16;

}  // namespace

void start_log(Word array) {
  large_prefix(array)->log = new WriteLog{as_array(array)->size};
  array->tag += kLogMark;
}

void drop_log(Word array) {
  delete large_prefix(array)->log;
  array->tag -= kLogMark;
}

void move_log(Word from, Word to) {
  if (to->words == 0) {
    large_prefix(to)->log = large_prefix(from)->log;
  } else {
    drop_log(from);
    to->tag = from->tag;
  }
}

void log_write(Word array, size_t position) noexcept {
  WriteLog& log = *large_prefix(array)->log;
  if (position >= log.marked_size || (!log.written.empty() && log.written.back() == position)) return;
  if (log.written.size() > log.marked_size / kElementsPerEntry) return drop_log(array);
  log.written.push_back(position);
}

void log_shrinking(Word array, size_t size) noexcept {
  size_t& marked_size = large_prefix(array)->log->marked_size;
  marked_size = std::min(marked_size, size);
}

}  // namespace beans::detail
