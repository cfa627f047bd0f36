// Puts a Poll on every cycle of the program, so that a fiber that computes for long still hands its
// private tasks to idle workers. A program that never spawns gets none.
//
// A poll stands before the first recursive call or backward jump of a path, and so after a
// recursion's base case, which is the most frequent path. A loop that calls nothing and steps through a
// list or an array gets none: the size of its data bounds it, and the loop around it polls.
#include <utility>

#include "compiler/ir/primitives.h"
#include "compiler/rc/calls.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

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
  PollInserter(const Components& recursion, Function& function, uint32_t index)
      : recursion_(recursion),
        self_(index),
        function_(function),
        definitions_(function),
        loops_(find_loops(function)),
        inside_(loops_.size()),
        brief_at_(loops_.size(), true),
        depth_of_(loops_.size()),
        is_index_(function.vars.size()) {}

  void run() {
    for_each_instr(function_.body, [&](const Instr& instr) {
      if (instr.op == Op::Primitive && is_read(instr) && instr.args.size() == 2)
        is_index_[instr.args[1].index] = true;
    });
    visit(function_.body, {});
    for (const auto& [block, position] : polls_) {
      const Span span = position < block->instrs.size() ? block->instrs[position].span : block->exit.span;
      block->instrs.insert(block->instrs.begin() + position, {.op = Op::Poll, .span = span});
    }
  }

 private:
  // What the path has done since it entered the function or its innermost loop.
  struct Turn {
    bool polled = false;
    bool is_brief = true;  // it has called nothing, and run no other loop
  };

  void visit(Block& block, Turn turn) {
    for (size_t i = 0; i < block.instrs.size() && !turn.polled; ++i) {
      const Instr& instr = block.instrs[i];
      const bool loops = &instr == tail_call(block) && instr.callee == self_;
      if (is_recursive(instr) &&
          !(loops && turn.is_brief && innermost_.empty() && walks_data(function_.params, instr.args))) {
        polls_.emplace_back(&block, i);
        turn.polled = true;
      }
      if (instr.op == Op::Apply || (instr.op == Op::Call && !instr.args.empty())) turn.is_brief = false;
    }

    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump && (!turn.is_brief || depth_of_[exit.join.index] != innermost_.size())) {
      brief_at_[exit.join.index] = false;
    }
    if (exit.kind == ExitKind::Jump && inside_[exit.join.index] && !turn.polled) {
      const bool is_brief = turn.is_brief && innermost_.back() == exit.join;
      if (!is_brief || !walks_data(definitions_.params_of(exit.join), exit.args))
        polls_.emplace_back(&block, block.instrs.size());
    } else if (exit.kind == ExitKind::Join) {
      visit_join(exit, turn);
    } else {
      for (Block& arm : exit.blocks) visit(arm, turn);
    }
  }

  void visit_join(Exit& exit, Turn turn) {
    depth_of_[exit.join.index] = innermost_.size();
    visit(exit.scope(), turn);
    inside_[exit.join.index] = true;
    if (!loops_[exit.join.index]) return visit(exit.body(), {turn.polled, brief_at_[exit.join.index]});

    innermost_.push_back(exit.join);
    visit(exit.body(), {});
    innermost_.pop_back();
  }

  // Whether each turn steps to a field of a parameter, or moves an index into an array.
  bool walks_data(const std::vector<Param>& params, const std::vector<VarId>& args) const {
    for (size_t i = 0; i < args.size(); ++i) {
      const Instr* step = definitions_.of(args[i]);
      if (step == nullptr || step->args.empty() || step->args[0] != params[i].var) continue;
      if (step->op == Op::Project) return true;
      const std::string_view name = step->op == Op::Primitive ? primitive(step->primitive).name : "";
      if ((name == "nat_add" || name == "nat_sub") &&
          (is_index_[params[i].var.index] || is_index_[args[i].index]))
        return true;
    }
    return false;
  }

  bool is_recursive(const Instr& instr) const {
    if (instr.op == Op::Apply) return recursion_.of.back() == recursion_.of[self_.index];
    return instr.op == Op::Call && recursion_.of[instr.callee.index] == recursion_.of[self_.index];
  }

  const Components& recursion_;
  FunctionId self_;
  Function& function_;
  Definitions definitions_;
  std::vector<bool> loops_;
  std::vector<bool> inside_;       // by join point: the walk has reached its body
  std::vector<bool> brief_at_;     // by join point: every path to it is brief
  std::vector<size_t> depth_of_;   // by join point: the loops around its definition
  std::vector<bool> is_index_;     // by variable
  std::vector<JoinId> innermost_;  // the loops around the walk
  std::vector<std::pair<Block*, size_t>> polls_;
};

}  // namespace

void insert_polls(Program& program) {
  if (!ever_spawns(program)) return;
  const Components recursion = find_recursion(program);
  for (uint32_t index = 0; index < program.functions.size(); ++index) {
    Function& function = program.functions[index];
    PollInserter(recursion, function, index).run();
  }
}

}  // namespace beans::rc
