// Answers to the questions in analysis.h.
#include "compiler/opt/analysis.h"

#include <algorithm>

namespace beans::opt {

bool is_within(Horizon horizon, const TypeTable& types, const Function& function) {
  if (horizon == Horizon::Everything) return true;
  if (function.inline_hint == InlineHint::Never) return false;
  const bool is_users = function.span.is_users();
  const bool is_marked = function.inline_hint == InlineHint::Always;
  if ((is_users && function.is_lambda) || (is_marked && horizon == Horizon::Lean)) return true;
  if (function.never_extract) return false;
  const auto is_code = [&](TypeId type) {
    return types.kind(type) == TypeKind::Function || (type == kWorld && (is_marked || function.is_lambda));
  };
  const auto takes_code = [&](const Param& param) { return is_code(function.type_of(param.var)); };
  if ((!is_users || is_marked) &&
      (is_code(function.result) || std::ranges::any_of(function.params, takes_code)))
    return true;

  // Lean inlines one `let` or one `match`. Building a result is plumbing too, in the library's monads.
  size_t steps = 0;
  size_t branches = 0;
  for_each_block(function.body, [&](const Block& block) {
    branches += block.exit.kind == ExitKind::Case ? 1 : 0;
    for (const Instr& instr : block.instrs) {
      const bool counts =
          is_users && !function.is_constant() ? instr.op != Op::Project : !effects_of(instr).is_free();
      steps += counts ? 1 : 0;
    }
  });
  return steps + branches <= 1 || (!is_users && steps == 0);
}

bool same_literal(const Instr& a, const Instr& b) {
  if (a.op != b.op || !a.args.empty() || !b.args.empty()) return false;
  if (a.op == Op::Construct) return a.ctor == b.ctor;
  return a.op == Op::Literal && a.bits == b.bits && a.text == b.text;
}

size_t code_size(const Function& function) {
  size_t size = 0;
  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      bool vanishes = instr.op == Op::Project || (instr.args.empty() && instr.op != Op::Call);
      if (!vanishes) size += (instr.op == Op::Call || instr.op == Op::Apply ? 2 : 1) + instr.args.size() / 8;
    }
    if (block.exit.kind == ExitKind::Case && !block.exit.blocks.empty()) size += block.exit.blocks.size() - 1;
  });
  return size;
}

bool returns_last(const Block& block) {
  return block.exit.kind == ExitKind::Return && !block.instrs.empty() &&
         block.instrs.back().result == block.exit.value;
}

std::vector<FunctionId> roots(const Program& program) {
  if (program.entry.valid()) return program.ways_in();
  std::vector<FunctionId> all;
  for (size_t i = 0; i < program.functions.size(); ++i) all.emplace_back(i);
  return all;
}

std::vector<uint32_t> count_references(const Program& program) {
  std::vector<uint32_t> references(program.functions.size());
  for (FunctionId root : roots(program)) ++references[root.index];
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (names_function(instr)) ++references[instr.callee.index];
    });
  }
  return references;
}

std::vector<bool> find_single_calls(const Program& program) {
  const std::vector<uint32_t> references = count_references(program);
  std::vector<bool> is_single(references.size());
  std::vector<FunctionId> pending;
  for (size_t id = 0; id < references.size(); ++id) {
    if (program.functions[id].is_constant() || (FunctionId(id) == program.entry && references[id] == 1))
      pending.emplace_back(id);
  }
  while (!pending.empty()) {
    const Function& function = program[pending.back()];
    pending.pop_back();
    if (std::ranges::count(find_loops(function), true) != 0) continue;
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.op != Op::Call || references[instr.callee.index] != 1) return;
      is_single[instr.callee.index] = true;
      if (!instr.args.empty()) pending.push_back(instr.callee);
    });
  }
  return is_single;
}

}  // namespace beans::opt
