// grid_bfs.lean by hand, on oneTBB: each level reads in parallel, in blocks of 256, and then writes in order.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "mix.h"

int main(int /*argc*/, char** argv) {
  constexpr size_t kGrain = 256;
  const size_t side = std::strtoul(argv[1], nullptr, 10);
  std::vector<size_t> depth(side * side);
  std::vector<size_t> frontier{side + 1};
  depth[side + 1] = 1;
  for (size_t level = 2; !frontier.empty(); ++level) {
    std::vector<std::vector<size_t>> found((frontier.size() + kGrain - 1) / kGrain);
    tbb::parallel_for(size_t{0}, found.size(), [&](size_t block) {
      const auto visit = [&](size_t v) {
        if (mix(v) % 10 != 0 && depth[v] == 0) found[block].push_back(v);
      };
      for (size_t i = block * kGrain; i < std::min(frontier.size(), (block + 1) * kGrain); ++i) {
        const size_t u = frontier[i];
        if (u / side > 0) visit(u - side);
        if (u / side + 1 < side) visit(u + side);
        if (u % side > 0) visit(u - 1);
        if (u % side + 1 < side) visit(u + 1);
      }
    });
    frontier.clear();
    for (const std::vector<size_t>& part : found) {
      for (const size_t v : part) {
        if (depth[v] != 0) continue;
        depth[v] = level;
        frontier.push_back(v);
      }
    }
  }
  std::printf("reached %zu, deepest %zu, total %zu\n", depth.size() - std::ranges::count(depth, 0),
              std::ranges::max(depth), std::accumulate(depth.begin(), depth.end(), size_t{0}));
}
