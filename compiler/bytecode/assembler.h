// Writes one function as bytecode: control_flow.cpp its blocks, and instructions.cpp what is in them.
#pragma once

#include <optional>
#include <vector>

#include "compiler/bytecode/image.h"
#include "compiler/bytecode/registers.h"

namespace beans::bytecode {

class Assembler {
 public:
  Assembler(Image& image, const lir::Function& function);

  void write();

 private:
  using Codes = std::vector<Code>;
  using Label = size_t;  // a block's is its index

  // Gives the block that had best come next, if any.
  lir::BlockId write_block(const lir::Block& block);

  bool only_decides_exit(const lir::Block& block) const;

  void write_switch(const lir::Exit& exit);
  // As if all at once: each move reads the value that its source had before any of them.
  void write_moves(const Codes& to, Codes from);

  // Whether its last result is a bool. The interpreter stores no such result, but jumps if it is false.
  static bool is_test(const lir::Instr& instr);
  void write_test(const lir::Instr& instr, Label if_false);
  void write_instr(const lir::Instr& instr);
  void write_move(const lir::Instr& instr);
  void write_callee(const lir::Instr& call);
  void write_primitive(const lir::Instr& instr);
  void write_element_read(const lir::Instr& instr);
  // The first of the words in which the element lies, packed.
  Code pack_element(const lir::Instr& instr, size_t first_argument);
  void write_load(Code address, uint32_t offset, lir::Register result);
  void write_store(Code address, uint32_t offset, lir::Operand value);

  void emit(Opcode opcode, const Codes& operands = {});
  Label new_label();
  // Appends the distance to a label, which may be yet to come.
  void refer_to_label(Label label);
  void put_label(Label label) { labels_[label] = image_.code.size(); }

  Code place(lir::Register which) const { return registers_.place[which.index]; }
  Codes places(const std::vector<lir::Register>& registers) const;
  Code operand(lir::Operand value) {
    return value.is_register() ? place(value.as_register()) : image_.constant(value);
  }
  Codes operands(const std::vector<lir::Operand>& values);
  // Words that are free between the instructions of the low-level IR.
  Code scratch(size_t words = 1);

  Image& image_;
  const lir::Function& function_;
  const lir::Flow flow_;
  const lir::Liveness liveness_;
  const RegisterPlaces registers_;
  std::map<lir::Register, Code> frames_;  // by the result of Op::Frame: its first word
  Code first_scratch_;
  Code size_;
  std::vector<std::optional<size_t>> labels_;
  std::vector<std::pair<size_t, Label>> label_references_;
};

}  // namespace beans::bytecode
