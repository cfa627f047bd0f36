// An innermost loop, and where the values in it come from.
#pragma once

#include <optional>

#include "compiler/lir/flow.h"

namespace beans::lir {

class Loop {
 public:
  // A way back to the header.
  struct Turn {
    BlockId from;
    const Value* args;
  };

  // An array that each turn hands to the next, perhaps updated.
  struct Carried {
    size_t pushes = 0;        // instructions, not turns
    bool is_indexed = false;  // its elements are read or written
    bool is_updated = false;
    bool may_copy = false;  // some update tests whether it is unique
    bool escapes = false;   // it is counted, or used otherwise than by those operations
  };

  // Those that are entered only at their headers. They describe the function as it is now.
  static std::vector<Loop> innermost_of(const Function& function, const Flow& flow);

  BlockId header() const { return blocks[0]; }
  bool contains(BlockId block) const { return positions_.contains(block); }
  // Whether every turn passes through the block.
  bool is_always_run(BlockId block) const { return always_run_.contains(block); }

  // Whether some instruction in it works on an array.
  bool uses_array() const;

  // The same value, before any copies.
  Operand original(Operand value) const;
  // Null unless an instruction of the loop sets that original.
  const Instr* definition(Operand value) const;
  // Whether the original is a constant, is set before the loop, or is a parameter that no turn changes.
  bool is_fixed(Operand value) const;
  // The originals that may reach it through the parameters of blocks other than the header.
  Value sources(Operand value) const;
  // The parameter of the header of which this array is a later state.
  std::optional<Register> carrier(Operand array) const;

  std::vector<BlockId> blocks;   // each after those that lead to it within a turn
  std::vector<BlockId> entries;  // the blocks outside that jump to the header
  std::vector<Turn> turns;
  std::map<Register, Carried> carried;

 private:
  Loop(const Function& function, const Flow& flow, std::vector<BlockId> members);
  void trace_block(BlockId id, const Flow& flow);
  void find_always_run();
  void find_carried();
  Operand first_state(Operand array) const;

  const Function* function_;
  std::map<BlockId, size_t> positions_;
  std::set<BlockId> always_run_;
  RegisterSet changing_;
  std::map<Register, Operand> copies_;
  std::map<Register, Operand> first_states_;
  std::map<Register, const Instr*> definitions_;
  std::map<Register, Value> merged_;  // by parameter: its arguments, where they differ
};

}  // namespace beans::lir
