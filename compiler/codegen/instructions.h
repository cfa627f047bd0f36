// Translates the instructions of one function, one at a time.
#pragma once

#include <optional>

#include "compiler/codegen/closures.h"
#include "compiler/codegen/values.h"
#include "compiler/rc/ownership.h"

namespace beans::codegen {

// By function: the value of a constant that is static data.
using StaticConstants = std::vector<std::optional<Value>>;

// The value of a constant that only builds data from literals and other such constants.
std::optional<Value> evaluate_static(Module& module, const Closures& closures, const StaticConstants& known,
                                     const ir::Function& constant);

// A literal, unless it is a number too large for a word.
std::optional<Value> static_literal(Module& module, ir::TypeId type, const ir::Instr& literal);

// A value of a flat type, or a constructor that needs no cell.
Value construct_flat(const repr::Layout& layout, uint32_t ctor, const std::vector<Value>& fields);

class Instructions {
 public:
  Instructions(Statements& out, Closures& closures, const StaticConstants& constants,
               const ir::Function& function);

  // A context points to the word that will hold its finished value. That word must outlive every
  // block, so it is declared at the top of the function.
  void declare_roots();
  void write(const ir::Instr& instr);

  Values& values() { return values_; }
  const Value& value(ir::VarId var) const { return values_[var]; }
  const Slots& slots_of(ir::VarId var) const { return module_.slots_of(function_.type_of(var)); }
  // The slots of all these variables in a row.
  Expressions flatten(const std::vector<ir::VarId>& vars);

 private:
  // How a token is used further on.
  struct TokenUses {
    bool freed = false;
    bool relies_on_fields = false;
    uint32_t words = 0;  // of its memory; 0 if that is not known
  };

  void survey_tokens();
  bool may_overwrite_cells(const ir::Instr& instr) const;
  Value compute(const ir::Instr& instr);
  std::vector<Value> values_of(const std::vector<ir::VarId>& vars, size_t first = 0);
  const repr::Layout& layout_of(ir::VarId var) const { return module_.layouts[function_.type_of(var)]; }
  std::string_view name_of(ir::VarId var) const { return function_.vars[var.index].name; }

  Value literal(const ir::Instr& instr);
  void mark_borrows(std::string_view hook, const std::vector<ir::VarId>& lent);
  Value call(const ir::Instr& instr);
  Value make_array(const ir::Instr& instr);
  // In forks.cpp.
  Value fork(const ir::Instr& instr);
  Value await(const ir::Instr& instr);
  // In primitive_calls.cpp.
  Value call_primitive(const ir::Instr& instr);
  // In cell_instructions.cpp.
  Value construct(const ir::Instr& instr);
  Value construct_in_token(const ir::Instr& instr, const repr::Record& record, const Expressions& contents);
  Value project(const ir::Instr& instr);
  void open(const ir::Instr& instr);
  Value reset(const ir::Instr& instr);
  Value reserve(const ir::Instr& instr);
  ir::TypeId reserved_type(const ir::Instr& reserve) const;
  void free_token(ir::VarId token);
  bool always_has_memory(const ir::Instr& reset) const;

  Statements& out_;
  Module& module_;
  Code& code_;
  Closures& closures_;
  const StaticConstants& constants_;
  const ir::Function& function_;
  ir::Definitions definitions_;
  Values values_;
  std::vector<TokenUses> token_uses_;
};

}  // namespace beans::codegen
