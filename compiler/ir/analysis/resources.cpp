// Searches a graph from each type to those of its parts.
#include "compiler/ir/analysis/resources.h"

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/recursive_types.h"

namespace beans::ir {

std::vector<bool> find_resource_holders(const Program& program) {
  const TypeTable& types = program.types;
  Graph parts = parts_of_types(types);
  const ClosureKinds closures(program);
  for (const auto& [type, kinds] : closures.by_type()) {
    for (const ClosureKind& kind : kinds) {
      const Function& function = program[kind.function];
      for (size_t i = 0; i < kind.captured; ++i)
        parts[type.index].push_back(function.type_of(function.params[i].var).index);
    }
  }

  std::vector<bool> is_resource(types.size());
  for (uint32_t index = 0; index < types.size(); ++index)
    is_resource[index] =
        types.kind(TypeId(index)) == TypeKind::Opaque && types[TypeId(index)].name == "promise";
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.is(Prim::handle_open) || instr.is(Prim::handle_adopt))
        is_resource[function.type_of(instr.result).index] = true;
      // A thunk holds its closure until it is forced. A task lets go of its own, whoever holds the task.
      if (instr.is(Prim::thunk_new))
        parts[function.type_of(instr.result).index].push_back(function.type_of(instr.args[0]).index);
    });
  }
  return reaching(parts, std::move(is_resource));
}

}  // namespace beans::ir
