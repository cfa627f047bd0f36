// Removes what the result does not depend on: pure instructions, parameters of join points, cases whose
// arms all do the same, and functions that the entry does not reach. Effects always stay.
#include <algorithm>
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

template <class Item>
void keep_marked(std::vector<Item>& items, const std::vector<bool>& marks) {
  size_t kept = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (marks[i]) items[kept++] = items[i];
  }
  items.resize(kept);
}

// Marks from the effects and exits backwards, so a value that only feeds itself round a loop is dead.
class LiveValues {
 public:
  explicit LiveValues(Function& function)
      : function_(function),
        live_(function.vars.size()),
        origins_(function.vars.size()),
        joins_(function.join_count) {
    for_each_block(function.body, [&](Block& block) { scan(block); });
    while (!pending_.empty()) {
      const Origin& origin = origins_[pending_.back().index];
      pending_.pop_back();
      if (origin.instr != nullptr) {
        for (VarId arg : origin.instr->args) mark(arg);
      } else if (origin.join.valid()) {
        for (const Exit* jump : joins_[origin.join.index].jumps) mark(jump->args[origin.position]);
      }
    }
  }

  void sweep() {
    for (JoinPoint& point : joins_) {
      if (point.definition == nullptr) continue;
      std::vector<bool> used;
      for (const Param& param : point.definition->params) used.push_back(live_[param.var.index]);
      keep_marked(point.definition->params, used);
      for (Exit* jump : point.jumps) keep_marked(jump->args, used);
    }
    for_each_block(function_.body, [&](Block& block) {
      std::erase_if(block.instrs, [&](const Instr& instr) { return !live_[instr.result.index]; });
    });
  }

 private:
  struct Origin {
    const Instr* instr = nullptr;
    JoinId join;
    uint32_t position = 0;
  };

  struct JoinPoint {
    Exit* definition = nullptr;
    std::vector<Exit*> jumps;
  };

  void mark(VarId var) {
    if (live_[var.index]) return;
    live_[var.index] = true;
    pending_.push_back(var);
  }

  void scan(Block& block) {
    for (const Instr& instr : block.instrs) {
      origins_[instr.result.index].instr = &instr;
      if (must_run(function_, instr)) mark(instr.result);
    }
    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Return || exit.kind == ExitKind::Case) mark(exit.value);
    if (exit.kind == ExitKind::Jump) joins_[exit.join.index].jumps.push_back(&exit);
    if (exit.kind == ExitKind::Join) joins_[exit.join.index].definition = &exit;
    for (uint32_t i = 0; i < exit.params.size(); ++i)
      origins_[exit.params[i].var.index] = {nullptr, exit.join, i};
  }

  Function& function_;
  std::vector<bool> live_;
  std::vector<VarId> pending_;
  std::vector<Origin> origins_;
  std::vector<JoinPoint> joins_;
};

// Replaces a case by the exit that all its arms share, as in `if c then true else false`, or in a bind
// that passes on a success and a failure alike. The latter uncovers tail calls.
class ArmMerger {
 public:
  explicit ArmMerger(Function& function)
      : function_(function),
        constants_(function.vars.size(), kNoConstant),
        is_outcome_(function.vars.size()) {
    for_each_instr(function.body, [&](const Instr& instr) {
      is_outcome_[instr.result.index] = instr.is(Prim::task_get) && !instr.may_wait;
      if (!instr.args.empty()) return;
      if (instr.op == Op::Construct) constants_[instr.result.index] = instr.ctor;
      if (instr.op == Op::Literal && function.type_of(instr.result) == kBool)
        constants_[instr.result.index] = instr.bits;
    });
  }

  bool run() {
    std::vector<Exit*> cases;
    for_each_block(function_.body, [&](Block& block) {
      if (block.exit.kind == ExitKind::Case && !block.exit.blocks.empty()) cases.push_back(&block.exit);
    });
    bool merged = false;
    for (size_t i = cases.size(); i-- > 0;) merged |= merge(*cases[i]);
    return merged;
  }

 private:
  static constexpr uint64_t kNoConstant = UINT64_MAX;

  static std::vector<VarId> operands(const Exit& exit) {
    return exit.kind == ExitKind::Return ? std::vector{exit.value} : exit.args;
  }

  bool equals_scrutinee(VarId var, const Exit& cases, const Block& arm) const {
    return var == cases.value || (function_.type_of(var) == function_.type_of(cases.value) &&
                                  arm.labels.size() == 1 && constants_[var.index] == arm.labels[0]);
  }

  bool merge(Exit& cases) const {
    const Exit& first = cases.blocks[0].exit;
    if ((first.kind != ExitKind::Return && first.kind != ExitKind::Jump) || is_outcome_[cases.value.index])
      return false;
    auto only_leaves = [&](const Block& arm) {
      auto is_constant = [&](const Instr& instr) { return constants_[instr.result.index] != kNoConstant; };
      return arm.exit.kind == first.kind && arm.exit.join == first.join &&
             std::all_of(arm.instrs.begin(), arm.instrs.end(), is_constant);
    };
    auto all_arms = [&](auto holds) { return std::all_of(cases.blocks.begin(), cases.blocks.end(), holds); };
    if (!all_arms(only_leaves)) return false;

    std::vector<VarId> shared = operands(first);
    for (size_t i = 0; i < shared.size(); ++i) {
      if (all_arms([&](const Block& arm) { return equals_scrutinee(operands(arm.exit)[i], cases, arm); })) {
        shared[i] = cases.value;
      } else if (cases.blocks.size() == 1 ||
                 !all_arms([&](const Block& arm) { return operands(arm.exit)[i] == shared[i]; })) {
        return false;
      }
    }
    cases = first.kind == ExitKind::Return ? Exit::ret(shared[0], first.span)
                                           : Exit::jump(first.join, std::move(shared), first.span);
    return true;
  }

  Function& function_;
  std::vector<uint64_t> constants_;  // by variable: the label that selects it
  // By variable: it is a task's result. Without the case on it, the wait for the task would be dead code.
  std::vector<bool> is_outcome_;
};

}  // namespace

void remove_dead_code(Function& function) {
  LiveValues(function).sweep();
  if (ArmMerger(function).run()) LiveValues(function).sweep();
}

// A function is swept before its calls are followed, so a dead call keeps no callee.
void dead_code(Workspace& workspace) {
  Program& program = workspace.program;
  std::vector<bool> reached(program.functions.size());
  std::vector<FunctionId> pending = roots(program);
  while (!pending.empty()) {
    FunctionId next = pending.back();
    pending.pop_back();
    if (reached[next.index]) continue;
    reached[next.index] = true;
    remove_dead_code(program[next]);
    for_each_instr(program[next].body, [&](const Instr& instr) {
      if (names_function(instr)) pending.push_back(instr.callee);
    });
  }

  std::vector<FunctionId> new_ids(reached.size());
  std::deque<Function> all = std::exchange(program.functions, {});
  for (size_t i = 0; i < all.size(); ++i) {
    if (reached[i]) new_ids[i] = program.add(std::move(all[i]));
  }
  for (Function& function : program.functions) {
    for_each_instr(function.body, [&](Instr& instr) {
      if (names_function(instr)) instr.callee = new_ids[instr.callee.index];
    });
  }
  if (program.entry.valid()) program.entry = new_ids[program.entry.index];
  for (Export& exported : program.exports) exported.function = new_ids[exported.function.index];
  workspace.renumber(new_ids);
}

}  // namespace beans::opt
