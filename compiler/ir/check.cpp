// Checks a whole program: each function by the two checkers, and then the entry and the exports.
#include "compiler/ir/check.h"

#include <unordered_set>

#include "compiler/ir/border.h"
#include "compiler/ir/print.h"
#include "compiler/support/diagnostics.h"

namespace beans::ir {
namespace {

void check_entry(const Program& program) {
  const Function& entry = program[program.entry];
  auto param_type = [&](size_t i) { return print_type(program.types, entry.type_of(entry.params[i].var)); };
  if (entry.params.size() != 2 || param_type(0) != "array<string>" || param_type(1) != "world" ||
      entry.result != kU32) {
    reject(entry, entry.span, "the entry must take array<string> and world, and return u32");
  }
  if (entry.params[0].borrowed) reject(entry, entry.span, "the entry owns its arguments: remove the `&`");
}

}  // namespace

void reject(const Function& function, Span span, std::string message, VarId var) {
  if (size_t slot = message.find("{}"); var.valid() && slot != std::string::npos) {
    message.replace(slot, 2, '`' + variable_names(function)[var.index] + '`');
  }
  throw CompileError(span.file != nullptr ? span : function.span, "in `" + function.name + "`: " + message);
}

void check(const Program& program) {
  std::unordered_set<std::string_view> names;
  for (const Function& function : program.functions) {
    if (!names.insert(function.name).second) reject(function, function.span, "this name is defined twice");
    check_types(program, function);
    if (program.stage == Stage::Rc) check_ownership(program, function);
  }
  if (program.entry.valid()) check_entry(program);
  check_exports(program);
}

}  // namespace beans::ir
