// Values that are known when the program is compiled.
#include "compiler/codegen/instructions.h"

namespace beans::codegen {

using namespace ir;

namespace {

std::optional<std::string> small_number(TypeId type, const std::string& digits) {
  const std::optional<int64_t> number = repr::small_value(type, digits);
  return number ? std::optional(small(static_cast<uint64_t>(*number))) : std::nullopt;
}

}  // namespace

std::optional<Value> static_literal(Module& module, TypeId type, const Instr& literal) {
  auto only = [](std::string expression) { return Value{{std::move(expression)}, true}; };
  switch (module.program.types.kind(type)) {
    case TypeKind::Unit:
    case TypeKind::World: return Value{{}, true};
    case TypeKind::F32: return only(fmt::format("__builtin_bit_cast(float, uint32_t({:#x}U))", literal.bits));
    case TypeKind::F64:
      return only(fmt::format("__builtin_bit_cast(double, uint64_t({:#x}U))", literal.bits));
    case TypeKind::String: return only(module.static_string(literal.text));
    case TypeKind::Nat:
    case TypeKind::Int:
      if (auto word = small_number(type, literal.text)) return only(*word);
      return std::nullopt;
    default: return only(fmt::format("{}({}U)", cpp_type(module.slots_of(type)[0]), literal.bits));
  }
}

Value construct_flat(const repr::Layout& layout, uint32_t ctor, const std::vector<Value>& fields) {
  if (layout.boxed) return {{small(ctor)}, true};
  Value value{.is_static = true};
  for (repr::Slot slot : layout.slots) value.slots.push_back(filler(slot));
  if (layout.tagged) value.slots.back() = std::to_string(ctor);
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::vector<uint32_t>& positions = layout.constructors[ctor].of_field[field];
    for (size_t i = 0; i < positions.size(); ++i) value.slots[positions[i]] = fields[field].slots[i];
    value.is_static = value.is_static && (fields[field].is_static || positions.empty());
  }
  return value;
}

std::optional<Value> evaluate_static(Module& module, const Closures& closures, const StaticConstants& known,
                                     const Function& constant) {
  if (constant.body.exit.kind != ExitKind::Return) return std::nullopt;
  std::vector<Value> values(constant.vars.size());
  auto evaluate = [&](const Instr& instr, TypeId type,
                      const std::vector<Value>& args) -> std::optional<Value> {
    switch (instr.op) {
      case Op::Literal: return static_literal(module, type, instr);
      case Op::Call: return known[instr.callee.index];
      case Op::MakeArray:
        return Value{{module.static_array(module.slots_of(module.program.types[type].args[0]), args)}, true};
      case Op::Pap: {
        if (!args.empty()) return std::nullopt;
        Code no_code;
        Statements out(module, no_code);
        return closures.build(out, instr.callee, {});
      }
      case Op::Construct: {
        const repr::Layout& layout = module.layouts[type];
        if (module.layouts.cell_words(type, instr.ctor) == 0) return construct_flat(layout, instr.ctor, args);
        const repr::Record& record = layout.constructors[instr.ctor];
        return Value{{module.static_cell(instr.ctor, record, arrange(record, args))}, true};
      }
      default: return std::nullopt;
    }
  };

  for (const Instr& instr : constant.body.instrs) {
    if (instr.op == Op::Inc || instr.op == Op::Dec) continue;
    if (!instr.result.valid()) return std::nullopt;
    std::vector<Value> args;
    args.reserve(instr.args.size());
    for (VarId arg : instr.args) args.push_back(values[arg.index]);
    std::optional<Value> value = evaluate(instr, constant.type_of(instr.result), args);
    if (!value) return std::nullopt;
    values[instr.result.index] = std::move(*value);
  }
  return values[constant.body.exit.value.index];
}

}  // namespace beans::codegen
