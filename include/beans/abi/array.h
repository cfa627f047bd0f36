// Arrays that hold their elements inline, updated in place when unique.
//
// An element is a scalar, a Word, a Unit, or a trivially copyable structure that starts with
// `T::kRefs` Words. Indices and sizes are borrowed Nats. A bad index ends the program. The functions
// that end in _unique require an array that is known to be unique and ST.
#pragma once

#include <beans/abi/count.h>

namespace beans {

struct Array : Object {
  size_t size;
  size_t capacity;
};

static_assert(sizeof(Array) % sizeof(void*) == 0, "the elements follow directly");

template <class T, class = void>
inline constexpr unsigned kRefsIn = 0;
template <>
inline constexpr unsigned kRefsIn<Word> = 1;
template <class T>
inline constexpr unsigned kRefsIn<T, decltype(void(T::kRefs))> = T::kRefs;

struct ElementLayout {
  uint32_t bytes;
  uint32_t refs;
};

template <class T>
constexpr ElementLayout layout_of() {
  constexpr size_t kBytes = sizeof(T[1]);
  static_assert(kRefsIn<T> == 0 || kBytes / 8 < kManyRefs, "an element this large goes in a cell");
  return {kBytes, kRefsIn<T>};
}

constexpr uint16_t array_tag(ElementLayout layout) {
  return static_cast<uint16_t>(kArrayTag + (layout.refs == 0 ? 0 : layout.bytes / 8));
}

BEANS_INLINE Array* as_array(Word array) { return static_cast<Array*>(array); }

template <class T>
BEANS_INLINE T* array_data(Word array) {
  return reinterpret_cast<T*>(as_array(array) + 1);
}

// An empty array with room for at least `capacity` elements.
[[gnu::returns_nonnull]] Word alloc_array(size_t capacity, ElementLayout layout) noexcept;

namespace detail {
// Consumes an array and gives a unique one with the same elements and room for `extra` more.
[[gnu::cold, gnu::returns_nonnull]] Word reserve_array(Word array, size_t extra,
                                                       ElementLayout layout) noexcept;
Word append_array(Word array, Word tail, ElementLayout layout) noexcept;
Word extract_array(Word array, size_t start, size_t stop, ElementLayout layout) noexcept;
Word shrink_array(Word array, size_t size, ElementLayout layout) noexcept;
[[noreturn, gnu::cold]] void bad_index(Word array, size_t position) noexcept;
// For an array with a log: the element may now hold an ST object, or those from `size` on are gone.
[[gnu::cold]] void log_write(Word array, size_t position) noexcept;
[[gnu::cold]] void log_shrinking(Word array, size_t size) noexcept;

BEANS_INLINE bool has_log(const Object* array) { return BEANS_UNLIKELY(array->tag >= kLoggedArrayTag); }

// A Nat as a size. One that is not small exceeds every real size.
BEANS_INLINE size_t size_of_nat(Word nat) { return is_small(nat) ? from_small(nat) : SIZE_MAX; }

// A capacity is a hint, so an absurd one is not taken at its word.
BEANS_INLINE size_t believed_capacity(Word nat) {
  const size_t wanted = size_of_nat(nat);
  return wanted <= (size_t{1} << 30U) ? wanted : 0;
}

// A Nat as an index, by one rotation: a pointer's low bit ends up on top, beyond every size.
BEANS_INLINE size_t index_of_nat(Word nat) {
  const uintptr_t bits = bits_of(nat) - 1;
  return (bits >> 1U) | (bits << 63U);
}

BEANS_INLINE size_t checked_index(Word array, Word index) {
  check_live(array);
  const size_t position = index_of_nat(index);
  if (BEANS_UNLIKELY(position >= as_array(array)->size)) bad_index(array, position);
  return position;
}

template <class T>
BEANS_INLINE Word* refs_of(T& element) {
  return reinterpret_cast<Word*>(&element);
}

template <class T>
BEANS_INLINE void dec_element(T element) {
  for (unsigned i = 0; i != kRefsIn<T>; ++i) dec(refs_of(element)[i]);
}

// Follows every store over an element, so that marking the array again need not look at the others.
template <class T>
BEANS_INLINE void note_store(Word array, size_t position) {
  if (kRefsIn<T> == 0 || !has_log(array)) return;
  for (unsigned i = 0; i != kRefsIn<T>; ++i) {
    if (!is_small(refs_of(array_data<T>(array)[position])[i])) return log_write(array, position);
  }
}

template <class T>
BEANS_INLINE Word unshared(Word array) {
  return is_unique(array) ? array : reserve_array(array, 0, layout_of<T>());
}
}  // namespace detail

template <class T>
BEANS_INLINE Word array_with_capacity(Word capacity) {
  return alloc_array(detail::believed_capacity(capacity), layout_of<T>());
}

template <class T>
BEANS_INLINE Word array_size(Word array) {
  check_live(array);
  const size_t size = as_array(array)->size;
  if (size > SIZE_MAX / 8) __builtin_unreachable();  // spares arithmetic on it some overflow checks
  return to_small(size);
}

// `index < size`, in the form that lets the check in the access after it fold away.
template <class T>
BEANS_INLINE bool array_has(Word array, Word index) {
  check_live(array);
  return detail::index_of_nat(index) < as_array(array)->size;
}

// The result is borrowed from the array.
template <class T>
BEANS_INLINE T array_get(Word array, Word index) {
  return array_data<T>(array)[detail::checked_index(array, index)];
}

template <class T>
BEANS_INLINE Word array_set_unique(Word array, Word index, T element) {
  const size_t position = detail::checked_index(array, index);
  T& place = array_data<T>(array)[position];
  const T old = place;
  place = element;
  detail::note_store<T>(array, position);
  detail::dec_element<T>(old);
  return array;
}

template <class T>
BEANS_INLINE Word array_set(Word array, Word index, T element) {
  return array_set_unique<T>(detail::unshared<T>(array), index, element);
}

template <class T>
BEANS_INLINE Word array_swap_unique(Word array, Word first, Word second) {
  const size_t left = detail::checked_index(array, first);
  const size_t right = detail::checked_index(array, second);
  T* elements = array_data<T>(array);
  const T saved = elements[left];
  elements[left] = elements[right];
  elements[right] = saved;
  detail::note_store<T>(array, left);
  detail::note_store<T>(array, right);
  return array;
}

template <class T>
BEANS_INLINE Word array_swap(Word array, Word first, Word second) {
  return array_swap_unique<T>(detail::unshared<T>(array), first, second);
}

template <class T>
BEANS_INLINE Word array_push_unique(Word array, T element) {
  const size_t size = as_array(array)->size;
  if (BEANS_UNLIKELY(size == as_array(array)->capacity))
    array = detail::reserve_array(array, 1, layout_of<T>());
  as_array(array)->size = size + 1;
  array_data<T>(array)[size] = element;
  return array;
}

template <class T>
BEANS_INLINE Word array_push(Word array, T element) {
  return array_push_unique<T>(is_unique(array) ? array : detail::reserve_array(array, 1, layout_of<T>()),
                              element);
}

template <class T>
BEANS_INLINE Word array_pop_unique(Word array) {
  if (as_array(array)->size == 0) return array;
  const size_t size = --as_array(array)->size;
  if (kRefsIn<T> != 0 && detail::has_log(array)) detail::log_shrinking(array, size);
  detail::dec_element<T>(array_data<T>(array)[size]);
  return array;
}

template <class T>
BEANS_INLINE Word array_pop(Word array) {
  return array_pop_unique<T>(detail::unshared<T>(array));
}

template <class T>
BEANS_INLINE Word array_release_unique(Word array, Word index) {
  if constexpr (kRefsIn<T> != 0) {
    if (!array_has<T>(array, index)) return array;
    T& place = array_data<T>(array)[detail::index_of_nat(index)];
    const T old = place;
    for (unsigned i = 0; i != kRefsIn<T>; ++i) detail::refs_of(place)[i] = hole();
    detail::dec_element<T>(old);
  }
  return array;
}

// If the array is unique and has that element, drops it and leaves a hole, so that a copy of the element
// taken before can be updated in place. The hole must not be read.
template <class T>
BEANS_INLINE Word array_release(Word array, Word index) {
  return kRefsIn<T> != 0 && is_unique(array) ? array_release_unique<T>(array, index) : array;
}

template <class T>
Word array_replicate(Word count, T element) {
  const size_t size = detail::size_of_nat(count);
  Word array = alloc_array(size, layout_of<T>());
  as_array(array)->size = size;
  T* data = array_data<T>(array);
  for (size_t i = 0; i != size; ++i) data[i] = element;
  for (unsigned i = 0; i != kRefsIn<T>; ++i) {
    if (!is_small(detail::refs_of(element)[i])) inc_by(detail::refs_of(element)[i], size);
  }
  detail::dec_element<T>(element);
  return array;
}

// Borrows `tail`.
template <class T>
BEANS_INLINE Word array_append(Word array, Word tail) {
  return detail::append_array(array, tail, layout_of<T>());
}

// A copy of the part of a borrowed array that lies in [start, stop).
template <class T>
BEANS_INLINE Word array_extract(Word array, Word start, Word stop) {
  return detail::extract_array(array, detail::size_of_nat(start), detail::size_of_nat(stop), layout_of<T>());
}

// Keeps at most the first `size` elements.
template <class T>
BEANS_INLINE Word array_shrink(Word array, Word size) {
  return detail::shrink_array(array, detail::size_of_nat(size), layout_of<T>());
}

}  // namespace beans
