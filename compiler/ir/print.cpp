// The printer of the IR's text format.
#include "compiler/ir/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/ir/primitives.h"
#include "compiler/ir/tokens.h"

namespace beans::ir {
namespace {

// Deeper blocks are not indented further, or a long chain of them would print in quadratic space.
constexpr size_t kMaxIndentation = 40;

template <class Item, class Show>
std::string joined(const std::vector<Item>& items, Show show, std::string_view separator = ", ") {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += separator;
    text += show(items[i]);
  }
  return text;
}

std::string print_types(const TypeTable& types, const std::vector<TypeId>& list) {
  return joined(list, [&](TypeId type) { return print_type(types, type); });
}

template <class Float>
std::string print_float(Float value, uint64_t bits) {
  return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("bits {:#x}", bits);
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Program& program, const Function& function, bool has_positions)
      : program_(program),
        function_(function),
        names_(variable_names(function)),
        has_positions_(has_positions) {}

  std::string run() {
    std::string header = fmt::format("def {}({}) -> {}", quote_if_needed(function_.name),
                                     params(function_.params), print_type(program_.types, function_.result));
    if (function_.lender) header += " lent_by " + name(function_.params[*function_.lender].var);
    if (function_.inline_hint == InlineHint::Always) header += " inline";
    if (function_.inline_hint == InlineHint::Never) header += " noinline";
    if (function_.specialize) header += " specialize";
    if (function_.in_place) header += " in_place";
    if (program_.stage == Stage::Pure && function_.is_lambda) header += " lambda";
    if (function_.never_extract) header += " never_extract";
    if (!function_.extracts_closed) header += " no_constants";
    if (function_.lean_name != function_.name) header += " from " + quote_if_needed(function_.lean_name);
    if (moves_to(function_.span)) header += ' ' + position_;
    braced(header, function_.body);
    return std::move(out_);
  }

 private:
  void line(const std::string& text) {
    out_.append(2 * std::min(depth_, kMaxIndentation), ' ');
    out_ += text;
    out_ += '\n';
  }

  // Says whether there is a new position to print.
  bool moves_to(Span span) {
    if (!has_positions_ || !span.is_users()) return false;
    const auto [number, column] = span.file->locate(span.begin);
    const std::string position = fmt::format("at {} {} {}", quote(span.file->path()), number, column);
    return std::exchange(position_, position) != position;
  }

  std::string primitive_call(const Instr& instr) const {
    const Primitive& called = primitive(instr.primitive);
    return (called.is_import ? "import " + quote(called.name) : "prim " + std::string(called.name)) +
           args(instr.args) + (called.can_fail ? " fails" : "");
  }

  // The printer shows faulty programs too, since it serves to find their faults.
  std::string name(VarId var) const { return var.index < names_.size() ? names_[var.index] : "?"; }
  TypeId type_of(VarId var) const { return var.index < names_.size() ? function_.type_of(var) : kUnit; }
  std::string typed(VarId var) const { return name(var) + ": " + print_type(program_.types, type_of(var)); }

  std::string params(const std::vector<Param>& list) const {
    return joined(list, [&](const Param& param) { return (param.borrowed ? "&" : "") + typed(param.var); });
  }

  std::string args(const std::vector<VarId>& list) const {
    return '(' + joined(list, [&](VarId var) { return name(var); }) + ')';
  }

  std::string operand(const Instr& instr, size_t position) const {
    return (instr.lends(position) ? "&" : "") + name(instr.args.at(position));
  }

  std::string operands(const Instr& instr, size_t first) const {
    std::string text = "(";
    for (size_t i = first; i < instr.args.size(); ++i) text += (i == first ? "" : ", ") + operand(instr, i);
    return text + ')';
  }

  std::string label(TypeId type, uint64_t value) const {
    if (type == kBool) return value == 0 ? "false" : "true";
    const auto& constructors = program_.types[type].constructors;
    return value < constructors.size() ? quote_if_needed(constructors[value].name) : std::to_string(value);
  }

  std::string join_name(JoinId join) {
    return 'j' + std::to_string(join_numbers_.try_emplace(join, join_numbers_.size()).first->second);
  }

  std::string literal(const Instr& instr) const {
    switch (program_.types.kind(type_of(instr.result))) {
      case TypeKind::Unit:
      case TypeKind::World: return "()";
      case TypeKind::Bool: return label(kBool, instr.bits);
      case TypeKind::F32:
        return print_float(std::bit_cast<float>(static_cast<uint32_t>(instr.bits)), instr.bits);
      case TypeKind::F64: return print_float(std::bit_cast<double>(instr.bits), instr.bits);
      case TypeKind::Nat:
      case TypeKind::Int: return instr.text;
      case TypeKind::String: return quote(instr.text);
      default: return std::to_string(instr.bits);
    }
  }

  std::string construct(const Instr& instr) const {
    std::string text = "new " + label(type_of(instr.result), instr.ctor);
    if (!instr.args.empty()) text += operands(instr, 0);
    if (instr.token.valid()) text += " in " + name(instr.token);
    if (instr.unchanged.empty()) return text;
    return text + " unchanged(" + joined(instr.unchanged, [](uint32_t i) { return std::to_string(i); }) + ')';
  }

  std::string opened(const Instr& instr) const {
    std::string text = label(type_of(instr.args.at(0)), instr.ctor) + ' ' + name(instr.args[0]);
    auto show = [&](const KeptField& kept) { return fmt::format("{}: {}", kept.field, name(kept.var)); };
    return instr.kept.empty() ? text : text + " keep(" + joined(instr.kept, show) + ')';
  }

  std::string operation(const Instr& instr) const {
    auto field_of = [&](VarId cell) {
      return fmt::format("{}[{}]", label(type_of(cell), instr.ctor), instr.field);
    };
    switch (instr.op) {
      case Op::Literal: return literal(instr);
      case Op::Construct: return construct(instr);
      case Op::Project: return "proj " + field_of(instr.args.at(0)) + ' ' + name(instr.args[0]);
      case Op::Call: return "call " + quote_if_needed(program_[instr.callee].name) + args(instr.args);
      case Op::Primitive: return primitive_call(instr);
      case Op::Pap: return "pap " + quote_if_needed(program_[instr.callee].name) + args(instr.args);
      case Op::Fork: return "fork " + quote_if_needed(program_[instr.callee].name) + args(instr.args);
      case Op::Await: return "await" + args(instr.args);
      case Op::Apply: return "apply " + operand(instr, 0) + operands(instr, 1);
      case Op::MakeArray: return "array" + args(instr.args);
      case Op::Hole: return "hole";
      case Op::EmptyContext: return "context";
      case Op::Extend: return "extend" + args(instr.args) + ' ' + field_of(instr.args.at(1));
      case Op::Plug: return "plug" + args(instr.args);
      case Op::Inc: return "inc " + name(instr.args.at(0));
      case Op::Dec: return "dec " + name(instr.args.at(0));
      case Op::Open: return "open " + opened(instr);
      case Op::Reset: return "reset " + opened(instr);
      case Op::Reserve:
        return "reserve " + label(program_.types[type_of(instr.result)].args.at(0), instr.ctor);
      case Op::Poll: break;
    }
    return instr.if_big ? "poll(big)" : "poll";
  }

  void braced(const std::string& header, const Block& block) {
    line(header + " {");
    ++depth_;
    statements(block);
    --depth_;
    line("}");
  }

  void statements(const Block& first) {
    const Block* block = &first;
    while (true) {
      for (const Instr& instr : block->instrs) {
        if (moves_to(instr.span)) line(position_);
        line((instr.result.valid() ? typed(instr.result) + " = " : "") + operation(instr) +
             (instr.unique ? " unique" : "") +
             (instr.may_wait && program_.stage == Stage::Pure ? " waits" : ""));
      }
      const Exit& exit = block->exit;
      if (moves_to(exit.span)) line(position_);
      switch (exit.kind) {
        case ExitKind::Return: return line("ret " + name(exit.value));
        case ExitKind::Jump: return line("jump " + join_name(exit.join) + args(exit.args));
        case ExitKind::Unreachable: return line("unreachable");
        case ExitKind::Case: return cases(exit);
        case ExitKind::Join:
          braced(
              "join " + join_name(exit.join) + '(' + params(exit.params) + (exit.is_strip ? ") strip" : ")"),
              exit.body());
          block = &exit.scope();
      }
    }
  }

  void cases(const Exit& exit) {
    line("case " + name(exit.value));
    for (const Block& arm : exit.blocks) {
      auto show = [&](uint64_t value) { return label(type_of(exit.value), value); };
      braced("| " + (arm.labels.empty() ? "_" : joined(arm.labels, show)), arm);
    }
  }

  const Program& program_;
  const Function& function_;
  std::vector<std::string> names_;
  bool has_positions_;
  std::string position_;
  std::unordered_map<JoinId, size_t> join_numbers_;
  std::string out_;
  size_t depth_ = 0;
};

// The types that the text mentions, and those that these mention.
std::set<TypeId> mentioned_types(const Program& program) {
  std::set<TypeId> seen;
  std::vector<TypeId> pending;
  auto mention = [&](TypeId type) {
    if (seen.insert(type).second) pending.push_back(type);
  };
  for (const Function& function : program.functions) {
    mention(function.result);
    for (const Param& param : function.params) mention(function.type_of(param.var));
    for_each_block(function.body, [&](const Block& block) {
      for (const Param& param : block.exit.params) mention(function.type_of(param.var));
      for (const Instr& instr : block.instrs) {
        if (instr.result.valid()) mention(function.type_of(instr.result));
      }
    });
  }
  while (!pending.empty()) {
    const Type& type = program.types[pending.back()];
    pending.pop_back();
    for (TypeId arg : type.args) mention(arg);
    for (const Constructor& constructor : type.constructors) {
      for (TypeId field : constructor.fields) mention(field);
    }
  }
  return seen;
}

std::string print_data(const TypeTable& types, const Type& type) {
  auto show = [&](const Constructor& constructor) {
    std::string name = quote_if_needed(constructor.name);
    return constructor.fields.empty() ? name : name + '(' + print_types(types, constructor.fields) + ')';
  };
  return "data " + quote_if_needed(type.name) + " { " + joined(type.constructors, show) + " }\n";
}

}  // namespace

std::string print_type(const TypeTable& types, TypeId id) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Data) return quote_if_needed(type.name);
  if (type.kind == TypeKind::Function) {
    std::vector<TypeId> parts;
    for (; types.kind(id) == TypeKind::Function; id = types[id].args[1]) parts.push_back(types[id].args[0]);
    parts.push_back(id);
    return "fn<" + print_types(types, parts) + '>';
  }
  std::string name =
      type.kind == TypeKind::Opaque ? '@' + quote_if_needed(type.name) : std::string(builtin_name(type.kind));
  return type.args.empty() ? name : name + '<' + print_types(types, type.args) + '>';
}

std::vector<std::string> variable_names(const Function& function) {
  std::vector<std::string> names(function.vars.size());
  std::unordered_set<std::string> taken;
  // Given names go first, so that a parsed function keeps all of its own.
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& given = function.vars[i].name;
    if (is_word(given) && !is_reserved(given) && taken.insert(given).second) names[i] = given;
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) continue;
    const std::string& given = function.vars[i].name;
    names[i] = (is_word(given) ? given + '.' : "x") + std::to_string(i);
    while (!taken.insert(names[i]).second) names[i] += '\'';
  }
  return names;
}

std::string print(const Program& program, const Function& function) {
  return FunctionPrinter(program, function, false).run();
}

std::string print(const Program& program, bool has_positions) {
  bool needs_2 = has_positions || !program.exports.empty();
  for (const Function& function : program.functions)
    for_each_instr(function.body, [&](const Instr& instr) { needs_2 = needs_2 || instr.is_import(); });
  std::string text =
      fmt::format("lrc {} {}\n", needs_2 ? 2 : 1, program.stage == Stage::Pure ? "pure" : "rc");
  if (program.entry.valid()) text += "entry " + quote_if_needed(program[program.entry].name) + '\n';
  for (const auto& [symbol, id, can_fail] : program.exports)
    text += fmt::format("export {} {}{}\n", quote(symbol), quote_if_needed(program[id].name),
                        can_fail ? " fails" : "");
  for (TypeId type : mentioned_types(program)) {
    if (program.types.kind(type) == TypeKind::Data) text += print_data(program.types, program.types[type]);
  }
  for (const Function& function : program.functions)
    text += '\n' + FunctionPrinter(program, function, has_positions).run();
  return text;
}

}  // namespace beans::ir
