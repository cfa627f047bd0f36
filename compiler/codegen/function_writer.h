// Prints one function. Each register is a variable, and each block that several others lead to a label.
#pragma once

#include "compiler/codegen/names.h"
#include "compiler/lir/flow.h"

namespace beans::codegen {

class FunctionWriter {
 public:
  FunctionWriter(Names& names, lir::FunctionId id, Code& code);

  // Its result, name and parameters.
  std::string head();
  void write();

 private:
  std::string variable(lir::Register which) const;
  std::string expression(lir::Operand operand) const;
  Expressions expressions(const std::vector<lir::Operand>& operands) const;
  lir::Slots slots_of(const std::vector<lir::Register>& registers) const;

  // In control_flow.cpp.
  void declare_variables();
  void write_from(lir::BlockId block);
  void write_arm(std::string_view head, lir::BlockId block);
  // Both give the block that is to follow, if there is one.
  lir::BlockId write_exit(const lir::Exit& exit);
  lir::BlockId write_jump(const lir::Exit& jump);

  // In instructions.cpp.
  void write_instr(const lir::Instr& instr);
  std::string call_of(const lir::Instr& instr);
  std::string call_of_primitive(const lir::Instr& instr);
  // How to call the runtime's inline function `name`.
  std::string callee(const std::string& name) const;

  Names& names_;
  lir::FunctionId id_;
  const lir::Function& function_;
  const lir::Flow flow_;
  Code& code_;
  std::vector<size_t> sizes_;  // by block: with those of its arms
};

}  // namespace beans::codegen
