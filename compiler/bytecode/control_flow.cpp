// A function's frame, the order of its blocks, and the ways out of each.
#include <algorithm>
#include <utility>

#include "compiler/bytecode/assembler.h"

namespace beans::bytecode {

using lir::BlockId;
using lir::ExitKind;
using lir::Op;

Assembler::Assembler(Image& image, const lir::Function& function)
    : image_(image),
      function_(function),
      flow_(function),
      liveness_(function, flow_),
      registers_(place_registers(function, flow_, liveness_)),
      first_scratch_(registers_.count),
      labels_(function.blocks.size()) {
  lir::for_each_instr(function, [&](const lir::Instr& instr) {
    if (instr.op == Op::Frame && frames_.emplace(instr.results[0], first_scratch_).second)
      first_scratch_ += static_cast<Code>(instr.number);
  });
  size_ = first_scratch_;
}

void Assembler::write() {
  std::vector<Code>& code = image_.code;
  const size_t start = code.size();
  code.push_back(0);
  for (BlockId first : flow_.order) {
    for (BlockId block = first; block.valid() && !labels_[block.index];) {
      put_label(block.index);
      block = write_block(function_[block]);
      if (!block.valid() || !labels_[block.index]) continue;
      emit(Opcode::Jump);
      refer_to_label(block.index);
    }
  }
  for (const auto& [position, label] : label_references_)
    code[position] = static_cast<Code>(labels_[label].value_or(0) - position);
  code[start] = size_;
}

// Whether the last instruction is a test whose answer nothing but the branch after it needs.
bool Assembler::only_decides_exit(const lir::Block& block) const {
  const lir::Exit& exit = block.exit;
  if (exit.kind != ExitKind::Branch || block.instrs.empty() || !is_test(block.instrs.back())) return false;
  const lir::Register answer = block.instrs.back().results.back();
  return exit.args[0].is_register() && exit.args[0].as_register() == answer &&
         std::ranges::none_of(exit.targets,
                              [&](BlockId arm) { return liveness_.on_entry(arm).contains(answer); });
}

BlockId Assembler::write_block(const lir::Block& block) {
  const lir::Exit& exit = block.exit;
  const bool last_is_exit = only_decides_exit(block);
  for (size_t i = 0; i + (last_is_exit ? 1 : 0) < block.instrs.size(); ++i) write_instr(block.instrs[i]);
  switch (exit.kind) {
    case ExitKind::Jump: write_moves(places(function_[exit.targets[0]].params), operands(exit.args)); break;
    case ExitKind::Branch:
      if (last_is_exit) {
        write_test(block.instrs.back(), exit.targets[1].index);
      } else {
        emit(Opcode::is_set, operands(exit.args));
        refer_to_label(exit.targets[1].index);
      }
      break;
    case ExitKind::Switch: write_switch(exit); return {};
    case ExitKind::Return: emit(Opcode::Return, operands(exit.args)); return {};
    case ExitKind::Unreachable: emit(Opcode::reached_unreachable); return {};
  }
  return exit.targets[0];
}

// Small labels go into a table, and any other is tested for before it.
void Assembler::write_switch(const lir::Exit& exit) {
  const Code subject = operand(exit.args[0]);
  const Label otherwise = exit.targets.back().index;
  const uint64_t longest_table = 256 + 2 * exit.labels.size();
  std::vector<Label> table;
  for (size_t arm = 0; arm < exit.labels.size(); ++arm) {
    for (const uint64_t value : exit.labels[arm]) {
      if (value < longest_table) {
        table.resize(std::max<size_t>(table.size(), value + 1), otherwise);
        table[value] = exit.targets[arm].index;
        continue;
      }
      const Label next = new_label();
      emit(Opcode::are_equal, {subject, image_.constant(value)});
      refer_to_label(next);
      emit(Opcode::Jump);
      refer_to_label(exit.targets[arm].index);
      put_label(next);
    }
  }
  emit(Opcode::Switch, {subject, static_cast<Code>(table.size())});
  for (const Label label : table) refer_to_label(label);
  refer_to_label(otherwise);
}

// A word is written once no move still reads it. Where all are still read they form rings, and saving one
// opens its ring.
void Assembler::write_moves(const Codes& to, Codes from) {
  std::map<Code, size_t> readers;
  std::vector<size_t> pending;
  Code spare = first_scratch_;
  for (size_t i = 0; i < to.size(); ++i) {
    spare = std::max(spare, to[i] + 1);
    if (to[i] == from[i]) continue;
    pending.push_back(i);
    ++readers[from[i]];
  }
  size_ = std::max(size_, spare);
  const auto move_if_free = [&](size_t i) {
    if (readers[to[i]] != 0) return false;
    emit(Opcode::move, {from[i], to[i]});
    --readers[from[i]];
    return true;
  };
  while (!pending.empty()) {
    if (std::erase_if(pending, move_if_free) != 0) continue;
    const Code saved = to[pending[0]];
    size_ = std::max(size_, spare + 1);
    emit(Opcode::move, {saved, spare});
    std::ranges::replace(from, saved, spare);
    readers[spare] = std::exchange(readers[saved], 0);
  }
}

void Assembler::emit(Opcode opcode, const Codes& operands) {
  image_.code.push_back(static_cast<Code>(opcode));
  image_.code.insert(image_.code.end(), operands.begin(), operands.end());
}

Assembler::Label Assembler::new_label() {
  labels_.emplace_back();
  return labels_.size() - 1;
}

void Assembler::refer_to_label(Label label) {
  label_references_.emplace_back(image_.code.size(), label);
  image_.code.push_back(0);
}

Assembler::Codes Assembler::places(const std::vector<lir::Register>& registers) const {
  Codes all;
  for (lir::Register which : registers) all.push_back(place(which));
  return all;
}

Assembler::Codes Assembler::operands(const std::vector<lir::Operand>& values) {
  Codes all;
  for (lir::Operand value : values) all.push_back(operand(value));
  return all;
}

Code Assembler::scratch(size_t words) {
  size_ = std::max(size_, first_scratch_ + static_cast<Code>(words));
  return first_scratch_;
}

}  // namespace beans::bytecode
