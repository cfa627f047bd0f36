// Translates one function of λRC. slots.cpp has its control flow, slots_values.cpp its instructions, and
// slots_cells.cpp those on data types.
#pragma once

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {

// What is known of the whole of λRC.
struct CallFacts {
  std::vector<bool> panics;  // by function
  ir::TailCycles cycles;
  std::vector<bool> needs_place;  // by function: it is the library's, and may have to say who called it
};

class Splitter {
 public:
  Splitter(Translation& translation, const CallFacts& calls, FunctionId id);

  void run();

 private:
  // How a token is used further on.
  struct TokenUses {
    bool is_freed = false;
    bool relies_on_fields = false;
    uint32_t words = 0;  // of its memory; 0 or UINT32_MAX if that is not known
  };

  const repr::Layout& layout_of(ir::VarId var) const { return translation_.layouts[source_.type_of(var)]; }
  const Slots& slots_of(ir::VarId var) const { return layout_of(var).slots; }
  std::string_view name_of(ir::VarId var) const { return source_.vars[var.index].name; }
  const Value& value(ir::VarId var) const { return values_[var.index]; }
  std::vector<Value> values_of(const std::vector<ir::VarId>& vars) const;
  void define(ir::VarId var, Value value);

  void define_parameters(BlockId block, const std::vector<ir::Param>& params);
  void write_block(const ir::Block& block, Span user_span);
  Operand selector(ir::VarId var);
  // Whether `var` has this label, by the cheapest test; or, if the flag is false, whether it has not.
  std::pair<Operand, bool> test(ir::VarId var, uint64_t label);
  void write_case(const ir::Exit& exit, Span user_span);

  bool needs_place(const ir::Instr& instr) const;
  Operand site(Span span);
  void write(const ir::Instr& instr);
  Value compute(const ir::Instr& instr);
  Value literal(const ir::Instr& instr);
  Operand big_number(const ir::Instr& literal);
  void mark_borrows(Op op, const std::vector<ir::VarId>& lent);
  Value call(const ir::Instr& instr);
  ClosureUse closure_use(ir::VarId closure) const;
  Value call_primitive(const ir::Instr& instr);
  Value apply(const ir::Instr& instr);
  Value access_range(const ir::Instr& instr);
  Value identify(const ir::Instr& instr);
  Value fork(const ir::Instr& instr);
  Value await(const ir::Instr& instr);

  void survey_tokens();
  bool always_has_memory(const ir::Instr& reset) const;
  ir::TypeId reserved_type(const ir::Instr& reserve) const;
  Value construct(const ir::Instr& instr);
  Operand construct_in_token(const ir::Instr& instr, const Record& record, const Value& contents);
  Value project(const ir::Instr& instr);
  void open(const ir::Instr& instr);
  Operand reset(const ir::Instr& instr);
  Operand reserve(const ir::Instr& instr);

  Translation& translation_;
  const CallFacts& calls_;
  FunctionId id_;
  const ir::Function& source_;
  const ir::Definitions definitions_;
  Builder out_;
  std::vector<Value> values_;  // by variable
  std::vector<BlockId> joins_;
  std::vector<bool> is_tested_index_;  // by variable
  std::vector<TokenUses> token_uses_;  // by variable
};

}  // namespace beans::lir
