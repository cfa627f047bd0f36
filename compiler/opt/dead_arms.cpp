// Removes the arms for constructors that the program never builds: most of `IO.Error`, or the `error` of a
// monad in which nothing throws. Primitives build no data, so the program's text shows every constructor.
#include <set>
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

using Constructors = std::set<std::pair<TypeId, uint64_t>>;

// A caller from outside may pass any value.
void add_all(const TypeTable& types, TypeId id, Constructors& built) {
  for (TypeId arg : types[id].args) add_all(types, arg, built);
  for (size_t i = 0; i < types[id].constructors.size(); ++i) {
    if (!built.emplace(id, i).second) continue;
    for (TypeId field : types[id].constructors[i].fields) add_all(types, field, built);
  }
}

void remove_arms(const Constructors& built, TypeId type, size_t constructor_count, std::vector<Block>& arms) {
  size_t unlisted = 0;
  for (size_t i = 0; i < constructor_count; ++i) unlisted += built.count({type, i});
  std::vector<Block> kept;
  for (Block& arm : arms) {
    bool is_default = arm.labels.empty();
    std::erase_if(arm.labels, [&](uint64_t label) { return !built.contains({type, label}); });
    unlisted -= arm.labels.size();
    if (is_default ? unlisted > 0 : !arm.labels.empty()) kept.push_back(std::move(arm));
  }
  arms = std::move(kept);
}

}  // namespace

void dead_arms(Workspace& workspace) {
  Program& program = workspace.program;
  Constructors built;
  for (FunctionId root : roots(program)) {
    for (const Param& param : program[root].params)
      add_all(program.types, program[root].type_of(param.var), built);
    add_all(program.types, program[root].result, built);
  }
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.op == Op::Construct) built.emplace(function.type_of(instr.result), instr.ctor);
    });
  }
  for (Function& function : program.functions) {
    for_each_block(function.body, [&](Block& block) {
      Exit& exit = block.exit;
      if (exit.kind != ExitKind::Case) return;
      TypeId type = function.type_of(exit.value);
      if (program.types.kind(type) != TypeKind::Data) return;
      remove_arms(built, type, program.types[type].constructors.size(), exit.blocks);
      if (exit.blocks.empty()) exit = Exit::unreachable(exit.span);
    });
  }
}

}  // namespace beans::opt
