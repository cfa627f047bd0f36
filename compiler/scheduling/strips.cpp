// See strips.h.
#include "compiler/scheduling/strips.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/primitives.h"
#include "compiler/repr/abi.h"

namespace beans::scheduling {

using namespace ir;

namespace {

constexpr uint64_t kStripTurns = 1024;

// A loop that starts with `index < stop`, and whose turns raise the index and keep `stop`.
struct Range {
  size_t index = 0;  // among the parameters
  size_t arm = 0;    // of the test, in which it holds
};

struct Loop {
  std::vector<Param>* params = nullptr;
  Block* body = nullptr;
  std::vector<Block*> turns;
  std::optional<Range> range;
  JoinId strip;
  VarId bound;  // the strip's last parameter: the limit of a range, or else the turns that are left
};

const std::vector<VarId>& arguments_of(const Block& turn) {
  return turn.exit.kind == ExitKind::Jump ? turn.exit.args : turn.instrs.back().args;
}

// Whether `value` is the same in each turn. Of an array only the size need be.
bool stays(const Definitions& definitions, const Loop& loop, VarId value) {
  const std::vector<Instr>& head = loop.body->instrs;
  if (const auto instr = std::ranges::find(head, value, &Instr::result); instr != head.end())
    return instr->op == Op::Literal || stays(definitions, loop, instr->args[0]);
  const size_t position = std::ranges::find(*loop.params, value, &Param::var) - loop.params->begin();
  return position == loop.params->size() || std::ranges::all_of(loop.turns, [&](const Block* turn) {
           VarId passed = arguments_of(*turn)[position];
           while (definitions.of(passed) != nullptr && definitions.of(passed)->has(kKeepsSize))
             passed = definitions.of(passed)->args[0];
           return passed == value;
         });
}

// The index and the limit of `index < limit`, or the array in the place of its size.
std::pair<VarId, VarId> sides_of(const Instr& test) {
  return test.is(Prim::nat_lt) ? std::pair(test.args[0], test.args[1])
                               : std::pair(test.args[1], test.args[0]);
}

std::optional<Range> find_range(const Definitions& definitions, const Loop& loop) {
  const std::vector<Instr>& head = loop.body->instrs;
  const Exit& test = loop.body->exit;
  const auto is_free = [](const Instr& instr) { return instr.op == Op::Literal || instr.op == Op::Project; };
  if (head.empty() || !(head.back().is(Prim::nat_lt) || head.back().is(Prim::array_has)) ||
      test.kind != ExitKind::Case || test.value != head.back().result || test.blocks.size() != 2 ||
      test.blocks[0].labels.size() != 1 || !std::all_of(head.begin(), head.end() - 1, is_free)) {
    return std::nullopt;
  }
  const std::vector<Param>& params = *loop.params;
  const auto [index, stop] = sides_of(head.back());
  const Range range{
      .index = static_cast<size_t>(std::ranges::find(params, index, &Param::var) - params.begin()),
      .arm = test.blocks[0].labels[0] == 0 ? 1U : 0U};
  if (range.index == params.size() || !stays(definitions, loop, stop)) return std::nullopt;

  size_t fitting = 0;
  for_each_block(test.blocks[range.arm], [&](const Block& block) {
    if (std::find(loop.turns.begin(), loop.turns.end(), &block) == loop.turns.end()) return;
    const std::vector<VarId>& args = arguments_of(block);
    const Instr* sum = definitions.of(args[range.index]);
    if (sum == nullptr || !sum->is(Prim::nat_add) || sum->args[0] != params[range.index].var) return;
    const Instr* step = definitions.of(sum->args[1]);
    const bool rises =
        step != nullptr && step->op == Op::Literal && step->text.find_first_not_of('0') != std::string::npos;
    if (rises) ++fitting;
  });
  return fitting == loop.turns.size() ? std::optional(range) : std::nullopt;
}

void rename(Block& root, const std::map<VarId, VarId>& names) {
  auto change = [&](VarId& var) {
    if (const auto found = names.find(var); found != names.end()) var = found->second;
  };
  for_each_block(root, [&](Block& block) {
    for (Instr& instr : block.instrs) {
      std::ranges::for_each(instr.args, change);
      change(instr.token);
      change(instr.result);
      for (KeptField& kept : instr.kept) change(kept.var);
    }
    std::ranges::for_each(block.exit.args, change);
    change(block.exit.value);
  });
}

// Appends to a block.
struct Steps {
  Function& function;
  Block& block;
  Span span;

  VarId add(TypeId type, Instr instr) const {
    instr.result = function.new_var(type);
    instr.span = span;
    return block.instrs.emplace_back(std::move(instr)).result;
  }
  VarId number(TypeId type, uint64_t bits) const { return add(type, {.op = Op::Literal, .bits = bits}); }
  VarId compute(TypeId type, Prim called, std::vector<VarId> args) const {
    return add(type, {.op = Op::Primitive, .args = std::move(args), .primitive = called});
  }
  Block jump(JoinId join, std::vector<VarId> args, VarId last) const {
    args.push_back(last);
    return {.exit = Exit::jump(join, std::move(args), span)};
  }
  void branch(VarId value, Block if_zero, Block otherwise) const {
    if_zero.labels = {0};
    block.exit = Exit::cases(value, {std::move(if_zero), std::move(otherwise)}, span);
  }
};

void end_turn(Function& function, const Loop& loop, Block& turn) {
  const Steps steps{function, turn, turn.exit.span};
  const std::vector<VarId> args = arguments_of(turn);
  Block last{.instrs = {{.op = Op::Poll, .span = steps.span}}, .exit = turn.exit};
  if (turn.exit.kind == ExitKind::Return) {
    last.instrs.push_back(std::move(turn.instrs.back()));
    turn.instrs.pop_back();
  }
  if (!loop.range) {
    const VarId left = steps.compute(kU32, Prim::u32_sub, {loop.bound, steps.number(kU32, 1)});
    return steps.branch(left, std::move(last), steps.jump(loop.strip, args, left));
  }
  // With the mask the limit is plainly small, so only the comparison stays in the loop.
  const VarId masked =
      steps.compute(kU64, Prim::u64_and, {loop.bound, steps.number(kU64, repr::kSmallIntLimit - 1)});
  const VarId limit = steps.compute(kNat, Prim::nat_of_u64, {masked});
  const VarId goes_on = steps.compute(kBool, Prim::nat_lt, {args[loop.range->index], limit});
  turn.instrs.push_back({.op = Op::Dec, .args = {limit}, .span = steps.span});
  steps.branch(goes_on, std::move(last), steps.jump(loop.strip, args, loop.bound));
}

// The limit is a word, which needs no count. What it loses of a big number only ends a strip sooner.
void enter_range(const Steps& steps, JoinId strip, const std::vector<VarId>& args, const Instr& test) {
  auto [first, limit] = sides_of(test);
  if (test.is(Prim::array_has)) limit = steps.compute(kNat, Prim::array_size, {limit});
  const VarId index = steps.compute(kU64, Prim::u64_of_nat, {first});
  const VarId near = steps.compute(kU64, Prim::u64_add, {index, steps.number(kU64, kStripTurns)});
  const VarId stop = steps.compute(kU64, Prim::u64_of_nat, {limit});
  if (test.is(Prim::array_has))
    steps.block.instrs.push_back({.op = Op::Dec, .args = {limit}, .span = steps.span});
  steps.branch(steps.compute(kBool, Prim::u64_lt, {near, stop}), steps.jump(strip, args, stop),
               steps.jump(strip, args, near));
}

// The strip takes over the loop's turns and parameters, and the loop gets new ones that enter it.
void wrap(Function& function, const Loop& loop) {
  std::vector<Param> inner = *loop.params;
  inner.push_back({loop.bound});
  std::map<VarId, VarId> outer_names;
  std::vector<VarId> args;
  for (Param& param : *loop.params) {
    const Variable variable = function.vars[param.var.index];
    args.push_back(function.new_var(variable.type, variable.name));
    outer_names[std::exchange(param.var, args.back())] = args.back();
  }

  const Span span = loop.body->exit.span;
  Block& place = loop.range ? loop.body->exit.blocks[loop.range->arm] : *loop.body;
  Block turns = std::exchange(place, {});
  place.labels = std::exchange(turns.labels, {});
  Block entry;
  const Steps steps{function, entry, span};
  if (loop.range) {
    // Each turn of the strip reads the fields of its own parameters.
    std::vector<Instr> reads;
    for (const Instr& instr : loop.body->instrs) {
      if (instr.op != Op::Project) continue;
      reads.push_back(instr);
      outer_names[instr.result] = function.new_var(function.type_of(instr.result));
    }
    turns.instrs.insert(turns.instrs.begin(), reads.begin(), reads.end());
    rename(*loop.body, outer_names);
    enter_range(steps, loop.strip, args, loop.body->instrs.back());
  } else {
    entry.exit = steps.jump(loop.strip, args, steps.number(kU32, kStripTurns)).exit;
  }
  place.exit = Exit::define_join(loop.strip, std::move(inner), std::move(turns), std::move(entry), span);
  place.exit.is_strip = true;
}

}  // namespace

void cut_into_strips(Function& function, const std::vector<Block*>& turns) {
  std::map<JoinId, std::vector<Block*>> turns_of;  // the function's own stand under no join point
  for (Block* turn : turns)
    turns_of[turn->exit.kind == ExitKind::Jump ? turn->exit.join : JoinId()].push_back(turn);
  std::vector<Loop> loops;
  if (turns_of.contains(JoinId())) loops.push_back({&function.params, &function.body, turns_of[JoinId()]});
  for_each_block(function.body, [&](Block& block) {
    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Join && turns_of.contains(exit.join))
      loops.push_back({&exit.params, &exit.body(), turns_of[exit.join]});
  });

  const Definitions definitions(function);
  for (Loop& loop : loops) loop.range = find_range(definitions, loop);
  for (Loop& loop : loops) {
    loop.strip = function.new_join();
    loop.bound = loop.range ? function.new_var(kU64, "limit") : function.new_var(kU32, "left");
    for (Block* turn : loop.turns) end_turn(function, loop, *turn);
  }
  // Inner loops go first, as wrapping moves a body.
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) wrap(function, *loop);
}

}  // namespace beans::scheduling
