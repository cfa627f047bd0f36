// Two ranks in one process, with a small catalogue, for the tests and the fuzzer of parcels.
#pragma once

#include "runtime/ranks/parcel.h"

namespace beans::support {

struct TwoRanks {
  enum Number : uint8_t { kLiteral, kTable, kTableWithEffects, kTableWithConstant, kCode, kConstant };

  static Word identity(Word closure) { return closure; }
  Word table(Number number) const { return static_cast<Word>(const_cast<void*>(entries[number].address)); }

  // From rank 0 to rank 1, unless it is the way back.
  detail::Packed pack(Word value, detail::Words& words, detail::Packing packing = {}, bool is_back = false) {
    mark_mt(value);
    return detail::pack({&value, 1}, {numbering, shelves[is_back ? 1 : 0], is_back ? 0 : 1}, packing, words);
  }
  Word unpack(const detail::Words& words, bool is_back = false) {
    detail::Reader reader(words);
    return detail::unpack(reader, 1, {numbering, shelves[is_back ? 0 : 1], is_back ? 1 : 0})[0];
  }

  // Whatever the words are, they give an error or a value that can be walked and freed. Says which.
  bool take_any(const detail::Words& words) {
    try {
      Word value = unpack(words);
      detail::Words again;
      pack(value, again, {}, true);
      dec(value);
      return true;
    } catch (const detail::Malformed&) {
      return false;
    }
  }

  Object literal = static_header(7);
  std::array<uint64_t, 3> tables{};
  LazyConstant constant{{LazyState::Done, to_small(5)}, nullptr};
  uint64_t needed = kConstant;
  std::array<CatalogueEntry, 6> entries{{
      {&literal, Listed::Value, Tie::None, nullptr, 0},
      {from_bits(reinterpret_cast<uintptr_t>(&tables[0]) + 1), Listed::Table, Tie::None, nullptr, 0},
      {from_bits(reinterpret_cast<uintptr_t>(&tables[1]) + 1), Listed::Table, Tie::Effects, nullptr, 0},
      {from_bits(reinterpret_cast<uintptr_t>(&tables[2]) + 1), Listed::Table, Tie::None, &needed, 1},
      {reinterpret_cast<const void*>(identity), Listed::Code, Tie::None, nullptr, 0},
      {&constant, Listed::Constant, Tie::None, nullptr, 0},
  }};
  detail::Numbering numbering{{entries.data(), entries.size()}};
  std::array<detail::Shelf, 2> shelves{detail::Shelf(2), detail::Shelf(2)};
};

}  // namespace beans::support
