// Appends instructions to a function, block by block.
#pragma once

#include <string_view>
#include <utility>

#include "compiler/lir/flow.h"

namespace beans::lir {

// The contents of a record, in its own order, from the values of its fields.
Value arrange(const Record& record, const std::vector<Value>& fields);
Value concatenate(const std::vector<Value>& values);
// A value whose slots hold nothing.
Value fillers(const Slots& slots);

class Builder {
 public:
  // It begins in the entry, which it makes if there is none.
  Builder(Program& program, Function& function);

  Program& program() const { return program_; }
  Function& function() const { return function_; }
  Block& block() const { return function_[current_]; }
  BlockId current() const { return current_; }
  BlockId new_block();
  void continue_in(BlockId block) { current_ = block; }
  // New parameters of that block.
  Value parameters(BlockId of, const Slots& slots, std::string_view name = {});

  void add(Instr instr);
  // These give the instruction new registers for its results.
  Value add(Instr instr, const Slots& results, std::string_view name = {});
  Operand compute(Op op, Slot result, Value args, uint32_t number = 0);
  void run(Op op, Value args, uint32_t number = 0) {
    add({.op = op, .args = std::move(args), .number = number});
  }
  void assign(const std::vector<Register>& results, Value value) {
    add({.op = Op::Move, .results = results, .args = std::move(value)});
  }

  void end(Exit exit);
  void ret(Value value) { end({.kind = ExitKind::Return, .args = std::move(value)}); }
  void jump(BlockId target, Value args = {}) {
    end({.kind = ExitKind::Jump, .args = std::move(args), .targets = {target}});
  }
  // Goes on where `condition` holds, and gives the block for where it does not.
  BlockId branch(Operand condition, bool is_guard = false);

  // They count the references among the operands.
  void inc(const Value& value) { count(Op::Inc, value); }
  void dec(const Value& value) { count(Op::Dec, value); }

  Operand load(Operand cell, const Record& record, uint32_t position);
  Value load_field(Operand cell, const Record& record, uint32_t field);
  Operand element_address(Operand array, Operand index, const Slots& element);
  // The first slots of the element, or all.
  void store_element(Operand address, const Slots& element, const Value& value);
  // Memory with a header, and nothing in its slots.
  Operand allocate(uint32_t constructor, const Record& record);
  Operand new_cell(uint32_t constructor, const Record& record, Value contents);
  void open_cell(Operand cell, const Record& record, std::vector<bool> kept);

  // Tasks, thunks, references and constants hold one word. `to_word` takes the value's references.
  Operand to_word(const Value& value);
  Value read_word(const Slots& slots, Operand word);
  // As read_word, but takes the word's reference and gives an owned value.
  Value from_word(const Slots& slots, Operand word);

  Span span;  // of what is added

 private:
  void count(Op op, const Value& value);

  Program& program_;
  Function& function_;
  BlockId current_;
};

// Copies each instruction of the function, unless `expand(builder, instr)` says that it has written something
// in its place. That may end in another block than it began in.
template <class Expand>
void expand_instrs(Program& program, Function& function, Expand expand) {
  Builder out(program, function);
  for (BlockId block : Flow(function).order) {
    Exit exit = std::move(function[block].exit);
    out.continue_in(block);
    for (Instr& instr : std::exchange(function[block].instrs, {})) {
      out.span = instr.span;
      if (!expand(out, instr)) out.add(std::move(instr));
    }
    out.block().exit = std::move(exit);
  }
}

}  // namespace beans::lir
