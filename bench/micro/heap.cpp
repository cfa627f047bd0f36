// What a count, a promotion and an allocation cost, beside std::shared_ptr, malloc and mimalloc.
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <memory>
#include <thread>

#include "stress/support.h"

namespace beans::support {
namespace {

const int kThreads = static_cast<int>(std::max(2U, std::thread::hardware_concurrency()));

template <class Pointer>
void copy_and_drop(benchmark::State& state, const Pointer& pointer) {
  for (auto turn : state) {
    Pointer copy = pointer;
    benchmark::DoNotOptimize(copy);
  }
}

void inc_dec_st(benchmark::State& state) { copy_and_drop(state, iota(1)); }
void inc_dec_mt(benchmark::State& state) { copy_and_drop(state, share(iota(1))); }
void inc_dec_persistent(benchmark::State& state) { copy_and_drop(state, persist(iota(1))); }
BENCHMARK(inc_dec_st);
BENCHMARK(inc_dec_mt);
BENCHMARK(inc_dec_persistent);

void inc_dec_contended(benchmark::State& state) {
  static const List* const list = new List(share(iota(1)));
  copy_and_drop(state, *list);
}
BENCHMARK(inc_dec_contended)->ThreadRange(1, kThreads);

void shared_ptr_contended(benchmark::State& state) {
  std::thread([] {}).join();  // until there has been a thread, the library does not count atomically
  static const auto pointer = std::make_shared<int>(1);
  copy_and_drop(state, pointer);
}
BENCHMARK(shared_ptr_contended)->ThreadRange(1, kThreads);

// Times `measured` alone, for each cell of a list.
template <class Before, class Measured, class After>
void per_cell(benchmark::State& state, Before before, Measured measured, After after) {
  List list = iota(state.range(0));
  for (auto turn : state) {
    before(list);
    const auto start = std::chrono::steady_clock::now();
    measured(list);
    state.SetIterationTime(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    after(list);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void leave(List& /*list*/) {}
void mark(List& list) { mark_mt(list.word()); }
void update(List& list) { list = add_to_each(std::move(list), 1); }

void mark_mt_cells(benchmark::State& state) { per_cell(state, leave, mark, update); }
void update_reclaimed_cells(benchmark::State& state) { per_cell(state, mark, update, leave); }
void update_st_cells(benchmark::State& state) { per_cell(state, leave, update, leave); }
BENCHMARK(mark_mt_cells)->RangeMultiplier(10)->Range(10000, 1000000)->UseManualTime();
BENCHMARK(update_reclaimed_cells)->Arg(10000)->UseManualTime();
BENCHMARK(update_st_cells)->Arg(10000)->UseManualTime();

constexpr size_t kCellWords = 4;

// Allocates some cells, writes to each, and frees them.
template <class Allocate, class Free>
void allocate_and_free(benchmark::State& state, Allocate allocate, Free free) {
  std::vector<void*> cells(state.range(0));
  for (auto turn : state) {
    for (void*& cell : cells) static_cast<uintptr_t*>(cell = allocate(kCellWords * 8))[1] = 1;
    benchmark::ClobberMemory();
    for (void* cell : cells) free(cell);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void allocate_beans(benchmark::State& state) {
  allocate_and_free(
      state, [](size_t) { return alloc_cell<kCellWords>(0, 0); },
      [](void* cell) { free_cell<kCellWords>(static_cast<Word>(cell)); });
}

void allocate_malloc(benchmark::State& state) { allocate_and_free(state, std::malloc, std::free); }

// Loaded by hand, because linking it would replace malloc.
void allocate_mimalloc(benchmark::State& state) {
  void* library = dlopen("libmimalloc.so.2", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return state.SkipWithError("mimalloc is not installed");
  allocate_and_free(state, reinterpret_cast<void* (*)(size_t)>(dlsym(library, "mi_malloc")),
                    reinterpret_cast<void (*)(void*)>(dlsym(library, "mi_free")));
}
BENCHMARK(allocate_beans)->Arg(100)->Arg(1000000);
BENCHMARK(allocate_malloc)->Arg(100)->Arg(1000000);
BENCHMARK(allocate_mimalloc)->Arg(100)->Arg(1000000);

}  // namespace
}  // namespace beans::support
