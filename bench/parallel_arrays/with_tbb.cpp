// The twin of Main.lean on oneTBB's parallel algorithms. Each operation makes a new array, as there.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/parallel_sort.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

namespace {

using Array = std::vector<uint64_t>;
using Range = tbb::blocked_range<size_t>;

uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 31)) * 0x9E3779B97F4A7C15;
  return x ^ (x >> 29);
}

Array map(const Array& xs) {
  Array ys(xs.size());
  tbb::parallel_for(size_t{0}, xs.size(), [&](size_t i) { ys[i] = scramble(xs[i]); });
  return ys;
}

Array filter(const Array& xs) {
  Array ys(xs.size());
  auto pack = [&](const Range& range, size_t kept, bool is_final) {
    for (size_t i = range.begin(); i < range.end(); ++i) {
      if (xs[i] % 3 != 0) continue;
      if (is_final) ys[kept] = xs[i];
      ++kept;
    }
    return kept;
  };
  ys.resize(tbb::parallel_scan(Range(0, xs.size()), size_t{0}, pack, std::plus<>()));
  return ys;
}

Array reduce(const Array& xs) {
  auto add = [&](const Range& range, uint64_t sum) {
    return std::accumulate(xs.data() + range.begin(), xs.data() + range.end(), sum);
  };
  return {tbb::parallel_reduce(Range(0, xs.size()), uint64_t{0}, add, std::plus<>())};
}

Array scan(const Array& xs) {
  Array ys(xs.size());
  auto add = [&](const Range& range, uint64_t sum, bool is_final) {
    for (size_t i = range.begin(); i < range.end(); ++i) {
      sum += xs[i];
      if (is_final) ys[i] = sum;
    }
    return sum;
  };
  tbb::parallel_scan(Range(0, xs.size()), uint64_t{0}, add, std::plus<>());
  return ys;
}

Array sort(const Array& xs) {
  Array ys = xs;
  tbb::parallel_sort(ys);
  return ys;
}

void report(const char* name, Array (*operation)(const Array&), const Array& xs) {
  auto start = std::chrono::steady_clock::now();
  Array result = operation(xs);
  std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
  uint64_t checksum = 0;
  for (uint64_t x : result) checksum = checksum * 31 + x;
  std::printf("%s %ld %lu\n", name, taken.count(), checksum);
}

}  // namespace

int main(int argc, char** argv) {
  Array xs(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0);
  for (size_t i = 0; i < xs.size(); ++i) xs[i] = scramble(i);
  report("map", map, xs);
  report("filter", filter, xs);
  report("reduce", reduce, xs);
  report("scan", scan, xs);
  report("sort", sort, xs);
}
