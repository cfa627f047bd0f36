// Each kind meets each application of its type once, which may give a new kind or a new application.
#include "compiler/ir/analysis/closure_kinds.h"

namespace beans::ir {
namespace {

template <class Item>
const std::set<Item>& entry_or_none(const std::map<TypeId, std::set<Item>>& sets, TypeId type) {
  static const std::set<Item> none;
  const auto found = sets.find(type);
  return found == sets.end() ? none : found->second;
}

}  // namespace

ClosureKinds::ClosureKinds(const Program& program) : program_(program) {
  for (const Function& function : program.functions) survey(function);
}

ClosureKinds::ClosureKinds(const Program& program, const std::vector<FunctionId>& functions)
    : program_(program) {
  for (FunctionId function : functions) survey(program[function]);
}

const std::set<ClosureKind>& ClosureKinds::of(TypeId type) const { return entry_or_none(kinds_, type); }

const std::set<size_t>& ClosureKinds::argument_counts(TypeId type) const {
  return entry_or_none(counts_, type);
}

std::set<FunctionId> ClosureKinds::callees(TypeId type, size_t count) const {
  std::set<FunctionId> found;
  for (ClosureKind kind : of(type)) found.merge(callees(kind, count));
  return found;
}

std::set<FunctionId> ClosureKinds::callees(ClosureKind kind, size_t count) const {
  const Function& function = program_[kind.function];
  const size_t missing = function.params.size() - kind.captured;
  std::set<FunctionId> found;
  if (count > missing) found = callees(function.result, count - missing);
  if (count >= missing) found.insert(kind.function);
  return found;
}

void ClosureKinds::survey(const Function& function) {
  for_each_instr(function.body, [&](const Instr& instr) {
    if (instr.op == Op::Pap) add_kind(function.type_of(instr.result), {instr.callee, instr.args.size()});
    if (instr.op == Op::Apply) add_application(function.type_of(instr.args[0]), instr.args.size() - 1);
    if (instr.op != Op::Primitive) return;
    for (size_t i = 0; i < instr.args.size(); ++i) {
      const TypePattern& shape = primitive(instr.primitive).params[i];
      if (shape.name == "fn") add_application(function.type_of(instr.args[i]), shape.args.size() - 1);
    }
  });
}

void ClosureKinds::add_kind(TypeId type, ClosureKind kind) {
  if (!kinds_[type].insert(kind).second) return;
  for (size_t count : std::set(argument_counts(type))) follow(type, kind, count);
}

void ClosureKinds::add_application(TypeId type, size_t count) {
  if (!counts_[type].insert(count).second) return;
  for (ClosureKind kind : std::set(of(type))) follow(type, kind, count);
}

void ClosureKinds::follow(TypeId type, ClosureKind kind, size_t count) {
  const Function& function = program_[kind.function];
  const size_t missing = function.params.size() - kind.captured;
  if (count < missing)
    add_kind(program_.types.result_after(type, count), {kind.function, kind.captured + count});
  if (count > missing) add_application(function.result, count - missing);
}

}  // namespace beans::ir
