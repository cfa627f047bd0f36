// The one header of a generated program: the runtime's inline paths, and a few forms that only the
// code generator uses.
#pragma once

#define BEANS_GENERATED

#include <beans/abi/array.h>
#include <beans/abi/catalogue.h>
#include <beans/abi/fork.h>
#include <beans/abi/lazy.h>
#include <beans/abi/modular.h>
#include <beans/abi/ranges.h>
#include <beans/abi/ref.h>
#include <beans/abi/task.h>
#include <beans/abi/trampoline.h>
#include <beans/abi/values.h>
#include <beans/program.h>

// These are macros because they are cheaper to compile.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define BEANS_SMALL(number) ((::beans::Word)(uintptr_t{number} * 2 + 1))
// The slot that lies `offset` bytes after an address.
#define BEANS_AT(Type, address, offset) (*(Type*)((char*)(address) + offset))
#define BEANS_ELEMENT(array, index, bytes) ((Word*)((char*)(array) + sizeof(Array) + (index)*bytes))
// NOLINTEND(bugprone-macro-parentheses)

namespace beans {

// For code that is seldom run: a call is quicker to compile than the inline path.
template <auto Function, class... Arguments>
[[gnu::noinline]] auto outlined(Arguments... arguments) {
  return Function(arguments...);
}

// An entry of a closure's table. The caller casts it to its real type.
using Entry = void (*)();

BEANS_INLINE Entry entry_of(Word closure, size_t number) {
  check_live(closure);
  count_event(Event::IndirectCall);
  return reinterpret_cast<const Entry*>(bits_of(fields(closure)[0]) - 1)[number - 1];
}

BEANS_INLINE Word force_constant(LazyConstant* constant) { return force(constant->state, constant->compute); }
BEANS_INLINE Word start_fork(Fork* frame, const ForkKind* kind) { return fork_task(*frame, *kind); }

// Big numbers are rare, so their counting stays out of line.
namespace detail {
[[gnu::cold, gnu::noinline]] inline void inc_big_number(Word number) { inc_object(number); }
[[gnu::cold, gnu::noinline]] inline void dec_big_number(Word number) { dec_object(number); }
}  // namespace detail

BEANS_INLINE void inc_number(Word number) {
  if (BEANS_UNLIKELY(!is_small(number))) detail::inc_big_number(number);
}

BEANS_INLINE void dec_number(Word number) {
  if (BEANS_UNLIKELY(!is_small(number))) detail::dec_big_number(number);
}

BEANS_INLINE uintptr_t constructor_of(Word value) { return is_small(value) ? from_small(value) : value->tag; }

// Whether an owned value has another owner. This only chooses between two versions of a function, so
// a stale answer does no harm.
BEANS_INLINE bool is_shared(Word value) {
  if (is_small(value)) return false;
  const int32_t count = detail::peek_count(value);
  return BEANS_UNLIKELY(count != 1) && count != -1;
}

BEANS_INLINE bool is_exclusive(Word value) { return !is_small(value) && detail::is_only_reference(value); }

// As is_shared, if its count is atomic too. The update that asks then gives up on reuse.
BEANS_INLINE bool is_contended(Word value) {
  if (is_small(value) || BEANS_LIKELY(detail::peek_count(value) >= -1)) return false;
  count_reuse(false);
  return true;
}

// Fills `copy` with the slots of `cell`, and counts nothing.
template <size_t Words>
BEANS_INLINE Word copy_for_reuse(Word copy, Word cell) {
  __builtin_memcpy(copy + 1, cell + 1, (Words - 1) * 8);
  return copy;
}

// An array whose `size` elements are yet to be stored.
template <class T>
BEANS_INLINE Word array_to_fill(size_t size) {
  Word array = alloc_array(size, layout_of<T>());
  as_array(array)->size = size;
  return array;
}

// The bits of a slot, and a slot from bits.
template <class T>
BEANS_INLINE uint64_t save(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T[1]));
  return bits;
}

template <class T>
BEANS_INLINE T restore(uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T[1]));
  return value;
}

[[noreturn]] BEANS_INLINE void reached_unreachable() { fatal("unreachable code was reached"); }

}  // namespace beans
