// Searches the code that a pure task may run. To make a closure is not to run it, so a task that only
// passes actions around reaches none of them. An application may run any closure of its type. A constant
// belongs to no task: Lean evaluates it before `main`.
#include "compiler/scheduling/identity.h"

#include <set>
#include <unordered_map>
#include <utility>

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/primitives.h"

namespace beans::scheduling {

using namespace ir;

namespace {

class Search {
 public:
  explicit Search(const Program& program)
      : program_(program), closures_(program), reached_(program.functions.size()) {
    for (const Function& function : program.functions) {
      for_each_instr(function.body, [&](const Instr& instr) {
        if (instr.is(Prim::thunk_new))
          closure_of_thunk_[function.type_of(instr.result)] = function.type_of(instr.args[0]);
      });
    }
  }

  bool run() {
    for (const Function& function : program_.functions) {
      const Definitions definitions(function);
      for_each_instr(function.body, [&](const Instr& instr) {
        if (instr.op == Op::Fork) reach(instr.callee);
        if (instr.is(Prim::task_spawn)) apply(function, definitions, instr.args[0], 1);
      });
    }
    while (!pending_.empty() && !asks_) {
      const Function& function = program_[pending_.back()];
      pending_.pop_back();
      const Definitions definitions(function);
      for_each_instr(function.body, [&](const Instr& instr) { follow(function, definitions, instr); });
    }
    return asks_;
  }

 private:
  void follow(const Function& function, const Definitions& definitions, const Instr& instr) {
    asks_ |= instr.has(kAsksIdentity);
    if (instr.op == Op::Call && !instr.args.empty()) reach(instr.callee);
    if (instr.op == Op::Apply) apply(function, definitions, instr.args[0], instr.args.size() - 1);
    // A continuation with `sync` runs at once if its source has finished.
    if (instr.is(Prim::task_map) || instr.is(Prim::task_bind)) apply(function, definitions, instr.args[0], 1);
    if (instr.is(Prim::io_map_task) || instr.is(Prim::io_bind_task))
      apply(function, definitions, instr.args[0], 2);
    if (!instr.is(Prim::thunk_get)) return;
    const auto closure = closure_of_thunk_.find(function.type_of(instr.args[0]));
    if (closure != closure_of_thunk_.end()) apply_any(closure->second, 1);
  }

  void apply(const Function& function, const Definitions& definitions, VarId closure, size_t count) {
    const Instr* pap = definitions.of(closure);
    if (pap == nullptr || pap->op != Op::Pap) return apply_any(function.type_of(closure), count);
    for (FunctionId callee : closures_.callees(ClosureKind{pap->callee, pap->args.size()}, count))
      reach(callee);
  }

  void apply_any(TypeId type, size_t count) {
    if (!applied_.emplace(type, count).second) return;
    for (FunctionId callee : closures_.callees(type, count)) reach(callee);
  }

  void reach(FunctionId function) {
    if (reached_[function.index]) return;
    reached_[function.index] = true;
    pending_.push_back(function);
  }

  const Program& program_;
  const ClosureKinds closures_;
  std::unordered_map<TypeId, TypeId> closure_of_thunk_;
  std::set<std::pair<TypeId, size_t>> applied_;
  std::vector<bool> reached_;  // by function
  std::vector<FunctionId> pending_;
  bool asks_ = false;
};

}  // namespace

bool pure_task_may_ask_identity(const Program& program) { return Search(program).run(); }

}  // namespace beans::scheduling
