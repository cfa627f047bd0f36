// The layout of heap objects: an 8-byte header, then the references, then scalar bytes.
//
// The sign of the count is the object's tag. Above zero it is single-threaded (ST): it belongs to
// one fiber and is counted with plain arithmetic. Below zero it is multi-threaded (MT) and counted
// atomically, downwards. At zero it is persistent and never counted. An MT object reaches only MT
// and persistent objects.
#pragma once

#include <cstddef>
#include <cstdint>

#define BEANS_INLINE [[gnu::always_inline]] inline
#define BEANS_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define BEANS_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)

namespace beans {

struct Object {
  int32_t count;
  uint16_t tag;   // a constructor's index, or one of the kinds below
  uint8_t refs;   // how many references follow the header; in an array, how many lead each element
  uint8_t words;  // the size of a small cell, header included; 0 for a large block or static data
};

static_assert(sizeof(Object) == sizeof(void*), "a cell is indexed in words, its header included");

// Every counted value: a pointer to an object or, with the low bit set, a small value.
using Word = Object*;

// The value of a type that has only one.
struct Unit {};

// Tags below this one are free for constructors.
// A closure of generated code. Its first reference is the address of its table, with the low bit set.
inline constexpr uint16_t kClosureTag = 0xFCFF;
inline constexpr uint16_t kStringTag = 0xFD00;
inline constexpr uint16_t kBigNumberTag = 0xFD01;
inline constexpr uint16_t kRefTag = 0xFD02;
inline constexpr uint16_t kThunkTag = 0xFD03;
// From here on, the header alone does not say how to walk or free the object.
inline constexpr uint16_t kFirstSpecialTag = 0xFD04;
inline constexpr uint16_t kTaskTag = 0xFD04;
inline constexpr uint16_t kPromiseTag = 0xFD05;
inline constexpr uint16_t kExternalTag = 0xFD06;
// An array's tag is one of these plus the words in an element that holds references.
inline constexpr uint16_t kArrayTag = 0xFE00;
// A large array that has been marked, and since then keeps a log of the elements that are written.
inline constexpr uint16_t kLoggedArrayTag = 0xFF00;

// In `refs`: the number does not fit, and stands in the prefix of the large block.
inline constexpr uint8_t kManyRefs = 0xFF;

// A count at or below this is stuck: it no longer changes, and its object is never freed.
inline constexpr int32_t kStuckLimit = -(1 << 30);
// Midway in the stuck range, so that updates that race with sticking cannot leave the range.
inline constexpr int32_t kStuckCount = kStuckLimit + kStuckLimit / 2;

BEANS_INLINE uintptr_t bits_of(const Object* value) { return reinterpret_cast<uintptr_t>(value); }
BEANS_INLINE Word from_bits(uintptr_t bits) { return reinterpret_cast<Word>(bits); }
BEANS_INLINE bool is_small(const Object* value) { return (bits_of(value) & 1U) != 0; }
BEANS_INLINE Word to_small(uintptr_t small) { return from_bits(small * 2 + 1); }
BEANS_INLINE uintptr_t from_small(const Object* value) { return bits_of(value) >> 1U; }
// The first release's names for those two.
BEANS_INLINE Word box(uintptr_t small) { return to_small(small); }
BEANS_INLINE uintptr_t unbox(const Object* value) { return from_small(value); }
// What stands in a reference's place while it holds nothing.
BEANS_INLINE Word hole() { return to_small(0); }

// The references that follow a cell's header.
BEANS_INLINE Word* fields(Word cell) { return reinterpret_cast<Word*>(cell + 1); }

// The header of a literal. Static data may refer only to static data, and is never written.
constexpr Object static_header(uint16_t tag, size_t refs = 0) {
  return {0, tag, static_cast<uint8_t>(refs < kManyRefs ? refs : 0), 0};
}

// Flushes the program's output, prints "beans: MESSAGE" on standard error, and exits with 1.
[[noreturn, gnu::cold]] void fatal(const char* message) noexcept;
[[noreturn, gnu::cold]] void out_of_memory() noexcept;

}  // namespace beans
