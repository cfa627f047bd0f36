// Static data as the runtime reads it: bytes, and the addresses that a back end must fill in.
#pragma once

#include <vector>

#include "compiler/lir/lir.h"

namespace beans::lir {

// Slots side by side, as a C structure has them.
struct Packing {
  explicit Packing(const Slots& slots);
  // As the bits of the runtime's ElementLayout.
  uint64_t layout() const { return bytes | uint64_t{references} << 32U; }

  std::vector<uint32_t> offsets;
  uint32_t bytes = 0;
  uint32_t references = 0;
};

struct DataLayout {
  // A word that holds an address.
  struct Pointer {
    enum class Kind : uint8_t {
      Datum,     // what an operand of the datum `target` is
      Inside,    // the byte `target` of this datum
      Entry,     // the function `target`, for the program to call
      Callback,  // the same, for the runtime to call
    };

    size_t word;
    Kind kind;
    uint64_t target;
  };

  // Datum::Kind::Code has no words.
  explicit DataLayout(const Datum& datum);

  std::vector<uint64_t> words;
  std::vector<Pointer> pointers;
};

// What an operand of the datum adds to its address.
inline uint32_t tag_of(const Datum& datum) { return datum.kind == Datum::Kind::Table ? 1 : 0; }

}  // namespace beans::lir
