// What an instruction may lead to, through all the code that it calls.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// An application is taken to run any closure of the program. The answers hold while no function is added.
class Reach {
 public:
  explicit Reach(const Program& program);

  // No small constant bounds its time, or it reports. To run it more often than the source says would show.
  bool is_costly(const Instr& instr) const;
  bool may_wait_for_task(const Instr& instr) const { return leads_to(waits_, instr) || waits(instr); }
  // It may make a world of its own, as `unsafeBaseIO` does.
  bool may_act(const Instr& instr) const { return leads_to(acts_, instr); }
  bool may_run_users_code(const Instr& instr) const { return leads_to(users_code_, instr); }

 private:
  static bool waits(const Instr& instr);
  bool leads_to(const std::vector<bool>& marks, const Instr& instr) const;
  void measure(const Program& program, const Components& components);

  // By function, and last for any closure.
  std::vector<size_t> steps_;  // with those of its callees, up to the bound of what is not costly
  std::vector<bool> waits_;
  std::vector<bool> acts_;
  std::vector<bool> users_code_;
};

}  // namespace beans::ir
