// What an instruction may lead to, through all the code that it calls.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// An application is taken to run any closure of its type. The answers hold while no function is added.
class Reach {
 public:
  explicit Reach(const Program& program);

  // Whether a user could notice if it ran more often than the source says: no small constant bounds its time,
  // or it writes a panic or a trace.
  bool is_costly(const Instr& instr) const;
  bool may_wait_for_task(const Function& function, const Instr& instr) const {
    return instr.has(kWaitsForTask) || leads_to(waits_, function, instr);
  }
  // It may make a world of its own, as `unsafeBaseIO` does.
  bool may_act(const Function& function, const Instr& instr) const {
    return leads_to(acts_, function, instr);
  }
  bool may_run_users_code(const Function& function, const Instr& instr) const {
    return leads_to(users_code_, function, instr);
  }

 private:
  using Application = std::pair<TypeId, size_t>;  // of a closure or thunk, and the number of operands

  Graph find_calls(const Program& program);
  void measure(const Program& program, const Components& components);
  bool leads_to(const std::vector<bool>& marks, const Function& function, const Instr& instr) const;

  // The nodes of the call graph are the functions, and after them one for each kind of application.
  std::map<Application, uint32_t> applications_;
  std::vector<size_t> steps_;  // by node: its own and its callees', capped at the number that is costly
  std::vector<bool> waits_;
  std::vector<bool> acts_;
  std::vector<bool> users_code_;
};

}  // namespace beans::ir
