// suffix_array.lean by hand: the same prefix doubling, over oneTBB's parallel sort.
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>
#include <vector>

#include "mix.h"

namespace {

struct Key {
  size_t first;
  size_t second;
  size_t position;
};

std::string genome(size_t n) {
  std::string text;
  while (text.size() < n) {
    const uint64_t dice = mix(text.size());
    if (text.size() > 1000 && dice % 200 == 0) {
      text += text.substr(dice / 200 % (text.size() - 50), 40);
    } else {
      text += "acgt"[dice / 200 % 4];
    }
  }
  return text.substr(0, n);
}

std::vector<size_t> suffix_array(const std::string& text) {
  const size_t n = text.size();
  std::vector<size_t> rank(text.begin(), text.end());
  std::vector<Key> keys(n);
  for (size_t width = 1, classes = 0; classes != n; width *= 2) {
    for (size_t i = 0; i < n; ++i) keys[i] = {rank[i], i + width < n ? rank[i + width] : 0, i};
    tbb::parallel_sort(keys, [](const Key& a, const Key& b) {
      return std::tie(a.first, a.second, a.position) < std::tie(b.first, b.second, b.position);
    });
    classes = 0;
    for (size_t i = 0; i < n; ++i) {
      if (i == 0 || keys[i].first != keys[i - 1].first || keys[i].second != keys[i - 1].second) ++classes;
      rank[keys[i].position] = classes;
    }
  }
  std::vector<size_t> order(n);
  std::ranges::transform(keys, order.begin(), &Key::position);
  return order;
}

size_t longest_repeat(const std::string& text, const std::vector<size_t>& order) {
  const size_t n = text.size();
  std::vector<size_t> rank(n);
  for (size_t i = 0; i < n; ++i) rank[order[i]] = i;
  size_t common = 0;
  size_t best = 0;
  for (size_t i = 0; i < n; ++i) {
    if (rank[i] == 0) {
      common = 0;
      continue;
    }
    const size_t j = order[rank[i] - 1];
    while (i + common < n && j + common < n && text[i + common] == text[j + common]) ++common;
    best = std::max(best, common);
    common -= common > 0 ? 1 : 0;
  }
  return best;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string text = genome(std::strtoul(argv[1], nullptr, 10));
  const std::vector<size_t> order = suffix_array(text);
  size_t checksum = 0;
  for (const size_t i : order) checksum = (checksum * 31 + i) % 1000000007;
  std::printf("checksum %zu\nlongest repeat %zu\n", checksum, longest_repeat(text, order));
}
