// Erases structures whose only field is a function, as in `structure Parser α where run : Input → Reply α`.
//
// The layout of such a wrapper is that of its field anyway. Erasing it first lets the passes that remove
// closures treat a monad that is a structure like one that is a synonym.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

class Unwrapper {
 public:
  explicit Unwrapper(TypeTable& types) : types_(types) {
    for (size_t i = 0; i < types.size(); ++i) {
      if (wrapped(TypeId(i)).valid() && !wraps_itself(TypeId(i))) wrappers_.emplace(i);
    }
  }

  void run(Program& program) {
    if (wrappers_.empty()) return;
    for (Function& function : program.functions) {
      remove_wrapping(function);
      function.result = erased(function.result);
      for (Variable& variable : function.vars) variable.type = erased(variable.type);
    }
    for (size_t i = 0; i < types_.size(); ++i) {
      if (types_.kind(TypeId(i)) != TypeKind::Data) continue;
      std::vector<Constructor> constructors = types_[TypeId(i)].constructors;
      for (Constructor& constructor : constructors) {
        for (TypeId& field : constructor.fields) field = erased(field);
      }
      types_.define_data(TypeId(i), std::move(constructors));
    }
  }

 private:
  // The function type in a wrapper; invalid for any other type.
  TypeId wrapped(TypeId type) const {
    const std::vector<Constructor>& constructors = types_[type].constructors;
    if (constructors.size() != 1 || constructors[0].fields.size() != 1) return {};
    TypeId field = constructors[0].fields[0];
    return types_.kind(field) == TypeKind::Function ? field : TypeId();
  }

  // Erasing such a wrapper would give an infinite type.
  bool wraps_itself(TypeId wrapper) const {
    std::unordered_set<TypeId> seen;
    std::vector<TypeId> pending{wrapped(wrapper)};
    while (!pending.empty()) {
      TypeId next = pending.back();
      pending.pop_back();
      if (!seen.insert(next).second) continue;
      if (TypeId inner = wrapped(next); inner.valid()) pending.push_back(inner);
      pending.insert(pending.end(), types_[next].args.begin(), types_[next].args.end());
    }
    return seen.contains(wrapper);
  }

  TypeId erased(TypeId id) {
    if (wrappers_.contains(id)) return erased(wrapped(id));
    const Type& type = types_[id];
    if (type.args.empty()) return id;
    if (auto found = erased_.find(id); found != erased_.end()) return found->second;
    std::vector<TypeId> args = type.args;
    for (TypeId& arg : args) arg = erased(arg);
    if (type.kind == TypeKind::Function) return erased_[id] = types_.function(args[0], args[1]);
    if (type.kind == TypeKind::Opaque) return erased_[id] = types_.builtin(type.name, args);
    return erased_[id] = types_.applied(type.kind, args[0]);
  }

  void remove_wrapping(Function& function) const {
    auto is_wrapper = [&](VarId var) { return wrappers_.contains(function.type_of(var)); };
    std::unordered_map<VarId, VarId> aliases;
    auto rename = [&](VarId& var) {
      if (auto found = aliases.find(var); found != aliases.end()) var = found->second;
    };
    for_each_block(function.body, [&](Block& block) {
      while (block.exit.kind == ExitKind::Case && is_wrapper(block.exit.value)) {
        Block arm = block.exit.blocks.empty() ? Block() : std::move(block.exit.blocks[0]);
        std::move(arm.instrs.begin(), arm.instrs.end(), std::back_inserter(block.instrs));
        block.exit = std::move(arm.exit);
      }
      for (Instr& instr : std::exchange(block.instrs, {})) {
        bool vanishes = (instr.op == Op::Construct && is_wrapper(instr.result)) ||
                        (instr.op == Op::Project && is_wrapper(instr.args[0]));
        std::for_each(instr.args.begin(), instr.args.end(), rename);
        if (vanishes) {
          aliases[instr.result] = instr.args[0];
        } else {
          block.instrs.push_back(std::move(instr));
        }
      }
      for_each_operand(block.exit, rename);
    });
  }

  TypeTable& types_;
  std::unordered_set<TypeId> wrappers_;
  std::unordered_map<TypeId, TypeId> erased_;
};

}  // namespace

void unwrap(Workspace& workspace) { Unwrapper(workspace.program.types).run(workspace.program); }

}  // namespace beans::opt
