// Graph searches with explicit stacks. Components are found by Tarjan's algorithm.
#include "compiler/ir/graph.h"

#include <algorithm>

namespace beans::ir {

Components find_components(const Graph& graph) {
  constexpr uint32_t kUnset = UINT32_MAX;
  struct Visit {
    uint32_t node;
    uint32_t next_edge;
  };

  Components result{{}, std::vector<uint32_t>(graph.size(), kUnset), std::vector<bool>(graph.size())};
  std::vector<uint32_t> order(graph.size(), kUnset);
  std::vector<uint32_t> lowest(graph.size());
  std::vector<uint32_t> unassigned;
  std::vector<Visit> path;
  uint32_t visited = 0;

  auto enter = [&](uint32_t node) {
    order[node] = lowest[node] = visited++;
    unassigned.push_back(node);
    path.push_back({node, 0});
  };
  auto close_component = [&](uint32_t root) {
    std::vector<uint32_t> members;
    while (result.of[root] == kUnset) {
      result.of[unassigned.back()] = result.members.size();
      members.push_back(unassigned.back());
      unassigned.pop_back();
    }
    std::sort(members.begin(), members.end());
    result.members.push_back(std::move(members));
  };

  for (uint32_t start = 0; start < graph.size(); ++start) {
    if (order[start] == kUnset) enter(start);
    while (!path.empty()) {
      const uint32_t node = path.back().node;
      if (path.back().next_edge < graph[node].size()) {
        const uint32_t target = graph[node][path.back().next_edge++];
        if (order[target] == kUnset) {
          enter(target);
        } else if (result.of[target] == kUnset) {
          lowest[node] = std::min(lowest[node], order[target]);
        }
        continue;
      }
      path.pop_back();
      if (lowest[node] == order[node]) close_component(node);
      if (!path.empty()) lowest[path.back().node] = std::min(lowest[path.back().node], lowest[node]);
    }
  }

  for (uint32_t node = 0; node < graph.size(); ++node) {
    result.on_cycle[node] = std::any_of(graph[node].begin(), graph[node].end(), [&](uint32_t target) {
      return result.of[target] == result.of[node];
    });
  }
  return result;
}

std::vector<bool> reachable(const Graph& graph, std::vector<uint32_t> starts) {
  std::vector<bool> reached(graph.size());
  while (!starts.empty()) {
    const uint32_t node = starts.back();
    starts.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    starts.insert(starts.end(), graph[node].begin(), graph[node].end());
  }
  return reached;
}

std::vector<bool> reaching(const Graph& graph, std::vector<bool> marked) {
  for (const auto& members : find_components(graph).members) {
    bool any = false;
    for (uint32_t node : members) {
      any = any || marked[node];
      for (uint32_t target : graph[node]) any = any || marked[target];
    }
    for (uint32_t node : members) marked[node] = any;
  }
  return marked;
}

}  // namespace beans::ir
