// Representation by type. Every value is a short list of slots, each of which fits a register.
//
// A data type is flat or indirect. A flat value is the slots of its fields, and a tag if it has several
// constructors, which then share their slots. So enumerations are small integers, wrappers vanish,
// and tuples, small structures, Option and Except live in registers, and lie inline in arrays and
// cells. An indirect value is one word: a pointer to a cell, or a constructor that has nothing to store.
// Only recursive and large types are indirect.
#pragma once

#include <vector>

#include "compiler/ir/types.h"
#include "compiler/repr/abi.h"

namespace beans::repr {

enum class Slot : uint8_t {
  Pointer,  // always a reference
  Word,     // a reference or a small value
  Number,   // a Nat or Int: nearly always a small value
  Token,
  Address,  // never counted: of a context's hole, a fork's frame, an element or static data
  U64,
  F64,
  U32,
  F32,
  U16,
  U8,
};

// Whether releasing the slot may free a cell or an array. A big number holds nothing.
constexpr bool may_hold_others(Slot slot) { return slot == Slot::Pointer || slot == Slot::Word; }
constexpr bool is_reference(Slot slot) { return may_hold_others(slot) || slot == Slot::Number; }
uint32_t bytes_of(Slot slot);

// Slots side by side in memory: the inside of a cell, or an element of an array.
struct Record {
  std::vector<Slot> slots;
  std::vector<uint32_t> offsets;                // in bytes
  std::vector<std::vector<uint32_t>> of_field;  // for each field, where its slots are in `slots`
  uint32_t references = 0;
  uint32_t words = 0;
};

Record make_record(const std::vector<std::vector<Slot>>& fields);

struct Layout {
  std::vector<Slot> slots;
  bool is_indirect = false;
  bool tagged = false;  // flat, with the constructor in its last slot
  // Indirect: each constructor's cell, of no words if it needs none.
  // Flat: only `of_field` is set, and refers to this layout's own slots.
  std::vector<Record> constructors;

  uint32_t references() const;
};

class Layouts {
 public:
  explicit Layouts(const ir::TypeTable& types);

  const Layout& operator[](ir::TypeId type) const { return layouts_[type.index]; }
  // The size of the cell that this constructor allocates; 0 if it allocates none.
  uint32_t cell_words(ir::TypeId type, uint32_t ctor) const;

 private:
  const Layout& compute(ir::TypeId type);
  void lay_out_flat(ir::TypeId type);
  std::vector<std::vector<Slot>> field_slots(const ir::Constructor& constructor);

  const ir::TypeTable& types_;
  std::vector<Layout> layouts_;
  std::vector<bool> done_;
};

}  // namespace beans::repr
