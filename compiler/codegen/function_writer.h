// Prints one function. Each register is a variable, and each block that several others lead to a label.
#pragma once

#include "compiler/codegen/debug_info.h"
#include "compiler/codegen/names.h"
#include "compiler/codegen/structures.h"
#include "compiler/lir/flow.h"

namespace beans::codegen {

class FunctionWriter {
 public:
  FunctionWriter(const Names& names, lir::FunctionId id, Structures& structures, Code& code,
                 DebugInfo& debug_info);
  void write();

 private:
  std::string variable(lir::Register which) const;
  std::string expression(lir::Operand operand) const;
  Expressions expressions(const std::vector<lir::Operand>& operands) const;

  // In control_flow.cpp.
  void name_parameters(DebugInfo& debug_info);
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

  const Names& names_;
  Structures& structures_;
  lir::FunctionId id_;
  const lir::Function& function_;
  const lir::Flow flow_;
  const bool loops_ = flow_.has_loop();
  Code& code_;
  std::map<lir::Register, std::string> parameters_;
  std::vector<size_t> sizes_;  // by block: with those of its arms
};

}  // namespace beans::codegen
