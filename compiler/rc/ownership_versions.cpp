// Gives a function that walks a structure two versions: one that owns it, and one that borrows it.
//
// Borrow inference picks one convention for each parameter, and either can be wrong for a call:
// - A walk that borrows is followed by a second walk that frees, if the caller is done with the value.
//   Such a call goes to an owning version, which frees each cell while it is in the cache.
// - An update that owns a structure that tasks share counts each cell on its path up and down again,
//   atomically, and can reuse none. It hands over to a borrowing version.
//
// The owning version tests the count at every step, since a unique cell may hold a shared one. All
// below a shared cell is shared, so the borrowing version never hands back, and the stack grows by one frame.
#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/liveness.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/borrowing.h"
#include "compiler/rc/passes.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

constexpr size_t kLargestSplitFunction = 400;

// How many projections lead from `whole` to `part`, if any do.
std::optional<size_t> steps_down(const Definitions& definitions, VarId whole, VarId part) {
  for (size_t steps = 0;; ++steps) {
    if (part == whole) return steps;
    const Instr* source = definitions.of(part);
    if (source == nullptr || source->op != Op::Project) return std::nullopt;
    part = source->args[0];
  }
}

// Whether every recursive call passes the parameter or a part of it, and some call a part.
bool descends(const Function& function, FunctionId self, size_t position) {
  const Definitions definitions(function);
  bool stays_inside = true;
  bool steps = false;
  for_each_instr(function.body, [&](const Instr& instr) {
    if (instr.op != Op::Call || instr.callee != self) return;
    const auto depth = steps_down(definitions, function.params[position].var, instr.args[position]);
    stays_inside &= depth.has_value();
    steps |= depth.value_or(0) != 0;
  });
  return stays_inside && steps;
}

size_t instruction_count(const Function& function) {
  size_t count = 0;
  for_each_block(function.body, [&](const Block& block) { count += block.instrs.size(); });
  return count;
}

// By variable: whether it holds a reference of its own to a structure.
std::vector<bool> find_holders(const repr::Layouts& layouts, const Function& function,
                               const std::vector<bool>& borrowed) {
  std::vector<bool> holders(function.vars.size());
  auto note = [&](VarId var) { holders[var.index] = layouts[function.type_of(var)].is_indirect; };
  auto note_owned = [&](const std::vector<Param>& params) {
    for (const Param& param : params) {
      if (!borrowed[param.var.index]) note(param.var);
    }
  };
  note_owned(function.params);
  for_each_block(function.body, [&](const Block& block) {
    note_owned(block.exit.params);
    for (const Instr& instr : block.instrs) {
      if ((instr.op == Op::Call && !instr.args.empty()) || instr.op == Op::Await) note(instr.result);
    }
  });
  return holders;
}

class OwnershipSplitter {
 public:
  explicit OwnershipSplitter(Program& program)
      : program_(program), layouts_(program.types), walks_(program.functions.size()) {}

  void run(bool will_reuse) {
    if (!find_walks()) return;
    const Borrowing borrowing = find_borrowing(program_, will_reuse);
    const bool has_tasks = ever_spawns(program_);
    for (uint32_t index = 0; index < walks_.size(); ++index) {
      std::optional<Walk>& walk = walks_[index];
      if (!walk) continue;
      walk->borrows = borrowing.borrowed[index][program_.functions[index].params[walk->position].var.index];
    }
    for (uint32_t index = 0; index < walks_.size(); ++index)
      redirect_spent_arguments(program_.functions[index], borrowing.borrowed[index]);
    for (uint32_t index = 0; index < walks_.size(); ++index) {
      const std::optional<Walk>& walk = walks_[index];
      if (walk && !walk->borrows && has_tasks) add_borrowing_version(FunctionId(index), walk->position);
    }
  }

 private:
  struct Walk {
    size_t position = 0;  // of the parameter that it walks
    bool borrows = false;
    FunctionId owning;  // the other version of one that borrows, once a call needs it
  };

  bool find_walks() {
    const Components recursion = find_components(call_graph(program_));
    // Handing over keeps the value until the call returns, which must not show, nor cost a closure its tail
    // call.
    const std::vector<bool> observers = find_observers(program_);
    std::vector<uint32_t> promised;
    for (uint32_t index = 0; index < walks_.size(); ++index) {
      if (program_.functions[index].in_place) promised.push_back(index);
    }
    // These must keep the code that their promise is checked on.
    const std::vector<bool> in_place = reachable(call_graph(program_), std::move(promised));

    for (uint32_t index = 0; index < walks_.size(); ++index) {
      const Function& function = program_.functions[index];
      if (recursion.members[recursion.of[index]].size() != 1 || observers[index] || in_place[index] ||
          instruction_count(function) > kLargestSplitFunction) {
        continue;
      }
      for (size_t i = 0; i < function.params.size() && !walks_[index]; ++i) {
        const Param& param = function.params[i];
        if (!param.borrowed && layouts_[function.type_of(param.var)].is_indirect &&
            descends(function, FunctionId(index), i)) {
          walks_[index] = Walk{i};
        }
      }
    }
    return std::any_of(walks_.begin(), walks_.end(), [](const auto& walk) { return walk.has_value(); });
  }

  void redirect_spent_arguments(Function& caller, const std::vector<bool>& borrowed) {
    const std::vector<bool> holders = find_holders(layouts_, caller, borrowed);
    const Liveness liveness(caller, holders);
    for_each_block(caller.body, [&](Block& block) {
      const VarSet& at_exit = liveness.at_exit(block);
      std::multiset<VarId> uses_ahead(at_exit.begin(), at_exit.end());
      for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
        uses_ahead.insert(instr->args.begin(), instr->args.end());
        if (instr->op != Op::Call) continue;
        std::optional<Walk>& walk = walks_[instr->callee.index];
        if (!walk || !walk->borrows) continue;
        const VarId walked = instr->args[walk->position];
        if (holders[walked.index] && uses_ahead.count(walked) == 1) redirect(*instr, *walk);
      }
    });
  }

  void redirect(Instr& call, Walk& walk) {
    if (!walk.owning.valid()) {
      walk.owning = add_version(call.callee, Version::Owning);
      hand_over_if(Prim::is_shared, walk.owning, call.callee, walk.position);
    }
    call.callee = walk.owning;
  }

  void add_borrowing_version(FunctionId owning, size_t position) {
    const FunctionId borrowing = add_version(owning, Version::Borrowing);
    program_[borrowing].params[position].borrowed = true;
    hand_over_if(Prim::is_contended, owning, borrowing, position);
  }

  FunctionId add_version(FunctionId original, Version version) {
    Function copy = program_[original];
    copy.name += version == Version::Owning ? " owning" : " borrowing";
    copy.version = version;
    const FunctionId added = program_.add(std::move(copy));
    for_each_instr(program_[added].body, [&](Instr& instr) {
      if (instr.op == Op::Call && instr.callee == original) instr.callee = added;
    });
    return added;
  }

  // Borrow inference makes the parameter that is tested an owned one.
  void hand_over_if(Prim test, FunctionId owning, FunctionId borrowing, size_t position) {
    Function& function = program_[owning];
    const Span span = function.span;
    Instr call{
        .op = Op::Call, .result = function.new_var(function.result), .span = span, .callee = borrowing};
    for (const Param& param : function.params) call.args.push_back(param.var);
    const Instr testing{.op = Op::Primitive,
                        .result = function.new_var(kBool),
                        .args = {call.args[position]},
                        .span = span,
                        .primitive = test};
    std::vector<Block> arms;
    arms.emplace_back(std::move(function.body)).labels = {0};
    arms.push_back({.instrs = {call}, .exit = Exit::ret(call.result, span), .labels = {1}});
    function.body = {.instrs = {testing}, .exit = Exit::cases(testing.result, std::move(arms), span)};
  }

  Program& program_;
  repr::Layouts layouts_;
  std::vector<std::optional<Walk>> walks_;  // by function, for those that were there at the start
};

}  // namespace

void ownership_versions(Program& program, bool will_reuse) { OwnershipSplitter(program).run(will_reuse); }

}  // namespace beans::rc
