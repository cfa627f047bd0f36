// Registers and blocks are numbered anew, as they are met.
#include "compiler/lir/shape.h"

#include "compiler/lir/flow.h"

namespace beans::lir {
namespace {

class ShapeWriter {
 public:
  ShapeWriter(const Function& function, Shape& shape)
      : function_(function),
        shape_(shape),
        registers_(function.registers.size()),
        blocks_(function.blocks.size()) {}

  void run() {
    const std::vector<BlockId> order = Flow(function_).order;
    for (size_t i = 0; i < order.size(); ++i) blocks_[order[i].index] = i;
    put_all(function_.result);
    for (BlockId id : order) {
      const Block& block = function_[id];
      shape_.size += block.instrs.size() + 1;
      put_all(block.params);
      put_all(block.instrs);
      put(block.exit);
    }
  }

 private:
  // Seven bits at a time, so that small numbers are short.
  void put(uint64_t number) {
    for (; number >= 0x80; number >>= 7U) shape_.code += static_cast<char>(number | 0x80U);
    shape_.code += static_cast<char>(number);
  }

  void put(Slot slot) { put(static_cast<uint64_t>(slot)); }
  void put(BlockId block) { put(blocks_[block.index]); }

  void put(Register which) {
    uint32_t& number = registers_[which.index];
    if (number == 0) number = ++register_count_;
    put(number);
    put(function_.slot_of(which));
  }

  void put(Operand operand) {
    put(static_cast<uint64_t>(operand.kind));
    put(operand.slot);
    if (operand.kind == Operand::Kind::Datum) {
      shape_.data.emplace_back(operand.value);
    } else {
      operand.is_register() ? put(operand.as_register()) : put(operand.value);
    }
  }

  void put(const Instr& instr) {
    put(static_cast<uint64_t>(instr.op));
    put(instr.number);
    put(static_cast<uint64_t>(instr.primitive) * 2 + (instr.is_unique ? 1 : 0));
    put_all(instr.results);
    put_all(instr.args);
    put_all(instr.element.value_or(Slots()));
    if (instr.callee.valid()) shape_.callees.push_back(instr.callee);
  }

  void put(const Exit& exit) {
    put(static_cast<uint64_t>(exit.kind));
    put_all(exit.args);
    put_all(exit.targets);
    for (const std::vector<uint64_t>& labels : exit.labels) put_all(labels);
  }

  template <class Item>
  void put_all(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }

  const Function& function_;
  Shape& shape_;
  std::vector<uint32_t> registers_;
  std::vector<size_t> blocks_;
  uint32_t register_count_ = 0;
};

}  // namespace

Shape::Shape(const Function& function) { ShapeWriter(function, *this).run(); }

}  // namespace beans::lir
