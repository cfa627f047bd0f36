// What a spawn and a get cost beside tbb::task_group and std::async, and a persistent tree that
// tasks share beside the same tree on std::shared_ptr.
#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <memory>
#include <thread>

#include "stress/support.h"

namespace beans::support {
namespace {

const int kCores = static_cast<int>(std::max(2U, std::thread::hardware_concurrency()));
constexpr uint64_t kFib = 27;
constexpr int64_t kSpawnsInFib = 317810;

void by_workers(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("workers")->RangeMultiplier(2)->Range(1, kCores)->UseRealTime()->Unit(
      benchmark::kMillisecond);
}

// As the compiler writes it: a closure of one cell, and a result in the Word itself.
uint64_t compiled_fib(uint64_t n) {
  if (n < 2) return n;
  poll();
  Word closure = alloc_cell<2>(0, 0);
  fields(closure)[0] = to_small(n - 1);
  const Action action = [](Word own) {
    const uint64_t smaller = from_small(fields(own)[0]);
    free_cell<2>(own);
    return to_small(compiled_fib(smaller));
  };
  Word left = task_spawn(closure, action, to_small(0));
  const uint64_t right = compiled_fib(n - 2);
  return from_small(task_get(left)) + right;
}

void fork_join(benchmark::State& state, uint64_t (*fib)(uint64_t), Promotion policy) {
  run_as_main({.workers = static_cast<unsigned>(state.range(0)), .promotion = policy}, [&] {
    for (auto turn : state) benchmark::DoNotOptimize(fib(kFib));
  });
  state.SetItemsProcessed(state.iterations() * kSpawnsInFib);
}
BENCHMARK_CAPTURE(fork_join, lazy, compiled_fib, Promotion::Lazy)->Apply(by_workers);
BENCHMARK_CAPTURE(fork_join, spawn, compiled_fib, Promotion::Spawn)->Apply(by_workers);
BENCHMARK_CAPTURE(fork_join, typed_api, fork_fib, Promotion::Lazy)->Apply(by_workers);

uint64_t task_group_fib(uint64_t n) {
  if (n < 2) return n;
  uint64_t left = 0;
  tbb::task_group group;
  group.run([&] { left = task_group_fib(n - 1); });
  const uint64_t right = task_group_fib(n - 2);
  group.wait();
  return left + right;
}

void fork_join_task_group(benchmark::State& state) {
  tbb::task_arena arena(static_cast<int>(state.range(0)));
  for (auto turn : state) benchmark::DoNotOptimize(arena.execute([] { return task_group_fib(kFib); }));
  state.SetItemsProcessed(state.iterations() * kSpawnsInFib);
}
BENCHMARK(fork_join_task_group)->Apply(by_workers);

// One at a time: a thread for each task of the recursion would exhaust the system.
void spawn_and_get_async(benchmark::State& state) {
  for (auto turn : state) benchmark::DoNotOptimize(std::async(std::launch::async, [] { return 1; }).get());
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(spawn_and_get_async)->UseRealTime();

struct StandardTree {
  std::shared_ptr<const StandardTree> left;
  uint64_t key;
  std::shared_ptr<const StandardTree> right;
};

std::shared_ptr<const StandardTree> insert(const std::shared_ptr<const StandardTree>& tree, uint64_t key) {
  if (!tree) return std::make_shared<StandardTree>(StandardTree{nullptr, key, nullptr});
  return std::make_shared<StandardTree>(key < tree->key
                                            ? StandardTree{insert(tree->left, key), tree->key, tree->right}
                                            : StandardTree{tree->left, tree->key, insert(tree->right, key)});
}

constexpr uint64_t kTreeTasks = 16;
constexpr uint64_t kSharedKeys = 100000;
constexpr uint64_t kKeysPerTask = 5000;

template <class Pointer>
Pointer insert_many(Pointer tree, uint64_t seed, uint64_t count) {
  for (uint64_t i = 0; i != count; ++i)
    tree = insert(std::move(tree), seed = seed * 6364136223846793005U + 1);
  return tree;
}

void shared_tree_beans(benchmark::State& state) {
  const Runtime runtime(state.range(0));
  const Owned<Tree> tree = insert_many(Owned<Tree>(), kTreeTasks, kSharedKeys);
  for (auto turn : state) {
    std::array<Future<void>, kTreeTasks> tasks;
    for (uint64_t i = 0; i != kTreeTasks; ++i) {
      tasks[i] = spawn(
          [](Owned<Tree> own, uint64_t seed) { insert_many(std::move(own), seed, kKeysPerTask); }, tree, i);
    }
    for (const Future<void>& task : tasks) task.get();
  }
}
BENCHMARK(shared_tree_beans)->Apply(by_workers);

void shared_tree_shared_ptr(benchmark::State& state) {
  tbb::task_arena arena(static_cast<int>(state.range(0)));
  const auto tree = insert_many(std::shared_ptr<const StandardTree>(), kTreeTasks, kSharedKeys);
  for (auto turn : state) {
    arena.execute([&] {
      tbb::task_group group;
      for (uint64_t i = 0; i != kTreeTasks; ++i)
        group.run([&tree, i] { insert_many(tree, i, kKeysPerTask); });
      group.wait();
    });
  }
}
BENCHMARK(shared_tree_shared_ptr)->Apply(by_workers);

}  // namespace
}  // namespace beans::support
