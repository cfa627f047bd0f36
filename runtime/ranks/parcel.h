// Values as words. A parcel lists each object once, after all that it refers to, and then the roots. So it
// keeps sharing, has no cycle, and neither end needs a stack as deep as the value.
//
// A reference in a parcel is a small value as it is, or twice the index of an earlier object.
#pragma once

#include "runtime/base/alarm_clock.h"
#include "runtime/ranks/numbering.h"
#include "runtime/ranks/shelf.h"
#include "runtime/ranks/stay.h"

namespace beans::detail {

// A record's first word has its kind in the low byte, and the `operand` above that.
enum class Record : uint8_t {
  End,           // the roots follow
  Cell,          // operand: a CellShape. Then its words; a closure has its table's number for the first
  Array,         // operand: a CellShape for an element. Then the size, an element's bytes, and the elements
  String,        // then its text
  BigNumber,     // then its signed size, and its limbs
  Task,          // a finished one. Then its result
  Thunk,         // an evaluated one. Then its value
  PendingThunk,  // operand: its code. Then its closure
  Static,        // operand: its number in the catalogue
  FromSender,    // operand: its number on the shelf, where the sender has put it
  FromReceiver,  // the same, for one that the receiver has put there
  // These two make no object.
  Shelve,    // operand: the number under which to keep the latest object
  Constant,  // operand: its number in the catalogue. Then its value
};

struct CellShape {
  static constexpr uint64_t kLimit = uint64_t{1} << 20U;  // of `refs` and `words`

  uint64_t tag;
  uint64_t refs;
  uint64_t words;  // without the header

  uint64_t operand() const { return (words * kLimit + refs) << 16U | tag; }
  static CellShape of(uint64_t operand) {
    return {operand & 0xFFFFU, (operand >> 16U) % kLimit, (operand >> 16U) / kLimit};
  }
};

// The two ends of a parcel, as one of them sees them.
struct Route {
  const Numbering& numbering;
  Shelf& shelf;
  int peer;
};

struct Packing {
  Time most_cost = Time::max();
  bool shelves = false;                  // large values that have other owners, and so may be sent again
  const CatalogueEntry* code = nullptr;  // what is to run on the values
};

struct Packed {
  Stay stay = Stay::No;
  Time cost{};          // an estimate for both ends, as far as it got
  Time shelved_cost{};  // the part of that which later parcels are spared
};

// Appends a parcel of borrowed values that are not ST. Unless they must stay, the caller must send it.
Packed pack(std::span<const Word> roots, const Route& route, const Packing& packing, Words& out);

// What `pack` would say of the ST objects that a private task holds. Only their owner may call it.
Packed estimate_unmarked(Task* task, Time most_cost);
// Why no parcel can hold this object, whatever its parts are.
Stay stay_for(Word object);

// Gives owned values that are not ST, or throws Malformed and leaks nothing.
std::vector<Word> unpack(Reader& reader, size_t root_count, const Route& route);

// What it costs to move so many words in so many records.
constexpr Time cost_of(size_t words, size_t records) { return Time(12 * words + 60 * records); }

}  // namespace beans::detail
