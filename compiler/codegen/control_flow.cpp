// Variables and blocks. Of the arms of a test the largest follows the others without braces of its own, so
// nesting in C++ grows with the logarithm of a function's size.
#include <algorithm>
#include <utility>

#include "compiler/codegen/function_writer.h"

namespace beans::codegen {

using namespace lir;

namespace {

// Whether the call's structure can be returned whole, so that the C++ compiler may make the call a jump.
bool returns_call(const Function& function, const Block& block) {
  const auto is_same_slot = [&](Slot returned, Register result) {
    return repr::is_reference(returned) == repr::is_reference(function.slot_of(result));
  };
  return ends_in_call(block) &&
         std::ranges::equal(function.result, block.instrs.back().results, is_same_slot);
}

}  // namespace

FunctionWriter::FunctionWriter(const Names& names, FunctionId id, Structures& structures, Code& code,
                               DebugInfo& debug_info)
    : names_(names),
      structures_(structures),
      id_(id),
      function_(names.program[id]),
      flow_(function_),
      code_(code),
      sizes_(function_.blocks.size()) {
  name_parameters(debug_info);
  for (size_t i = flow_.order.size(); i-- > 0;) {
    const Block& block = function_[flow_.order[i]];
    size_t size = 1 + block.instrs.size();
    for (BlockId target : block.exit.targets) size += flow_.is_arm(target) ? sizes_[target.index] : 0;
    sizes_[flow_.order[i].index] = size;
  }
}

// A debugger shows a parameter by its name, and the slots of a flat one as NAME_0, NAME_1 and so on.
void FunctionWriter::name_parameters(DebugInfo& debug_info) {
  const std::vector<Register>& params = function_[function_.entry].params;
  std::map<std::string_view, std::vector<Register>> by_name;
  for (Register param : params) by_name[function_.registers[param.index].name].push_back(param);
  for (const auto& [name, slots] : by_name) {
    for (size_t i = 0; i < slots.size() && !name.empty(); ++i) {
      const std::string shown = slots.size() == 1 ? std::string(name) : fmt::format("{}_{}", name, i);
      const std::string stem = identifier(shown);
      parameters_[slots[i]] =
          fmt::format("{}{}p{:08x}", stem, stem.empty() ? "" : "_", stable_hash(shown) + slots[i].index);
      debug_info.call(parameters_[slots[i]], shown);
    }
  }
}

std::string FunctionWriter::variable(Register which) const {
  if (const auto parameter = parameters_.find(which); parameter != parameters_.end())
    return parameter->second;
  const std::string name = identifier(function_.registers[which.index].name);
  return fmt::format("{}{}v{}", name, name.empty() ? "" : "_", which.index);
}

std::string FunctionWriter::expression(Operand operand) const {
  return operand.is_register() ? variable(operand.as_register()) : names_.constant(id_, operand);
}

Expressions FunctionWriter::expressions(const std::vector<Operand>& operands) const {
  Expressions all;
  for (Operand operand : operands) all.push_back(expression(operand));
  return all;
}

void FunctionWriter::write() {
  Expressions declarations;
  for (Register param : function_[function_.entry].params)
    declarations.push_back(fmt::format("{} {}", cpp_type(function_.slot_of(param)), variable(param)));
  code_.attribute_to(function_.span);
  code_.open(fmt::format("{} {}({})", structures_.packed_type(function_.result), names_.function(id_),
                         join(declarations)));
  declare_variables();
  for (BlockId block : flow_.order) {
    if (flow_.is_arm(block)) continue;
    if (block != function_.entry) code_.line("b{}:;", block.index);
    write_from(block);
  }
  code_.close();
}

void FunctionWriter::declare_variables() {
  RegisterSet locals;
  for (BlockId id : flow_.order) {
    const Block& block = function_[id];
    locals.insert(block.params.begin(), block.params.end());
    for (const Instr& instr : block.instrs) {
      locals.insert(instr.results.begin(), instr.results.end());
      if (instr.op == Op::Frame) code_.line("Word frame{}[{}];", instr.results[0].index, instr.number);
    }
  }
  for (Register param : function_[function_.entry].params) locals.erase(param);
  std::string declarations;
  for (Register local : locals)
    declarations += fmt::format("{} {}; ", cpp_type(function_.slot_of(local)), variable(local));
  if (!declarations.empty()) code_.line("{}", declarations);
}

void FunctionWriter::write_from(BlockId id) {
  while (id.valid()) {
    const Block& block = function_[id];
    const bool ends_in_call = returns_call(function_, block);
    for (const Instr& instr : block.instrs) {
      code_.attribute_to(instr.span);
      if (ends_in_call && &instr == &block.instrs.back()) return code_.line("return {};", call_of(instr));
      write_instr(instr);
    }
    code_.attribute_to(block.exit.span);
    id = write_exit(block.exit);
  }
}

void FunctionWriter::write_arm(std::string_view head, BlockId block) {
  code_.open(head);
  write_from(block);
  code_.close();
}

// All parameters change at once, so a value that is one of them is saved first.
BlockId FunctionWriter::write_jump(const Exit& jump) {
  const BlockId target = jump.targets[0];
  if (flow_.is_arm(target)) return target;
  const std::vector<Register>& params = function_[target].params;
  std::string saves;
  std::string moves;
  for (size_t i = 0; i < params.size(); ++i) {
    const Operand arg = jump.args[i];
    std::string value = expression(arg);
    const auto position =
        arg.is_register() ? static_cast<size_t>(std::ranges::find(params, arg.as_register()) - params.begin())
                          : params.size();
    if (position == i) continue;
    if (position < i)
      saves += fmt::format("auto old{} = {}; ", i, std::exchange(value, fmt::format("old{}", i)));
    moves += fmt::format("{} = {}; ", variable(params[i]), value);
  }
  code_.line("{{ {}{}goto b{}; }}", saves, moves, target.index);
  return {};
}

BlockId FunctionWriter::write_exit(const Exit& exit) {
  switch (exit.kind) {
    case ExitKind::Return:
      code_.line("return {};", structures_.pack(function_.result, expressions(exit.args)));
      return {};
    case ExitKind::Unreachable: code_.line("reached_unreachable();"); return {};
    case ExitKind::Jump: return write_jump(exit);
    default: break;
  }
  const std::string subject = expression(exit.args[0]);
  if (exit.is_guard) {
    write_arm(fmt::format("if (BEANS_UNLIKELY(!{}))", subject), exit.targets[1]);
    return exit.targets[0];
  }
  const BlockId largest =
      *std::ranges::max_element(exit.targets, {}, [&](BlockId arm) { return sizes_[arm.index]; });
  if (exit.kind == ExitKind::Branch) {
    const bool is_first = largest == exit.targets[0];
    write_arm(fmt::format("if ({}{})", is_first ? "!" : "", subject), exit.targets[is_first ? 1 : 0]);
    return largest;
  }
  code_.open(fmt::format("switch (uint64_t({}))", subject));
  for (size_t i = 0; i < exit.targets.size(); ++i) {
    std::string labels = i < exit.labels.size() ? "" : "default:";
    for (uint64_t label : i < exit.labels.size() ? exit.labels[i] : std::vector<uint64_t>())
      labels += fmt::format("{}case {}U:", labels.empty() ? "" : " ", label);
    if (exit.targets[i] == largest) {
      code_.line("{} break;", labels);
    } else {
      write_arm(labels, exit.targets[i]);
    }
  }
  code_.close();
  return largest;
}

}  // namespace beans::codegen
