// Makes malloc, which holds the large objects, give memory back after a peak. By itself it returns
// only the end of a heap, so one survivor keeps all that lies before it.
#pragma once

#include <cstddef>

namespace beans::detail {

// Sets malloc up for a whole program, before its first thread. A host's malloc is left as it is.
void tune_malloc();

// The calling thread is about to take `bytes` from malloc, or has just given them back.
void note_malloc(size_t bytes);
void note_free(size_t bytes);

// Those notes are passed on in batches, so a thread calls this before it ends.
void flush_malloc_notes();

// What has been noted and not freed, but for the latest batches.
size_t large_object_bytes();

// Gives back to the system all that malloc can, now.
void release_malloc_memory();

}  // namespace beans::detail
