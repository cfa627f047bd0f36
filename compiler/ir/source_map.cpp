// Finds the user's definitions by the places of their functions and instructions.
#include "compiler/ir/source_map.h"

#include <algorithm>
#include <tuple>

#include "compiler/ir/ir.h"

namespace beans::ir {
namespace {

std::vector<const Function*> users_functions_in_order(const Program& program) {
  std::vector<const Function*> functions;
  for (const Function& function : program.functions) {
    if (function.span.is_users()) functions.push_back(&function);
  }
  std::stable_sort(functions.begin(), functions.end(), [](const Function* a, const Function* b) {
    return std::tie(a->span.file->path(), a->span.begin) < std::tie(b->span.file->path(), b->span.begin);
  });
  return functions;
}

}  // namespace

SourceMap::SourceMap(const Program& program) {
  std::map<std::pair<const SourceFile*, std::string>, size_t> indices;
  for (const Function* function : users_functions_in_order(program)) {
    const auto found = indices.try_emplace({function->span.file, function->lean_name}, definitions_.size());
    if (found.second) definitions_.push_back({function->lean_name, function->span, function->is_cold});
    const size_t index = found.first->second;
    stretches_[{function->span.file, function->span.begin}] = index;
    for_each_instr(function->body, [&](const Instr& instr) {
      // A default argument is written in another definition than the one that evaluates it.
      if (instr.span.file == function->span.file && instr.span.begin >= definitions_[index].span.begin)
        stretches_[{instr.span.file, instr.span.begin}] = index;
    });
  }
}

const SourceDefinition* SourceMap::find(Span span) const {
  auto stretch = stretches_.upper_bound({span.file, span.begin});
  if (stretch == stretches_.begin() || (--stretch)->first.first != span.file) return nullptr;
  return &definitions_[stretch->second];
}

std::string SourceMap::name_at(Span span) const {
  const SourceDefinition* definition = find(span);
  return definition != nullptr ? definition->name : "";
}

void name_copies_after_their_users(Program& program) {
  for (Function& function : program.functions) {
    const SourceDefinition* user = program.source_map.find(function.span);
    if (user == nullptr || function.name.starts_with(user->name)) continue;
    function.name = user->name + '/' + function.name;
    function.lean_name = user->name;
  }
}

}  // namespace beans::ir
