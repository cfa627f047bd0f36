// A reference interpreter for the part of λpure that random_functions.h generates.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/ir/primitives.h"

namespace beans::opt {

class Interpreter {
 public:
  // A number, a constructor's index with its fields, or a function's index with its captures.
  struct Value {
    uint64_t tag = 0;
    std::shared_ptr<const std::vector<Value>> parts;
  };
  using Values = std::vector<Value>;

  struct TooLong {};

  explicit Interpreter(const ir::Program& program) : program_(program) {}

  Value call(ir::FunctionId id, const Values& args) {
    const ir::Function& function = program_[id];
    if (auto known = constants_.find(id); known != constants_.end()) return known->second;
    if (function.lean_name == "work") ++work;
    Value result = run(function, args);
    if (function.is_constant()) constants_[id] = result;
    return result;
  }

  std::vector<uint64_t> effects;  // what was passed to share_value, in order
  size_t work = 0;                // calls of the function `work`

 private:
  static constexpr size_t kMaxSteps = 50'000;
  static constexpr uint64_t kMaxNumber = uint64_t{1} << 60;

  Value run(const ir::Function& function, const Values& args) {
    Values vars(function.vars.size());
    std::vector<const ir::Exit*> joins(function.join_count);
    auto read = [&](const std::vector<ir::VarId>& list) {
      Values values;
      for (ir::VarId var : list) values.push_back(vars[var.index]);
      return values;
    };
    auto bind = [&](const std::vector<ir::Param>& params, const Values& values) {
      for (size_t i = 0; i < params.size(); ++i) vars[params[i].var.index] = values[i];
    };
    bind(function.params, args);
    for (const ir::Block* block = &function.body;;) {
      if (++steps_ > kMaxSteps) throw TooLong();
      for (const ir::Instr& instr : block->instrs)
        vars[instr.result.index] = evaluate(instr, read(instr.args));
      const ir::Exit& exit = block->exit;
      switch (exit.kind) {
        case ir::ExitKind::Return: return vars[exit.value.index];
        case ir::ExitKind::Unreachable: throw std::logic_error("reached unreachable code");
        case ir::ExitKind::Case: block = &select(exit, vars[exit.value.index].tag); break;
        case ir::ExitKind::Join:
          joins[exit.join.index] = &exit;
          block = &exit.scope();
          break;
        case ir::ExitKind::Jump:
          bind(joins[exit.join.index]->params, read(exit.args));
          block = &joins[exit.join.index]->body();
      }
    }
  }

  static const ir::Block& select(const ir::Exit& cases, uint64_t label) {
    for (const ir::Block& arm : cases.blocks) {
      if (arm.labels.empty() || std::count(arm.labels.begin(), arm.labels.end(), label) > 0) return arm;
    }
    throw std::logic_error("no arm for a value");
  }

  static Value cell(uint64_t tag, Values parts) { return {tag, std::make_shared<Values>(std::move(parts))}; }

  Value evaluate(const ir::Instr& instr, const Values& args) {
    switch (instr.op) {
      case ir::Op::Literal: return {instr.text.empty() ? instr.bits : number(instr.text)};
      case ir::Op::Construct: return cell(instr.ctor, args);
      case ir::Op::Pap: return cell(instr.callee.index, args);
      case ir::Op::Call: return call(instr.callee, args);
      case ir::Op::Primitive: return {primitive(instr.primitive, args[0].tag, args[1].tag)};
      case ir::Op::Project:
        if (args[0].tag != instr.ctor) throw std::logic_error("projected from another constructor");
        return args[0].parts->at(instr.field);
      case ir::Op::Apply: {
        Value closure = args[0];
        for (size_t i = 1; i < args.size(); ++i) closure = apply(closure, args[i]);
        return closure;
      }
      default: throw std::logic_error("an operation that is never generated");
    }
  }

  static uint64_t number(const std::string& digits) {
    if (digits.size() > 19) throw TooLong();
    return std::stoull(digits);
  }

  Value apply(const Value& closure, const Value& argument) {
    Values args = *closure.parts;
    args.push_back(argument);
    ir::FunctionId callee(closure.tag);
    return args.size() < program_[callee].params.size() ? cell(closure.tag, args) : call(callee, args);
  }

  uint64_t primitive(ir::Prim called, uint64_t a, uint64_t b) {
    if (a > kMaxNumber || b > kMaxNumber) throw TooLong();
    if (called == ir::Prim::share_value) return effects.emplace_back(a);
    if (called == ir::Prim::nat_gcd) return std::gcd(a, b);
    if (called == ir::Prim::nat_add) return a + b;
    if (called == ir::Prim::nat_sub) return a > b ? a - b : 0;
    if (called == ir::Prim::nat_mod) return b == 0 ? a : a % b;
    if (called == ir::Prim::nat_lt) return a < b ? 1 : 0;
    throw std::logic_error("a primitive that is never generated");
  }

  const ir::Program& program_;
  std::map<ir::FunctionId, Value> constants_;
  size_t steps_ = 0;
};

}  // namespace beans::opt
