// Makes a constant of a call that depends on no variable, such as `"true".toList` inside a loop.
//
// A constant is evaluated at its first use, so a term in a branch that never runs still never runs. But it
// is persistent, so it is never freed nor updated in place: code that runs only once is left as it is.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/ir/primitives.h"
#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

// By function: whether it runs at most once.
std::vector<bool> find_single_runs(const Program& program) {
  std::vector<uint32_t> references = count_references(program);
  std::vector<bool> once(references.size());
  std::vector<FunctionId> pending;
  for (size_t i = 0; i < once.size(); ++i) {
    if (program.functions[i].is_constant() || (FunctionId(i) == program.entry && references[i] == 1))
      pending.emplace_back(i);
  }
  while (!pending.empty()) {
    FunctionId next = pending.back();
    pending.pop_back();
    if (once[next.index]) continue;
    once[next.index] = true;
    for_each_instr(program[next].body, [&](const Instr& instr) {
      if (names_function(instr) && references[instr.callee.index] == 1 && instr.op == Op::Call)
        pending.push_back(instr.callee);
    });
  }
  return once;
}

// By function: whether it begins by reporting something, as `panic` does. Each call must do so again.
std::vector<bool> find_reporters(const Program& program) {
  Graph callers(program.functions.size());
  std::vector<uint32_t> reporters;
  for (uint32_t i = 0; i < callers.size(); ++i) {
    for (const Instr& instr : program.functions[i].body.instrs) {
      if (instr.op == Op::Call) callers[instr.callee.index].push_back(i);
      if (instr.op == Op::Primitive && primitive(instr.primitive).has(kReports)) reporters.push_back(i);
    }
  }
  return reachable(callers, std::move(reporters));
}

class Extractor {
 public:
  Extractor(Workspace& workspace, const std::vector<bool>& reporters, Function& function)
      : workspace_(workspace), reporters_(reporters), function_(function), closed_(function.vars.size()) {}

  void run() {
    for_each_block(function_.body, [&](Block& block) {
      for (Instr& instr : block.instrs) {
        bool is_tail_call = instr.op == Op::Call && &instr == &block.instrs.back() && returns_last(block);
        if (is_tail_call || !is_closed(instr)) continue;
        closed_[instr.result.index] = &instr;
        if (instr.op == Op::Call && !instr.args.empty()) extract(instr);
      }
    });
  }

 private:
  bool is_closed(const Instr& instr) const {
    TypeKind kind = workspace_.program.types.kind(function_.type_of(instr.result));
    if (kind == TypeKind::World || kind == TypeKind::Task || kind == TypeKind::Thunk) return false;
    if (instr.op == Op::Call && reporters_[instr.callee.index]) return false;
    return (effects_of(instr).only_reads() || instr.op == Op::Call || instr.op == Op::MakeArray) &&
           std::all_of(instr.args.begin(), instr.args.end(),
                       [&](VarId arg) { return closed_[arg.index] != nullptr; });
  }

  VarId copy_term(VarId var, Function& constant, std::unordered_map<VarId, VarId>& copied) const {
    if (auto found = copied.find(var); found != copied.end()) return found->second;
    Instr instr = *closed_[var.index];
    for (VarId& arg : instr.args) arg = copy_term(arg, constant, copied);
    instr.result = constant.new_var(function_.type_of(var), function_.vars[var.index].name);
    return copied[var] = constant.body.instrs.emplace_back(std::move(instr)).result;
  }

  void extract(Instr& instr) {
    Function constant{.name = function_.name,
                      .lean_name = function_.lean_name,
                      .span = instr.span,
                      .result = function_.type_of(instr.result)};
    std::unordered_map<VarId, VarId> copied;
    constant.body.exit = Exit::ret(copy_term(instr.result, constant, copied), instr.span);
    instr = {.op = Op::Call,
             .result = instr.result,
             .span = instr.span,
             .callee = workspace_.add(std::move(constant))};
  }

  Workspace& workspace_;
  const std::vector<bool>& reporters_;
  Function& function_;
  std::vector<const Instr*> closed_;  // by variable: its instruction, if it depends on no parameter
};

}  // namespace

void closed_terms(Workspace& workspace) {
  std::vector<bool> once = find_single_runs(workspace.program);
  std::vector<bool> reporters = find_reporters(workspace.program);
  for (size_t i = 0; i < once.size(); ++i) {
    if (!once[i]) Extractor(workspace, reporters, workspace.program.functions[i]).run();
  }
}

}  // namespace beans::opt
