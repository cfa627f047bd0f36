// How the runtime finds the size and the references of an object that it knows only by its header.
#pragma once

#include <beans/abi/array.h>

namespace beans::detail {

struct WriteLog;

// Stands before every object that is too large for a size class.
struct LargePrefix {
  size_t bytes;
  union {
    size_t refs;    // of a cell
    WriteLog* log;  // of an array that has one
  };
};
static_assert(sizeof(LargePrefix) % alignof(std::max_align_t) == 0, "the object follows directly");

inline LargePrefix* large_prefix(Word object) { return reinterpret_cast<LargePrefix*>(object) - 1; }

// The size of an object on the heap, header included.
inline size_t object_bytes(Word object) {
  return object->words != 0 ? size_t{object->words} * 8 : large_prefix(object)->bytes;
}

inline bool is_array(const Object* object) { return object->tag >= kArrayTag; }

// Whether its references can change while others hold it.
inline bool is_mutable(const Object* object) {
  return object->tag == kRefTag || object->tag == kThunkTag || object->tag == kTaskTag;
}

// For anything but an array.
inline size_t field_count(Word cell) {
  return BEANS_LIKELY(cell->refs != kManyRefs) ? cell->refs : large_prefix(cell)->refs;
}

// Calls `visit` with each pointer among `count` Words. Long runs of small values, as in an array of
// Nat, are skipped a block at a time.
template <class Visit>
BEANS_INLINE void for_each_pointer(const Word* words, size_t count, Visit visit) {
  constexpr size_t kBlock = 16;
  size_t i = 0;
  for (; i + kBlock <= count; i += kBlock) {
    uintptr_t all = 1;
    for (size_t j = 0; j != kBlock; ++j) all &= bits_of(words[i + j]);
    if (all != 0) continue;
    for (size_t j = i; j != i + kBlock; ++j) {
      if (!is_small(words[j])) visit(words[j]);
    }
  }
  for (; i != count; ++i) {
    if (!is_small(words[i])) visit(words[i]);
  }
}

// Calls `visit` with each pointer in the elements [start, stop) of an array.
template <class Visit>
BEANS_INLINE void for_each_in_elements(Word array, size_t start, size_t stop, Visit visit) {
  const size_t refs = array->refs;
  if (refs == 0) return;
  // The words in an element are the low byte of the tag, with a log or without.
  const size_t stride = array->tag % (kLoggedArrayTag - kArrayTag);
  const Word* element = array_data<Word>(array) + start * stride;
  if (stride == refs) return for_each_pointer(element, (stop - start) * stride, visit);
  for (size_t i = start; i != stop; ++i, element += stride) {
    for (size_t j = 0; j != refs; ++j) {
      if (!is_small(element[j])) visit(element[j]);
    }
  }
}

// Calls `visit` with each object that this one refers to. An opaque one keeps its references elsewhere.
template <class Visit>
BEANS_INLINE void for_each_child(Word object, Visit visit) {
  if (is_array(object)) return for_each_in_elements(object, 0, as_array(object)->size, visit);
  for (size_t i = field_count(object); i-- != 0;) {
    if (!is_small(fields(object)[i])) visit(fields(object)[i]);
  }
}

}  // namespace beans::detail
