// Finds what allocates or copies.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/primitives.h"
#include "compiler/report/costs.h"
#include "compiler/repr/layout.h"

namespace beans::report {

using namespace ir;

namespace {

// Knows which variables are, or hold, something that is then updated or reused.
class UpdatedVariables {
 public:
  explicit UpdatedVariables(const Program& program) : first_(first_variables(program)) {
    Graph flows_from(first_.back());
    std::vector<uint32_t> updated;
    for (uint32_t index = 0; index < program.functions.size(); ++index) {
      const FunctionId id(index);
      const Definitions definitions(program[id]);
      for_each_block(program[id].body, [&](const Block& block) {
        for (const Instr& instr : block.instrs) {
          if (instr.op == Op::Reset || effects_of(instr).has(kUpdates))
            updated.push_back(node(id, instr.args[0]));
          if (instr.op == Op::Project) flows_from[node(id, instr.result)].push_back(node(id, instr.args[0]));
          for (size_t i = 0; instr.op == Op::Call && i < instr.args.size(); ++i) {
            flows_from[node(instr.callee, program[instr.callee].params[i].var)].push_back(
                node(id, instr.args[i]));
          }
        }
        for (size_t i = 0; i < block.exit.args.size(); ++i) {
          flows_from[node(id, definitions.params_of(block.exit.join)[i].var)].push_back(
              node(id, block.exit.args[i]));
        }
      });
    }
    holds_ = reachable(flows_from, std::move(updated));
  }

  bool is_updated(FunctionId function, VarId var) const { return holds_[node(function, var)]; }

 private:
  uint32_t node(FunctionId function, VarId var) const { return first_[function.index] + var.index; }

  std::vector<uint32_t> first_;
  std::vector<bool> holds_;
};

const char* kind_of_object(TypeKind kind) {
  switch (kind) {
    case TypeKind::Array: return "an array";
    case TypeKind::String: return "a string";
    case TypeKind::Task: return "a task";
    case TypeKind::Thunk: return "a thunk";
    case TypeKind::Ref: return "a reference";
    default: return "an object of the runtime";
  }
}

std::string describe_new_memory(const Program& program, const repr::Layouts& layouts,
                                const Function& function, const Instr& instr) {
  if (instr.op == Op::Construct && !instr.token.valid() &&
      layouts.cell_words(function.type_of(instr.result), instr.ctor) > 0) {
    return "allocates " + constructor_name(program.types, function.type_of(instr.result), instr.ctor);
  }
  if (instr.op == Op::Reserve)
    return "allocates " +
           constructor_name(program.types, program.types[function.type_of(instr.result)].args[0], instr.ctor);
  if (instr.op == Op::Fork) return "allocates a task if another worker takes it";
  if (instr.op == Op::Pap) {
    auto has_slots = [&](VarId arg) { return !layouts[function.type_of(arg)].slots.empty(); };
    if (std::any_of(instr.args.begin(), instr.args.end(), has_slots)) return "allocates a closure";
  }
  if (instr.op != Op::MakeArray && !effects_of(instr).has(kAllocates)) return {};
  return fmt::format("allocates {}", kind_of_object(program.types.kind(function.type_of(instr.result))));
}

// Whether the variable is a constant or a part of one, and so never unique.
bool rests_on_constant(const Definitions& definitions, VarId var) {
  const Instr* source = definitions.of(var);
  while (source != nullptr && source->op == Op::Project) source = definitions.of(source->args[0]);
  return source != nullptr && source->op == Op::Call && source->args.empty();
}

std::string describe_copy(const Program& program, const UpdatedVariables& updates, const Function& function,
                          const Definitions& definitions, const Block& block, size_t position) {
  const Instr& instr = block.instrs[position];
  for (size_t k = 0; k < instr.args.size(); ++k) {
    const bool changes = instr.op == Op::Call
                             ? updates.is_updated(instr.callee, program[instr.callee].params[k].var)
                             : k == 0 && (instr.op == Op::Reset || effects_of(instr).has(kUpdates));
    if (!changes) continue;
    if (rests_on_constant(definitions, instr.args[k])) return "copies a constant";
    // An argument that is incremented just for this instruction is still held elsewhere.
    for (size_t i = position; i-- > 0 && block.instrs[i].op == Op::Inc;) {
      if (block.instrs[i].args[0] != instr.args[k]) continue;
      const std::string& name = function.vars[instr.args[k].index].name;
      return fmt::format("copies {}, which is still in use", name.empty() ? "a value" : '`' + name + '`');
    }
  }
  return {};
}

}  // namespace

std::string constructor_name(const TypeTable& types, TypeId type, uint32_t ctor) {
  const std::string& name = types[type].name;
  return name.substr(0, name.find_first_of(" #")) + '.' + types[type].constructors[ctor].name;
}

std::vector<std::vector<Allocation>> find_allocations(const Program& program) {
  const repr::Layouts layouts(program.types);
  const UpdatedVariables updates(program);
  const std::vector<bool> panics = find_panics(program);
  std::vector<std::vector<Allocation>> found(program.functions.size());
  for (uint32_t index = 0; index < found.size(); ++index) {
    const Function& function = program.functions[index];
    const Definitions definitions(function);
    for_each_normal_block(function, panics, [&](const Block& block) {
      for (size_t i = 0; i < block.instrs.size(); ++i) {
        const Instr& instr = block.instrs[i];
        std::string text = describe_new_memory(program, layouts, function, instr);
        if (text.empty()) text = describe_copy(program, updates, function, definitions, block, i);
        if (!text.empty()) found[index].push_back({&instr, std::move(text)});
      }
    });
  }
  return found;
}

}  // namespace beans::report
