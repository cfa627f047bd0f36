// One line for each datum, block, instruction and exit.
#include "compiler/lir/print.h"

#include <fmt/format.h>

#include "compiler/ir/tokens.h"
#include "compiler/lir/flow.h"

namespace beans::lir {
namespace {

constexpr std::string_view kSlotNames[] = {"pointer", "word", "number", "token", "address", "u64",
                                           "f64",     "u32",  "f32",    "u16",   "u8"};
constexpr std::string_view kDatumNames[] = {"string", "cell", "array", "table", "code",
                                            "lazy",   "site", "fork",  "digits"};

template <class Items, class Show>
std::string listed(const Items& items, Show show) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + std::string(show(item));
  return text;
}

std::string_view slot_name(Slot slot) { return kSlotNames[static_cast<size_t>(slot)]; }

std::string operand_text(Operand operand) {
  if (operand.is_register()) return fmt::format("r{}", operand.value);
  if (operand.kind == Operand::Kind::Datum) return fmt::format("d{}", operand.value);
  if (repr::is_reference(operand.slot))
    return fmt::format("small {}", static_cast<int64_t>(operand.value) >> 1);
  return std::to_string(operand.value);
}

std::string block_name(BlockId block) { return fmt::format("b{}", block.index); }

class TextWriter {
 public:
  explicit TextWriter(const Program& program) : program_(program) {}

  std::string run() {
    const Needed needed(program_);
    for (DatumId id : needed.data) write_datum(id);
    for (FunctionId id : needed.functions) write_function(program_[id]);
    return text_;
  }

 private:
  std::string name_of(FunctionId id) const {
    return id.valid() ? ir::quote_if_needed(program_[id].name) : "none";
  }

  void write_datum(DatumId id) {
    const Datum& datum = program_.data[id.index];
    text_ += fmt::format("d{} = {}", id.index, kDatumNames[static_cast<size_t>(datum.kind)]);
    if (!datum.text.empty() || datum.kind == Datum::Kind::String) text_ += ' ' + ir::quote(datum.text);
    if (datum.number != 0) text_ += fmt::format(" {}", datum.number);
    if (!datum.functions.empty())
      text_ += ' ' + listed(datum.functions, [&](FunctionId function) { return name_of(function); });
    if (!datum.contents.empty()) text_ += " (" + listed(datum.contents, operand_text) + ')';
    text_ += '\n';
  }

  static std::string declared(const Function& function, const std::vector<Register>& registers) {
    return listed(registers, [&](Register which) {
      return fmt::format("r{}: {}", which.index, slot_name(function.slot_of(which)));
    });
  }

  std::string operation(const Instr& instr) const {
    std::string text(info(instr.op).name);
    if (instr.op == Op::Primitive || instr.op == Op::SmallPrimitive)
      text += ' ' + std::string(ir::primitive(instr.primitive).name);
    if (instr.callee.valid()) text += ' ' + name_of(instr.callee);
    if (instr.number != 0) text += fmt::format(" {}", instr.number);
    return fmt::format("{}({}){}", text, listed(instr.args, operand_text), instr.is_unique ? " unique" : "");
  }

  static std::string ending(const Exit& exit) {
    const std::string args = listed(exit.args, operand_text);
    switch (exit.kind) {
      case ExitKind::Return: return fmt::format("return ({})", args);
      case ExitKind::Jump: return fmt::format("jump {}({})", block_name(exit.targets[0]), args);
      case ExitKind::Branch:
        return fmt::format("{} {} to {}", exit.is_guard ? "guard" : "branch", args,
                           listed(exit.targets, block_name));
      case ExitKind::Unreachable: return "unreachable";
      case ExitKind::Switch: break;
    }
    std::string text = "switch " + args;
    for (size_t i = 0; i < exit.labels.size(); ++i)
      text += fmt::format(" | {} to {}", fmt::join(exit.labels[i], ", "), block_name(exit.targets[i]));
    return text + " | _ to " + block_name(exit.targets.back());
  }

  void write_function(const Function& function) {
    text_ += fmt::format("\ndef {} -> ({})\n", ir::quote_if_needed(function.name),
                         listed(function.result, slot_name));
    for (BlockId id : Flow(function).order) {
      const Block& block = function[id];
      text_ += fmt::format("  {}({}):\n", block_name(id), declared(function, block.params));
      for (const Instr& instr : block.instrs)
        text_ += fmt::format("    {}{}{}\n", declared(function, instr.results),
                             instr.results.empty() ? "" : " = ", operation(instr));
      text_ += "    " + ending(block.exit) + '\n';
    }
  }

  const Program& program_;
  std::string text_;
};

}  // namespace

std::string print(const Program& program) { return TextWriter(program).run(); }

}  // namespace beans::lir
