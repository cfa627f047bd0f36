// Puts a Poll on every cycle of the program, so that a fiber that computes for long still hands its
// private tasks to idle workers. A program that never spawns gets none.
//
// A poll stands before the first recursive call or backward jump of a path, and so after a
// recursion's base case, which is the most frequent path.
#include <algorithm>

#include "compiler/ir/primitives.h"
#include "compiler/rc/calls.h"
#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

bool ever_spawns(const Program& program) {
  bool spawns = false;
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) { spawns |= has_property(instr, kSpawns); });
  }
  return spawns;
}

// The call graph, with a last node that stands for every closure.
Components find_recursion(const Program& program) {
  Graph graph = call_graph(program);
  const uint32_t any_closure = graph.size();
  graph.emplace_back();
  for (uint32_t caller = 0; caller < any_closure; ++caller) {
    for_each_instr(program.functions[caller].body, [&](const Instr& instr) {
      if (instr.op == Op::Apply) graph[caller].push_back(any_closure);
      if (instr.op == Op::Pap) graph[any_closure].push_back(instr.callee.index);
    });
  }
  return find_components(graph);
}

class PollInserter {
 public:
  PollInserter(const Components& recursion, const Function& function, uint32_t index)
      : recursion_(recursion),
        group_(recursion.of[index]),
        loops_(find_loops(function)),
        inside_(loops_.size()) {}

  // `polled` says whether the path has polled since it entered the function or its innermost loop.
  void visit(Block& block, bool polled) {
    Exit& exit = block.exit;
    if (!polled) {
      auto call = std::find_if(block.instrs.begin(), block.instrs.end(),
                               [&](const Instr& instr) { return is_recursive(instr); });
      polled = call != block.instrs.end() || (exit.kind == ExitKind::Jump && inside_[exit.join.index]);
      const Span span = call != block.instrs.end() ? call->span : exit.span;
      if (polled) block.instrs.insert(call, {.op = Op::Poll, .span = span});
    }
    if (exit.kind != ExitKind::Join) {
      for (Block& arm : exit.blocks) visit(arm, polled);
      return;
    }
    visit(exit.scope(), polled);
    inside_[exit.join.index] = true;
    visit(exit.body(), polled && !loops_[exit.join.index]);
  }

 private:
  bool is_recursive(const Instr& instr) const {
    if (instr.op == Op::Apply) return recursion_.of.back() == group_;
    return instr.op == Op::Call && recursion_.of[instr.callee.index] == group_;
  }

  const Components& recursion_;
  uint32_t group_;
  std::vector<bool> loops_;
  std::vector<bool> inside_;  // the walk has reached this join point's body
};

}  // namespace

void insert_polls(Program& program) {
  if (!ever_spawns(program)) return;
  const Components recursion = find_recursion(program);
  for (uint32_t index = 0; index < program.functions.size(); ++index) {
    Function& function = program.functions[index];
    PollInserter(recursion, function, index).visit(function.body, false);
  }
}

}  // namespace beans::rc
