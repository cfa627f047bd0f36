// The primitives of <beans/abi/array.h>, for an element whose layout is known only at run time.
#pragma once

#include <cstring>

#include "interpreter/steps.h"

namespace beans::interpreter {

inline char* element_at(Word array, size_t position, ElementLayout layout) {
  return array_data<char>(array) + position * layout.bytes;
}

inline Word* references_at(Word array, size_t position, ElementLayout layout) {
  return reinterpret_cast<Word*>(element_at(array, position, layout));
}

// The usual size needs no call.
inline void copy_element(void* to, const void* from, ElementLayout layout) {
  layout.bytes == 8 ? std::memcpy(to, from, 8) : std::memcpy(to, from, layout.bytes);
}

// An element outside its array. Any fits here, since a large value is indirect and so takes one word.
struct HeldElement {
  HeldElement(const void* from, ElementLayout layout) { copy_element(words, from, layout); }
  void release(ElementLayout layout) const {
    for (uint32_t i = 0; i != layout.refs; ++i) dec(words[i]);
  }

  Word words[kManyRefs];
};

inline void note_store(Word array, size_t position, ElementLayout layout) {
  if (layout.refs == 0 || !detail::has_log(array)) return;
  for (uint32_t i = 0; i != layout.refs; ++i) {
    if (!is_small(references_at(array, position, layout)[i])) return detail::log_write(array, position);
  }
}

inline Word unshared(Word array, ElementLayout layout, size_t extra = 0) {
  return is_unique(array) ? array : detail::reserve_array(array, extra, layout);
}

inline Word array_with_capacity(Word capacity, ElementLayout layout) {
  return alloc_array(detail::believed_capacity(capacity), layout);
}

inline Word range_array(Word size, ElementLayout layout) {
  return alloc_array(detail::size_of_nat(size), layout);
}

inline Word array_replicate(Word count, InPlace element, ElementLayout layout) {
  const size_t size = detail::size_of_nat(count);
  Word array = new_array(size, layout);
  const HeldElement held(element.words, layout);
  for (size_t i = 0; i != size; ++i) copy_element(element_at(array, i, layout), held.words, layout);
  for (uint32_t i = 0; i != layout.refs; ++i) {
    if (!is_small(held.words[i])) inc_by(held.words[i], size);
  }
  held.release(layout);
  return array;
}

inline Word array_set(Word array, Word index, InPlace element, ElementLayout layout) {
  array = unshared(array, layout);
  const size_t position = detail::checked_index(array, index);
  const HeldElement old(element_at(array, position, layout), layout);
  copy_element(element_at(array, position, layout), element.words, layout);
  note_store(array, position, layout);
  old.release(layout);
  return array;
}

inline Word array_swap(Word array, Word first, Word second, ElementLayout layout) {
  array = unshared(array, layout);
  const size_t left = detail::checked_index(array, first);
  const size_t right = detail::checked_index(array, second);
  const HeldElement was_left(element_at(array, left, layout), layout);
  const HeldElement was_right(element_at(array, right, layout), layout);
  copy_element(element_at(array, left, layout), was_right.words, layout);
  copy_element(element_at(array, right, layout), was_left.words, layout);
  note_store(array, left, layout);
  note_store(array, right, layout);
  return array;
}

inline Word array_push(Word array, InPlace element, ElementLayout layout) {
  array = unshared(array, layout, 1);
  if (as_array(array)->size == as_array(array)->capacity) array = detail::reserve_array(array, 1, layout);
  copy_element(element_at(array, as_array(array)->size++, layout), element.words, layout);
  return array;
}

inline Word array_pop(Word array, ElementLayout layout) {
  array = unshared(array, layout);
  if (as_array(array)->size == 0) return array;
  const size_t size = --as_array(array)->size;
  if (layout.refs != 0 && detail::has_log(array)) detail::log_shrinking(array, size);
  HeldElement(element_at(array, size, layout), layout).release(layout);
  return array;
}

inline Word array_release(Word array, Word index, ElementLayout layout) {
  if (layout.refs == 0 || !is_unique(array) || !has_element(array, index)) return array;
  Word* references = references_at(array, detail::index_of_nat(index), layout);
  const HeldElement old(references, layout);
  for (uint32_t i = 0; i != layout.refs; ++i) references[i] = hole();
  old.release(layout);
  return array;
}

inline Word array_append(Word array, Word tail, ElementLayout layout) {
  return detail::append_array(array, tail, layout);
}

inline Word array_extract(Word array, Word start, Word stop, ElementLayout layout) {
  return detail::extract_array(array, detail::size_of_nat(start), detail::size_of_nat(stop), layout);
}

inline Word array_shrink(Word array, Word size, ElementLayout layout) {
  return detail::shrink_array(array, detail::size_of_nat(size), layout);
}

// These three only fill their rows of kPrimitives: the compiler writes steps of steps.h in their place.
inline Word array_size(Word array) { return size_of_array(array); }
inline bool array_has(Word array, Word index) { return has_element(array, index); }
inline uint64_t array_get(Word array, Word index) { return word_element(array, index); }

}  // namespace beans::interpreter
