// Which Nats of a program are below 2^64, and which of those are likely to be too large for a small value.
#pragma once

#include <vector>

#include "compiler/ir/analysis/definitions.h"

namespace beans::opt {

// The number of bits of a literal, or -1 for anything else.
int literal_bits(const ir::Instr* instr);
// k, if the literal is 2^k and k is at most 64; else -1.
int exponent_of_two(const ir::Instr* instr);

class WordSized {
 public:
  WordSized(const ir::Program& program, const std::vector<ir::FunctionId>& roots);

  bool fits(ir::FunctionId function, ir::VarId var) const { return !may_exceed_[node(function, var)]; }
  // It fits, and may come from all 64 bits of a word.
  bool is_wide(ir::FunctionId function, ir::VarId var) const {
    return fits(function, var) && is_wide_[node(function, var)];
  }

 private:
  uint32_t node(ir::FunctionId function, ir::VarId var) const { return first_[function.index] + var.index; }
  void constrain(const ir::Program& program, ir::FunctionId id);
  void constrain_primitive(ir::FunctionId id, const ir::Instr& instr, const ir::Definitions& definitions);
  void flow(uint32_t from, uint32_t to);

  std::vector<uint32_t> first_;  // each function's variables, and after all of those each one's result
  ir::Graph exceeds_with_;
  ir::Graph wide_with_;
  std::vector<uint32_t> exceeding_;
  std::vector<uint32_t> wide_;
  std::vector<bool> may_exceed_;
  std::vector<bool> is_wide_;
};

}  // namespace beans::opt
