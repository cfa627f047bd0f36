// Follows the references between functions from those that are marked.
#include "compiler/opt/extraction_marks.h"

#include <algorithm>
#include <utility>

namespace beans::opt {

Unfolding find_unfolding(const Program& program) {
  Graph references = reference_graph(program);
  const std::vector<bool> recurs = find_components(references).on_cycle;
  Unfolding unfolding;
  for (size_t id = 0; id < references.size(); ++id) {
    const Function& function = program.functions[id];
    // The panic of a lookup in the library lies inside a call in Lean.
    const Horizon horizon = function.span.is_users() ? Horizon::Lean : Horizon::Plumbing;
    unfolding.is_inlined.push_back(!recurs[id] && !function.is_constant() &&
                                   is_within(horizon, program.types, function));
    // A `.lrc` file need not mark its `panic`.
    const auto reports = [](const Instr& instr) { return effects_of(instr).has(kReports); };
    unfolding.shows_mark.push_back(function.never_extract ||
                                   std::ranges::any_of(function.body.instrs, reports));
    unfolding.shows_users_mark.push_back(function.never_extract && function.span.is_users() &&
                                         !function.specialize);
    if (!unfolding.is_inlined.back()) references[id].clear();
  }
  unfolding.shows_mark = reaching(references, std::move(unfolding.shows_mark));
  unfolding.shows_users_mark = reaching(references, std::move(unfolding.shows_users_mark));
  return unfolding;
}

std::vector<bool> find_opted_out(const Program& program) {
  std::vector<uint32_t> marked;
  for (uint32_t id = 0; id < program.functions.size(); ++id) {
    if (program.functions[id].never_extract || !program.functions[id].extracts_closed) marked.push_back(id);
  }
  return reachable(reference_graph(program), std::move(marked));
}

}  // namespace beans::opt
