#include "compiler/elab/spelling.h"

#include <algorithm>
#include <numeric>

namespace beans::elab {
namespace {

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(old);
    old.swap(row);
  }
  return old[b.size()];
}

}  // namespace

std::string suggest(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string* best = nullptr;
  size_t best_distance = std::min<size_t>(last_component(name).size() / 3, 3);
  for (const std::string& candidate : candidates) {
    if (std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size()) > best_distance)
      continue;
    size_t distance = edit_distance(name, candidate);
    if (distance == 0 || distance > best_distance) continue;
    if (best == nullptr || distance < best_distance || candidate < *best) best = &candidate;
    best_distance = distance;
  }
  return best == nullptr ? "" : "; did you mean '" + *best + "'?";
}

std::vector<std::string> spellings(const Environment& environment, const Scope& scope) {
  std::vector<std::string> prefixes = {""};
  for (std::string_view space = scope.current_namespace; !space.empty(); space = prefix_of(space)) {
    prefixes.push_back(qualify(space, ""));
  }
  for (const OpenNamespace& open : scope.opens) prefixes.push_back(qualify(open.name, ""));
  std::vector<std::string> result;
  for (const std::string& name : environment.visible_names(scope)) {
    for (const std::string& prefix : prefixes) {
      if (name.starts_with(prefix)) result.push_back(name.substr(prefix.size()));
    }
  }
  return result;
}

std::vector<std::string> members_of(const Environment& environment, const Scope& scope,
                                    std::string_view name_space) {
  std::vector<std::string> members;
  for (const std::string& name : environment.visible_names(scope)) {
    if (prefix_of(name) == name_space) members.emplace_back(last_component(name));
  }
  return members;
}

}  // namespace beans::elab
