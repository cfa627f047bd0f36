// Directed graphs: components and reachability.
#pragma once

#include <cstdint>
#include <vector>

namespace beans::ir {

// For each node, the nodes that it points to.
using Graph = std::vector<std::vector<uint32_t>>;

struct Components {
  std::vector<std::vector<uint32_t>> members;  // a component comes after all that it points to
  std::vector<uint32_t> of;                    // for each node, its index in `members`
  std::vector<bool> on_cycle;                  // for each node
};

Components find_components(const Graph& graph);

// For each node, whether a path from one of `starts` leads to it.
std::vector<bool> reachable(const Graph& graph, std::vector<uint32_t> starts);

// For each node, whether it reaches one that is marked.
std::vector<bool> reaching(const Graph& graph, std::vector<bool> marked);

}  // namespace beans::ir
