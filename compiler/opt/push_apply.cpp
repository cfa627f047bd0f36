// Moves the application of a join point's parameter into the jumps, where the closure is known:
//
//   join j(m) { r = apply m(s); ... }  jump j(pap f(x))    becomes
//   join j(r) { ... }                  jump j(apply (pap f(x))(s))
//
// This is what `(if c then a else b) >>= k` needs. The application must be the first work of the body and
// the parameter's only use, so nothing changes its order.
#include <algorithm>
#include <unordered_map>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

constexpr size_t kMaxInstructionsAhead = 24;

// Repeats the body's instructions up to the application, which is the last of `copied`, before a jump.
void apply_before_jump(Function& function, const Exit& join, const std::vector<Instr>& copied,
                       size_t position, Block& jumping) {
  std::unordered_map<VarId, VarId> renamed;
  for (size_t i = 0; i < join.params.size(); ++i) renamed[join.params[i].var] = jumping.exit.args[i];
  for (Instr instr : copied) {
    for (VarId& arg : instr.args) {
      if (auto found = renamed.find(arg); found != renamed.end()) arg = found->second;
    }
    instr.result = renamed[instr.result] = function.new_var(function.type_of(instr.result));
    jumping.instrs.push_back(std::move(instr));
  }
  jumping.exit.args[position] = jumping.instrs.back().result;
}

void push_into_jumps(Function& function) {
  std::vector<Exit*> joins;
  std::vector<std::vector<Block*>> jumps(function.join_count);
  for_each_block(function.body, [&](Block& block) {
    if (block.exit.kind == ExitKind::Join) joins.push_back(&block.exit);
    if (block.exit.kind == ExitKind::Jump) jumps[block.exit.join.index].push_back(&block);
  });
  std::vector<uint32_t> uses = count_uses(function);

  for (Exit* join : joins) {
    std::vector<Instr>& body = join->body().instrs;
    auto work = std::find_if_not(body.begin(), body.end(),
                                 [](const Instr& instr) { return effects_of(instr).only_reads(); });
    if (work == body.end() || work->op != Op::Apply || work - body.begin() > ptrdiff_t{kMaxInstructionsAhead})
      continue;
    auto is_applied = [&](const Param& param) { return param.var == work->args[0]; };
    auto param = std::find_if(join->params.begin(), join->params.end(), is_applied);
    if (param == join->params.end() || uses[param->var.index] != 1) continue;

    std::vector<Instr> copied(body.begin(), work + 1);
    body.erase(work);
    for (Block* jumping : jumps[join->join.index]) {
      apply_before_jump(function, *join, copied, param - join->params.begin(), *jumping);
    }
    param->var = copied.back().result;
    uses.resize(function.vars.size());
  }
}

}  // namespace

void push_apply(Workspace& workspace) {
  for (Function& function : workspace.program.functions) push_into_jumps(function);
}

}  // namespace beans::opt
