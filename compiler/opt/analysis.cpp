// Answers to the questions in analysis.h.
#include "compiler/opt/analysis.h"

namespace beans::opt {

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
  if (program.entry.valid()) return {program.entry};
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

}  // namespace beans::opt
