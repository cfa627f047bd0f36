// See strips.h.
#include "compiler/rc/strips.h"

#include <map>
#include <utility>

#include "compiler/ir/primitives.h"
#include "compiler/rc/ownership.h"

namespace beans::rc {

using namespace ir;

namespace {

constexpr uint64_t kStripTurns = 1024;

struct Strip {
  JoinId join;
  VarId left;  // the turns that it may still take, this one included
};

VarId add_number(Function& function, Block& block, uint64_t number, Span span) {
  block.instrs.push_back({.op = Op::Literal, .result = function.new_var(kU32), .span = span, .bits = number});
  return block.instrs.back().result;
}

void count_turn(Function& function, Block& turn, Strip strip) {
  const Span span = turn.exit.span;
  Block last{.instrs = {{.op = Op::Poll, .span = span}}, .exit = turn.exit, .labels = {0}};
  std::vector<VarId> args = turn.exit.args;
  if (turn.exit.kind == ExitKind::Return) {
    args = turn.instrs.back().args;
    last.instrs.push_back(std::move(turn.instrs.back()));
    turn.instrs.pop_back();
  }
  const VarId one = add_number(function, turn, 1, span);
  const VarId fewer = function.new_var(kU32, "left");
  turn.instrs.push_back({.op = Op::Primitive,
                         .result = fewer,
                         .args = {strip.left, one},
                         .span = span,
                         .primitive = find_primitive("u32_sub")});
  args.push_back(fewer);
  turn.exit = Exit::cases(fewer, {std::move(last), {.exit = Exit::jump(strip.join, args, span)}}, span);
}

// Moves `body` and its parameters into the strip, and leaves new ones that enter it.
void wrap(Function& function, std::vector<Param>& params, Block& body, Strip strip, Span span) {
  std::vector<Param> inner = params;
  inner.push_back({strip.left});
  std::vector<VarId> args;
  for (Param& param : params) {
    const Variable variable = function.vars[param.var.index];
    args.push_back(param.var = function.new_var(variable.type, variable.name));
  }
  Block entry;
  args.push_back(add_number(function, entry, kStripTurns, span));
  entry.exit = Exit::jump(strip.join, std::move(args), span);
  body = {.exit = Exit::define_join(strip.join, std::move(inner), std::move(body), std::move(entry), span)};
}

bool is_number_up_to(const Instr* instr, uint64_t most) {
  return instr != nullptr && instr->op == Op::Literal && instr->bits >= 1 && instr->bits <= most;
}

}  // namespace

void cut_into_strips(Function& function, const std::vector<Block*>& turns) {
  std::map<JoinId, Strip> strips;  // by loop; the function's own stands under no join point
  for (Block* turn : turns) {
    const auto [strip, is_new] = strips.try_emplace(turn->exit.kind == ExitKind::Jump ? turn->exit.join : JoinId());
    if (is_new) strip->second = {function.new_join(), function.new_var(kU32, "left")};
    count_turn(function, *turn, strip->second);
  }

  std::vector<Exit*> loops;
  for_each_block(function.body, [&](Block& block) {
    if (block.exit.kind == ExitKind::Join && strips.contains(block.exit.join)) loops.push_back(&block.exit);
  });
  // Inner loops go first, as wrapping moves a body.
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop)
    wrap(function, (*loop)->params, (*loop)->body(), strips.at((*loop)->join), (*loop)->span);
  if (const auto own = strips.find(JoinId()); own != strips.end())
    wrap(function, function.params, function.body, own->second, function.span);
}

std::vector<bool> find_strips(const Function& function) {
  const Definitions definitions(function);
  std::vector<bool> strips(function.join_count);
  std::vector<int> other_jumps(function.join_count);  // neither its entry nor a counted turn
  for_each_block(function.body, [&](const Block& block) {
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump) ++other_jumps[exit.join.index];
    if (exit.kind == ExitKind::Join && exit.scope().exit.kind == ExitKind::Jump) {
      const Exit& entry = exit.scope().exit;
      if (entry.join != exit.join || entry.args.empty()) return;
      strips[exit.join.index] = is_number_up_to(definitions.of(entry.args.back()), kStripTurns);
      --other_jumps[exit.join.index];
    }
    if (exit.kind != ExitKind::Case || exit.blocks.size() != 2) return;
    const Instr* fewer = definitions.of(exit.value);
    const Exit& back = exit.blocks[1].exit;
    if (fewer != nullptr && fewer->op == Op::Primitive && primitive(fewer->primitive).name == "u32_sub" &&
        is_number_up_to(definitions.of(fewer->args[1]), 1) && exit.blocks[0].labels == std::vector<uint64_t>{0} &&
        back.kind == ExitKind::Jump && !back.args.empty() && back.args.back() == exit.value &&
        definitions.params_of(back.join).back().var == fewer->args[0]) {
      --other_jumps[back.join.index];
    }
  });
  for (size_t join = 0; join < strips.size(); ++join) strips[join] = strips[join] && other_jumps[join] == 0;
  return strips;
}

}  // namespace beans::rc
