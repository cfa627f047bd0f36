// Searches a graph from each type to those of its parts.
#include "compiler/ir/analysis/resources.h"

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/recursive_types.h"

namespace beans::ir {

namespace {

// A closure's parts are what it may have captured.
Graph parts_with_captures(const Program& program) {
  Graph parts = parts_of_types(program.types);
  const ClosureKinds closures(program);
  for (const auto& [type, kinds] : closures.by_type()) {
    for (const ClosureKind& kind : kinds) {
      const Function& function = program[kind.function];
      for (size_t i = 0; i < kind.captured; ++i)
        parts[type.index].push_back(function.type_of(function.params[i].var).index);
    }
  }
  for (const Function& function : program.functions) {
    // A thunk holds its closure until it is forced. A task lets go of its own, whoever holds the task.
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.is(Prim::thunk_new))
        parts[function.type_of(instr.result).index].push_back(function.type_of(instr.args[0]).index);
    });
  }
  return parts;
}

template <class Test>
std::vector<bool> types_that(const TypeTable& types, Test test) {
  std::vector<bool> passes(types.size());
  for (uint32_t index = 0; index < types.size(); ++index) passes[index] = test(types[TypeId(index)]);
  return passes;
}

}  // namespace

std::vector<bool> find_resource_holders(const Program& program) {
  std::vector<bool> is_resource = types_that(program.types, [](const Type& type) {
    return type.kind == TypeKind::Opaque && type.name == "promise";
  });
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.is(Prim::handle_open) || instr.is(Prim::handle_adopt))
        is_resource[function.type_of(instr.result).index] = true;
    });
  }
  return reaching(parts_with_captures(program), std::move(is_resource));
}

std::vector<bool> find_reference_holders(const Program& program) {
  return reaching(parts_with_captures(program),
                  types_that(program.types, [](const Type& type) { return type.kind == TypeKind::Ref; }));
}

}  // namespace beans::ir
