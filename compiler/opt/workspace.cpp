// Names and recipes of derived functions.
#include "compiler/opt/workspace.h"

#include <algorithm>
#include <utility>

namespace beans::opt {
namespace {

constexpr size_t kBaseCopyBudget = 20'000;
constexpr size_t kCopiesOfProgram = 8;

}  // namespace

Workspace::Workspace(Program& optimised) : program(optimised), copy_budget(kBaseCopyBudget) {
  for (const Function& function : program.functions) {
    names_.insert(function.name);
    copy_budget += kCopiesOfProgram * code_size(function);
  }
}

FunctionId Workspace::add(Function function) {
  std::string stem = function.name.substr(0, function.name.find('\''));
  do {
    function.name = stem + '\'' + std::to_string(++copies_);
  } while (!names_.insert(function.name).second);
  return program.add(std::move(function));
}

void Workspace::forget(const std::vector<bool>& changed) {
  std::vector<FunctionId> new_ids(changed.size());
  for (size_t i = 0; i < changed.size(); ++i) {
    if (!changed[i]) new_ids[i] = FunctionId(i);
  }
  renumber(new_ids);
}

void Workspace::renumber(const std::vector<FunctionId>& new_ids) {
  std::map<Recipe, FunctionId> kept;
  for (const auto& [old_recipe, output] : derived) {
    Recipe recipe = old_recipe;
    for (FunctionId& input : recipe.inputs) input = new_ids[input.index];
    bool complete =
        std::find(recipe.inputs.begin(), recipe.inputs.end(), FunctionId()) == recipe.inputs.end();
    if (complete && new_ids[output.index].valid()) kept.emplace(std::move(recipe), new_ids[output.index]);
  }
  derived = std::move(kept);
}

}  // namespace beans::opt
