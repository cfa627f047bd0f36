// Whatever is moved here is harmless on any operands, so it may run though no turn would have reached it.
#include "compiler/lir/preheader.h"

#include <algorithm>

namespace beans::lir {

using ir::Prim;

Preheader::Preheader(Program& program, Function& function, const Loop& loop)
    : function_(function),
      loop_(loop),
      out_(program, function),
      start_(out_.new_block()),
      fallback_(out_.new_block()) {
  out_.span = function[loop.header()].exit.span;
  // It sets the header's own registers.
  Value params;
  for (Register param : function[start_].params = function[loop.header()].params)
    params.push_back(function.operand(param));
  out_.continue_in(fallback_);
  out_.jump(loop.header(), std::move(params));
  out_.continue_in(start_);
}

void Preheader::finish(BlockId copy, Value args) {
  out_.jump(copy, std::move(args));
  function_[loop_.header()].has_fast_copy = true;
  for (BlockId entry : loop_.entries) function_[entry].exit.targets = {start_};
}

void Preheader::require(Operand condition) {
  if (!required_.insert(condition).second) return;
  const BlockId fails = out_.branch(condition, true);
  function_[fails].exit = {.kind = ExitKind::Jump, .targets = {fallback_}, .span = out_.span};
}

void Preheader::require_element(Operand array, Operand index, const Slots& element) {
  if (!elements_.emplace(array, index).second) return;
  require(
      compute({.op = Op::Primitive, .args = {array, index}, .primitive = Prim::array_has, .element = element},
              Slot::U8));
}

bool Preheader::can_hoist(const Instr& instr) {
  const auto all_from = [&](size_t first) {
    return std::all_of(instr.args.begin() + static_cast<ptrdiff_t>(first), instr.args.end(),
                       [&](Operand arg) { return is_invariant(arg); });
  };
  if (instr.op == Op::Primitive && instr.primitive == Prim::array_size) {
    const std::optional<Register> carrier = loop_.carrier(instr.args[0]);
    return carrier ? loop_.carried.at(*carrier).pushes == 0 : all_from(0);
  }
  if (instr.op == Op::Primitive && instr.primitive == Prim::array_get) return all_from(0);
  // A load may lie beyond a cell of another constructor.
  const bool reads_memory = instr.op == Op::Load || instr.op == Op::Constructor || instr.op == Op::Frame;
  return footprint_of(instr) == Footprint::None && !reads_memory && all_from(0);
}

bool Preheader::is_invariant(Operand value) {
  if (loop_.is_fixed(value)) return true;
  const Instr* instr = loop_.definition(value);
  if (instr == nullptr) return false;
  const auto known = is_invariant_.find(instr->results[0]);
  return known != is_invariant_.end()
             ? known->second
             : is_invariant_.emplace(instr->results[0], can_hoist(*instr)).first->second;
}

std::optional<Operand> Preheader::invariant(Operand value) {
  value = loop_.original(value);
  if (loop_.is_fixed(value)) return value;
  if (!is_invariant(value)) return std::nullopt;
  if (!hoisted_.contains(value.as_register())) {
    Instr instr = *loop_.definition(value);
    const bool is_size = instr.op == Op::Primitive && instr.primitive == Prim::array_size;
    for (Operand& arg : instr.args) {
      const bool is_number = instr.op == Op::SmallPrimitive && repr::is_reference(arg.slot);
      arg = (is_size     ? array_of_same_size(arg)
             : is_number ? small_invariant(arg)
                         : invariant(arg))
                .value_or(arg);
    }
    if (instr.op == Op::Primitive && instr.primitive == Prim::array_get)
      require_element(instr.args[0], instr.args[1], instr.element.value_or(Slots()));
    const std::vector<Register> originals = std::exchange(instr.results, {});
    const bool is_arithmetic = instr.op == Op::SmallPrimitive;
    const Value results = out_.add(std::move(instr), function_.slots_of(originals));
    for (size_t i = 0; i < originals.size(); ++i) hoisted_.emplace(originals[i], results[i]);
    if (is_arithmetic && results.size() == 2) require(results[1]);
    if (is_arithmetic || is_size) known_small_.insert(results[0].as(Slot::Number));
  }
  return hoisted_.at(value.as_register()).as(value.slot);
}

std::optional<Operand> Preheader::small_invariant(Operand value) {
  const std::optional<Operand> number = invariant(value.as(Slot::Number));
  if (number && number->is_register() && known_small_.insert(*number).second)
    require(out_.compute(Op::AllSmall, Slot::U8, {*number}));
  return number;
}

std::optional<Operand> Preheader::array_of_same_size(Operand array) {
  const std::optional<Register> carrier = loop_.carrier(array);
  if (!carrier) return invariant(array);
  return loop_.carried.at(*carrier).pushes == 0 ? std::optional(function_.operand(*carrier)) : std::nullopt;
}

Operand Preheader::small(Prim operation, Operand left, Operand right) {
  const ir::Primitive& row = ir::primitive(operation);
  Slots slots{row.result.name == "bool" ? Slot::U8 : Slot::Number};
  if (row.has(ir::kMayOverflow)) slots.push_back(Slot::U8);
  const Value results =
      out_.add({.op = Op::SmallPrimitive, .args = {left, right}, .primitive = operation}, slots);
  if (results.size() == 2) require(results[1]);
  return results[0];
}

Operand Preheader::word(Prim operation, Operand left, Operand right) {
  return compute({.op = Op::Primitive, .args = {left, right}, .primitive = operation},
                 ir::primitive(operation).result.name == "bool" ? Slot::U8 : Slot::U64);
}

Operand Preheader::plain(Operand number) {
  if (!number.is_register()) return Operand::bits(Slot::U64, number.value / 2);
  const auto [known, is_new] = plain_.try_emplace(number.as(Slot::Number));
  if (is_new) known->second = out_.compute(Op::FromSmall, Slot::U64, {number});
  return known->second;
}

// A larger subtrahend gives a smaller result. A divisor is invariant, so its bounds are equal.
Bounds Preheader::apply(Prim operation, Bounds left, Bounds right) {
  if (operation == Prim::nat_sub) std::swap(right.least, right.most);
  const Operand most = small(operation, left.most, right.most);
  if (!ir::primitive(operation).has(ir::kMayOverflow))
    return {small(operation, left.least, right.least), most};
  // With no test to keep it, this is dropped unless it is needed.
  const Instr least{.op = Op::SmallPrimitive, .args = {left.least, right.least}, .primitive = operation};
  return {out_.add(least, {Slot::Number, Slot::U8})[0], most};
}

bool Preheader::is_step(Operand next, Register param, Prim operation) {
  return std::ranges::all_of(loop_.sources(next), [&](Operand source) {
    const Instr* instr = loop_.definition(source);
    if (instr == nullptr || instr->op != Op::SmallPrimitive || instr->primitive != operation) return false;
    const Operand from = loop_.original(instr->args[0]);
    return from.is_register() && from.as_register() == param &&
           (operation == Prim::nat_sub || is_invariant(instr->args[1]));
  });
}

std::optional<Operand> Preheader::limit_tested(BlockId block, Operand index) {
  const Exit& exit = function_[block].exit;
  const Instr* test = exit.kind == ExitKind::Branch ? loop_.definition(exit.args[0]) : nullptr;
  if (test == nullptr || (test->op != Op::SmallPrimitive && test->op != Op::Primitive)) return std::nullopt;
  const auto is_index = [&](Operand arg) {
    return loop_.original(arg).as(Slot::Number) == loop_.original(index).as(Slot::Number);
  };
  if (test->primitive == Prim::array_has && is_index(test->args[1])) {
    const std::optional<Operand> array = array_of_same_size(test->args[0]);
    if (!array) return std::nullopt;
    return compute(
        {.op = Op::Primitive, .args = {*array}, .primitive = Prim::array_size, .element = test->element},
        Slot::Number);
  }
  if ((test->primitive != Prim::nat_lt && test->primitive != Prim::nat_le) || !is_index(test->args[0]))
    return std::nullopt;
  const std::optional<Operand> limit = small_invariant(test->args[1]);
  return limit && test->primitive == Prim::nat_le
             ? small(Prim::nat_add, *limit, Operand::small(1, Slot::Number))
             : limit;
}

// The first block of a turn that ends in a real choice.
BlockId Preheader::first_test() const {
  BlockId block = loop_.header();
  for (size_t steps = 0; steps < loop_.blocks.size(); ++steps) {
    const Exit& exit = function_[block].exit;
    if ((exit.kind != ExitKind::Jump && !exit.is_guard) || !loop_.contains(exit.targets[0])) break;
    block = exit.targets[0];
  }
  return block;
}

// For a loop that tests the next index at the end of each turn, as a strip does.
std::optional<Operand> Preheader::limit_of_turns(size_t position) {
  std::optional<Operand> largest;
  for (const Loop::Turn& turn : loop_.turns) {
    const auto leads_there = [&](BlockId block) {
      const Exit& exit = function_[block].exit;
      return exit.kind == ExitKind::Branch && exit.targets[0] == turn.from;
    };
    const auto test = std::ranges::find_if(loop_.blocks, leads_there);
    const std::optional<Operand> limit =
        test == loop_.blocks.end() ? std::nullopt : limit_tested(*test, (*turn.args)[position]);
    if (!limit) return std::nullopt;
    largest = largest ? larger(*largest, *limit) : limit;
  }
  return largest;
}

std::optional<Induction> Preheader::as_induction(size_t position) {
  const Register param = function_[loop_.header()].params[position];
  const Operand first = function_.operand(param);
  const auto steps_by = [&](Prim operation) {
    return std::ranges::all_of(loop_.turns, [&](const Loop::Turn& turn) {
      return is_step((*turn.args)[position], param, operation);
    });
  };
  if (!steps_by(Prim::nat_add)) {
    if (!steps_by(Prim::nat_sub)) return std::nullopt;
    return Induction{param, {Operand::small(0, Slot::Number), first}};
  }
  BlockId test = first_test();
  const bool leaves =
      function_[test].exit.kind == ExitKind::Branch && !loop_.contains(function_[test].exit.targets[1]);
  std::optional<Operand> limit = leaves ? limit_tested(test, first) : std::nullopt;
  // The check of an index leaves the loop too, for its panic. A strip's own test is then the better bound.
  if (!limit || loop_.definition(function_[test].exit.args[0])->primitive == Prim::array_has) {
    if (const std::optional<Operand> of_turns = limit_of_turns(position)) {
      test = {};
      limit = of_turns;
    }
  }
  if (!limit) return std::nullopt;

  const Operand one = Operand::small(1, Slot::Number);
  std::set<Operand> steps;
  for (const Loop::Turn& turn : loop_.turns) {
    for (Operand next : loop_.sources((*turn.args)[position]))
      steps.insert(small_invariant(loop_.definition(next)->args[1]).value_or(one));
  }
  // The index must really rise, or nothing would bound the number of turns.
  for (Operand step : steps) {
    if (step.is_register() || step.value < one.value) require(small(Prim::nat_le, one, step));
  }
  Operand distance = small(Prim::nat_sub, small(Prim::nat_sub, *limit, one), first);
  if (steps.size() == 1 && *steps.begin() != one)
    distance = small(Prim::nat_sub, distance, small(Prim::nat_mod, distance, *steps.begin()));
  return Induction{param, {first, small(Prim::nat_add, first, distance)}, true, test};
}

// An index needs no test for being small: `small-numbers` lets only small numbers reach a parameter that
// arithmetic uses. A rising index is preferred to a falling one, as its lower bound is exact.
std::optional<Induction> Preheader::find_induction() {
  std::optional<Induction> found;
  const std::vector<Register>& params = function_[loop_.header()].params;
  for (size_t i = 0; i < params.size() && !(found && found->rises); ++i) {
    if (function_.slot_of(params[i]) != Slot::Number) continue;
    const std::optional<Induction> candidate = as_induction(i);
    if (candidate && (!found || candidate->rises)) found = candidate;
  }
  return found;
}

}  // namespace beans::lir
