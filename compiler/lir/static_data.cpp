// A constant that only builds data from literals and other such constants becomes part of the executable. Any
// other is computed at its first use, and kept as a word. A long array of literals is copied from static
// data.
#include <algorithm>

#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

constexpr size_t kLongestByStores = 8;

bool is_static(const Value& value) { return std::ranges::none_of(value, &Operand::is_register); }

class StaticData {
 public:
  explicit StaticData(Translation& translation) : translation_(translation), program_(translation.program) {}

  void run() {
    for (FunctionId id : translation_.reached) {
      if (!translation_.source[id].is_constant()) continue;
      if (std::optional<Value> value = evaluate(program_[id])) known_[id] = *value;
    }
    for (FunctionId id : Needed(program_).functions) {
      Function& function = program_[id];
      expand_instrs(program_, function,
                    [&](Builder& out, const Instr& instr) { return use_constant(out, instr); });
      propagate_copies(function);
      expand_instrs(program_, function,
                    [&](Builder& out, const Instr& instr) { return fill_array(out, instr); });
      propagate_copies(function);
    }
  }

 private:
  Operand static_array(const Instr& instr, Value contents) {
    return program_.intern({.kind = Datum::Kind::Array,
                            .number = instr.number,
                            .slots = *instr.element,
                            .contents = std::move(contents)},
                           Slot::Pointer);
  }

  std::optional<Value> evaluate(const Instr& instr, Value args) {
    switch (instr.op) {
      case Op::Inc:
      case Op::Dec:
      case Op::AtSite: return Value();
      case Op::Move: return args;
      case Op::Constant:
        return known_.contains(instr.callee) ? std::optional(known_[instr.callee]) : std::nullopt;
      case Op::MakeArray: return Value{static_array(instr, std::move(args))};
      case Op::NewCell:
        return Value{program_.intern({.kind = Datum::Kind::Cell,
                                      .number = instr.number,
                                      .slots = instr.cell.record->slots,
                                      .contents = std::move(args)},
                                     Slot::Pointer)};
      default: return std::nullopt;
    }
  }

  std::optional<Value> evaluate(const Function& constant) {
    const Block& body = constant[constant.entry];
    if (body.exit.kind != ExitKind::Return) return std::nullopt;
    Value values(constant.registers.size());
    const auto read = [&](Value operands) {
      for (Operand& operand : operands)
        operand = operand.is_register() ? values[operand.value].as(operand.slot) : operand;
      return operands;
    };
    for (const Instr& instr : body.instrs) {
      const std::optional<Value> result = evaluate(instr, read(instr.args));
      if (!result) return std::nullopt;
      for (size_t i = 0; i < instr.results.size(); ++i) values[instr.results[i].index] = (*result)[i];
    }
    return read(body.exit.args);
  }

  bool use_constant(Builder& out, const Instr& instr) {
    if (instr.op != Op::Constant) return false;
    const auto value = known_.find(instr.callee);
    out.assign(instr.results, value != known_.end() ? value->second
                                                    : out.read_word(program_[instr.callee].result,
                                                                    out.compute(Op::Force, Slot::Word,
                                                                                {lazy_state(instr.callee)})));
    return true;
  }

  Operand lazy_state(FunctionId constant) {
    const auto [giver, is_new] = word_givers_.try_emplace(constant);
    if (is_new) {
      giver->second = program_.add(helper_of(program_[constant], "as word", {Slot::Word}));
      Builder out(program_, program_[giver->second]);
      out.ret({out.to_word(out.add({.op = Op::Call, .callee = constant}, program_[constant].result))});
    }
    return program_.intern({.kind = Datum::Kind::Lazy, .functions = {giver->second}}, Slot::Address);
  }

  bool fill_array(Builder& out, const Instr& instr) {
    if (instr.op != Op::MakeArray) return false;
    if (is_static(instr.args) && instr.number > kLongestByStores) {
      out.add({.op = Op::Primitive,
               .results = instr.results,
               .args = {static_array(instr, instr.args), Operand::small(0), Operand::small(instr.number)},
               .primitive = ir::Prim::array_extract,
               .element = instr.element});
      return true;
    }
    out.add({.op = Op::NewArray, .results = instr.results, .number = instr.number, .element = instr.element});
    const Value array{out.function().operand(instr.results[0])};
    const auto width = std::ssize(*instr.element);
    for (uint32_t i = 0; i < instr.number; ++i) {
      const auto first = instr.args.begin() + i * width;
      out.add({.op = Op::SetElement,
               .args = concatenate({array, {first, first + width}}),
               .number = i,
               .element = instr.element});
    }
    return true;
  }

  Translation& translation_;
  Program& program_;
  std::map<FunctionId, Value> known_;
  std::map<FunctionId, FunctionId> word_givers_;  // by constant: the function that gives it as a word
};

}  // namespace

void static_data(Translation& translation) { StaticData(translation).run(); }

}  // namespace beans::lir
