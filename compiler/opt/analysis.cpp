// Answers to the questions in analysis.h.
#include "compiler/opt/analysis.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/ir/primitives.h"

namespace beans::opt {

bool is_effect(const Function& function, const Instr& instr) {
  if (instr.op == Op::Primitive) {
    const Primitive& called = primitive(instr.primitive);
    return called.takes_world || called.has(kKeep | kNoReturn);
  }
  return (instr.op == Op::Call || instr.op == Op::Apply) &&
         std::any_of(instr.args.begin(), instr.args.end(),
                     [&](VarId arg) { return function.type_of(arg) == kWorld; });
}

bool is_free(const Instr& instr) {
  return instr.op == Op::Literal || instr.op == Op::Construct || instr.op == Op::Project ||
         instr.op == Op::Pap;
}

bool is_light(const Instr& instr) {
  if (instr.op != Op::Primitive) return is_free(instr);
  const Primitive& called = primitive(instr.primitive);
  return !called.takes_world &&
         !called.has(kAllocates | kUpdates | kFresh | kSpawns | kShares | kBlocks | kKeep | kNoReturn);
}

bool same_literal(const Instr& a, const Instr& b) {
  if (a.op != b.op || !a.args.empty() || !b.args.empty()) return false;
  if (a.op == Op::Construct) return a.ctor == b.ctor;
  return a.op == Op::Literal && a.bits == b.bits && a.text == b.text;
}

size_t code_size(const Function& function) {
  size_t size = 0;
  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      bool vanishes = instr.op == Op::Project || (instr.args.empty() && instr.op != Op::Call);
      if (!vanishes) size += (instr.op == Op::Call || instr.op == Op::Apply ? 2 : 1) + instr.args.size() / 8;
    }
    if (block.exit.kind == ExitKind::Case && !block.exit.blocks.empty()) size += block.exit.blocks.size() - 1;
  });
  return size;
}

bool returns_last(const Block& block) {
  return block.exit.kind == ExitKind::Return && !block.instrs.empty() &&
         block.instrs.back().result == block.exit.value;
}

bool is_recursive(const TypeTable& types, TypeId type) {
  std::unordered_set<TypeId> seen;
  std::vector<TypeId> pending{type};
  while (!pending.empty()) {
    const Type& next = types[pending.back()];
    pending.pop_back();
    for (const Constructor& constructor : next.constructors) {
      for (TypeId field : constructor.fields) {
        if (field == type) return true;
        if (types.kind(field) == TypeKind::Data && seen.insert(field).second) pending.push_back(field);
      }
    }
  }
  return false;
}

bool is_record(const TypeTable& types, TypeId type) {
  return types[type].constructors.size() == 1 && !is_recursive(types, type);
}

std::vector<const Instr*> definitions(const Function& function) {
  std::vector<const Instr*> defined(function.vars.size());
  for_each_instr(function.body, [&](const Instr& instr) { defined[instr.result.index] = &instr; });
  return defined;
}

std::vector<FunctionId> roots(const Program& program) {
  if (program.entry.valid()) return {program.entry};
  std::vector<FunctionId> all;
  for (size_t i = 0; i < program.functions.size(); ++i) all.emplace_back(i);
  return all;
}

std::vector<uint32_t> count_references(const Program& program) {
  std::vector<uint32_t> references(program.functions.size());
  for (FunctionId root : roots(program)) ++references[root.index];
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (names_function(instr)) ++references[instr.callee.index];
    });
  }
  return references;
}

}  // namespace beans::opt
