// Removes the parameters of a function that it does not need: those that it only passes on to itself, and
// those for which every caller passes the same literal, such as the step of a range.
//
// A world parameter stays, as it is what makes a call an effect. So does a function's last parameter,
// without which it would be a constant, and any that a closure leaves for its application.
#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

struct Evidence {
  uint32_t uses = 0;  // other than passing it on in its own position
  bool fixed = false;
  bool varies = false;
  const Instr* literal = nullptr;  // what the callers pass, unless it varies
};

std::vector<std::vector<Evidence>> collect_evidence(const Program& program) {
  std::vector<std::vector<Evidence>> evidence;
  for (const Function& function : program.functions) {
    std::vector<uint32_t> uses = count_uses(function);
    std::vector<Evidence>& own = evidence.emplace_back();
    for (const Param& param : function.params) {
      own.push_back({.uses = uses[param.var.index], .fixed = function.type_of(param.var) == kWorld});
    }
  }
  for (FunctionId root : roots(program)) {
    for (Evidence& parameter : evidence[root.index]) parameter.fixed = true;
  }
  for (size_t caller = 0; caller < program.functions.size(); ++caller) {
    const Function& function = program.functions[caller];
    const Definitions definitions(function);
    for_each_instr(function.body, [&](const Instr& instr) {
      if (!names_function(instr)) return;
      for (size_t i = 0; i < evidence[instr.callee.index].size(); ++i) {
        Evidence& parameter = evidence[instr.callee.index][i];
        if (i >= instr.args.size()) {
          parameter.fixed = true;
        } else if (instr.callee.index == caller && instr.args[i] == function.params[i].var) {
          --parameter.uses;
        } else {
          const Instr* passed = definitions.of(instr.args[i]);
          if (parameter.literal == nullptr) parameter.literal = passed;
          parameter.varies |= passed == nullptr || !same_literal(*passed, *parameter.literal);
        }
      }
    });
  }
  return evidence;
}

}  // namespace

void parameters(Workspace& workspace) {
  Program& program = workspace.program;
  std::vector<std::vector<Evidence>> evidence = collect_evidence(program);
  std::vector<std::vector<size_t>> dropped(evidence.size());  // positions, last first
  std::vector<std::vector<Instr>> literals(evidence.size());
  for (size_t id = 0; id < evidence.size(); ++id) {
    const std::vector<Param>& params = program.functions[id].params;
    for (size_t i = params.size(); i-- > 0 && dropped[id].size() + 1 < params.size();) {
      const Evidence& parameter = evidence[id][i];
      bool is_literal = parameter.literal != nullptr && !parameter.varies;
      if (parameter.fixed || (parameter.uses > 0 && !is_literal)) continue;
      dropped[id].push_back(i);
      if (parameter.uses > 0) literals[id].emplace_back(*parameter.literal).result = params[i].var;
    }
  }

  std::vector<bool> changed(evidence.size());
  for (size_t id = 0; id < evidence.size(); ++id) {
    Function& function = program.functions[id];
    changed[id] = !dropped[id].empty();
    for (size_t i : dropped[id]) function.params.erase(function.params.begin() + i);
    function.body.instrs.insert(function.body.instrs.begin(), literals[id].begin(), literals[id].end());
    for_each_instr(function.body, [&](Instr& instr) {
      if (!names_function(instr)) return;
      for (size_t i : dropped[instr.callee.index]) instr.args.erase(instr.args.begin() + i);
    });
  }
  workspace.forget(changed);
}

}  // namespace beans::opt
