// Keeps the cost of marking an array again at that of the elements written since.
//
// An array that goes back and forth between threads is marked, reclaimed, updated and marked again. So the
// first marking gives a large array a log. From then on, an element can hold an ST object only if the log
// lists it, or if it lies beyond the end that the array had. Only the owner of the ST array touches the log.
#pragma once

#include <vector>

#include "runtime/heap/layout.h"

namespace beans::detail {

struct WriteLog {
  size_t marked_size;  // the least size that the array has had since it was marked
  std::vector<size_t> written;
};

void start_log(Word array);
void drop_log(Word array);
// `to` is a copy of `from`, header included, and takes its place.
void move_log(Word from, Word to);

// Calls `visit` with each pointer in the elements that may hold an ST object. The caller marks those.
template <class Visit>
BEANS_INLINE void for_each_in_unmarked_elements(Word array, Visit visit) {
  if (array->refs == 0) return;
  const size_t size = as_array(array)->size;
  size_t start = 0;
  if (has_log(array)) {
    WriteLog& log = *large_prefix(array)->log;
    start = log.marked_size;
    for (const size_t position : log.written) {
      if (position < start) for_each_in_elements(array, position, position + 1, visit);
    }
    count_event(Event::Scanned, log.written.size());
    log.written.clear();
    log.marked_size = size;
  } else if (array->words == 0) {
    start_log(array);
  }
  for_each_in_elements(array, start, size, visit);
  count_event(Event::Scanned, size - start);
}

}  // namespace beans::detail
