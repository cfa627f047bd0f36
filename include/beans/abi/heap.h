// Allocation. Small cells come from the worker's free lists, inline; the rest from malloc.
// Every new object has one reference, and its body is not initialised.
#pragma once

#include <beans/abi/object.h>
#include <beans/abi/observe.h>
#include <beans/abi/worker.h>

namespace beans {

namespace detail {
[[gnu::cold, gnu::returns_nonnull]] Word refill_and_take(size_t words) noexcept;
[[gnu::cold]] void spill_and_give(Word cell, size_t words) noexcept;
[[gnu::returns_nonnull]] Word alloc_large(size_t bytes, uint16_t tag, size_t refs) noexcept;
void free_large(Word object) noexcept;

BEANS_INLINE Word take_cell(size_t words) {
  FreeList& list = this_worker()->free_cells[words];
  Word cell = list.head;
  if (BEANS_UNLIKELY(cell == nullptr)) return refill_and_take(words);
  list.head = fields(cell)[0];
  ++list.room;
  return cell;
}

BEANS_INLINE void give_cell(Word cell, size_t words) {
  FreeList& list = this_worker()->free_cells[words];
  const size_t room = list.room;
  if (BEANS_UNLIKELY(room == 0)) return spill_and_give(cell, words);
  Word head = list.head;
  list.room = room - 1;
  list.head = cell;
  fields(cell)[0] = head;
}

// Under `--rc=shared` a reference that was found to be the only one is still given up by an atomic write.
BEANS_INLINE void drop_only_reference(Word object) {
  // Relaxed: no other thread has it. The write is that of count.cpp's decrement.
  if (!all_is_shared() || __atomic_load_n(&object->count, __ATOMIC_RELAXED) != -1) return;
  count_event(Event::AtomicOp);
  __atomic_fetch_add(&object->count, 1, __ATOMIC_ACQ_REL);
}
}  // namespace detail

// The size class for `bytes`, header included. A free cell needs a word for its link.
constexpr size_t words_for(size_t bytes) { return bytes <= 16 ? 2 : (bytes + 7) / 8; }

// An object of `bytes` bytes, header included, that starts with `refs` references.
BEANS_INLINE Word alloc_object(uint16_t tag, size_t bytes, size_t refs = 0) {
  if (bytes > kMaxSmallWords * 8) return detail::alloc_large(bytes, tag, refs);
  const size_t words = words_for(bytes);
  const Object header{first_count(), tag, static_cast<uint8_t>(refs), static_cast<uint8_t>(words)};
  if constexpr (kObserved) return observed::alloc(words * 8, header);
  Word cell = detail::take_cell(words);
  *cell = header;
  return cell;
}

// A cell of `Words` words, header included. Any size will do.
template <size_t Words>
BEANS_INLINE Word alloc_cell(uint16_t tag, size_t refs) {
  return alloc_object(tag, Words * 8, refs);
}

// Frees the memory of a unique object and leaves its fields alone.
BEANS_INLINE void free_memory(Word object) {
  detail::drop_only_reference(object);
  if constexpr (kObserved) return observed::free(object);
  if (BEANS_UNLIKELY(object->words == 0)) return detail::free_large(object);
  detail::give_cell(object, object->words);
}

// As free_memory, for a cell from alloc_cell<Words>.
template <size_t Words>
BEANS_INLINE void free_cell(Word cell) {
  if constexpr (kObserved || Words > kMaxSmallWords) {
    free_memory(cell);
  } else {
    detail::drop_only_reference(cell);
    detail::give_cell(cell, words_for(Words * 8));
  }
}

// Gives a unique small cell to another constructor of the same size.
BEANS_INLINE void retag_cell(Word cell, uint16_t tag, uint8_t refs) {
  cell->tag = tag;
  cell->refs = refs;
}

// Moves a unique object into a block of `bytes` bytes, and keeps as much of it as fits.
[[nodiscard, gnu::returns_nonnull]] Word resize_object(Word object, size_t bytes) noexcept;

// An object that stands for something outside the heap, such as an open file.
struct External : Object {
  void (*finalize)(void* data);  // runs once, when the last reference dies; it may block
  void* data;
};

inline Word alloc_external(void* data, void (*finalize)(void* data)) {
  auto* external = static_cast<External*>(alloc_object(kExternalTag, sizeof(External)));
  external->finalize = finalize;
  external->data = data;
  return external;
}

BEANS_INLINE void* external_data(Word external) { return static_cast<External*>(external)->data; }

struct OpaqueKind;

// An object that the heap cannot see into, such as a task. It brings the code that walks and frees it.
struct Opaque : Object {
  const OpaqueKind* kind;
};

}  // namespace beans
