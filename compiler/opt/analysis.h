// Questions that several passes ask about instructions, functions and types.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"

namespace beans::opt {

using namespace ir;  // the optimiser speaks of nothing else

// Must run exactly where it stands, even if its result is unused.
bool is_effect(const Function& function, const Instr& instr);
// Only names, builds or takes apart a value: running it earlier, later or twice repeats no work.
bool is_free(const Instr& instr);
// Free, or a primitive that only reads. Work may change places with it: it neither waits nor spawns,
// and it consumes nothing.
bool is_light(const Instr& instr);
inline bool names_function(const Instr& instr) { return instr.op == Op::Call || instr.op == Op::Pap; }
bool same_literal(const Instr& a, const Instr& b);

// A measure of how much machine code the function will be.
size_t code_size(const Function& function);
// Whether the block ends by returning the result of its last instruction.
bool returns_last(const Block& block);

// Whether the type is a data type with a value of its own type somewhere inside. Those live in cells.
bool is_recursive(const TypeTable& types, TypeId type);
// A data type with one constructor that is not recursive: a tuple or a structure.
bool is_record(const TypeTable& types, TypeId type);

// `E` is Exit or const Exit.
template <class E, class Visit>
void for_each_operand(E& exit, Visit&& visit) {
  if (exit.kind == ExitKind::Return || exit.kind == ExitKind::Case) visit(exit.value);
  for (auto& arg : exit.args) visit(arg);
}

// By variable: the instruction that binds it, or null for a parameter.
std::vector<const Instr*> definitions(const Function& function);

// By function: how many calls and closures name it. The roots count as named once more.
std::vector<uint32_t> count_references(const Program& program);
// The entry; or every function, in a program that has none.
std::vector<FunctionId> roots(const Program& program);

}  // namespace beans::opt
