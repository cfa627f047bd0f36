// A free is a write of the whole block, which then stays out of use, so that a late access still finds it
// freed.
#include "explorer/memory.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <new>

#include "explorer/races.h"

extern "C" {
void __libc_free(void* block);
void* __libc_realloc(void* block, size_t bytes);
extern const char __executable_start[], etext[], __data_start[], end[];
}

namespace beans::explorer {
namespace {

constexpr size_t kMostFreedBytes = size_t{256} << 20U;

struct Block {
  size_t bytes;
  uint64_t number;  // of its allocation, as races.h counts
};

struct Heap {
  std::map<const char*, Block> from_new;
  std::deque<void*> freed;
  size_t freed_bytes = 0;
  bool exits_early = false;  // what the stack holds is then still in use
};

Heap& heap() {
  static auto* const instance = new Heap;  // threads may outlive statics
  return *instance;
}

void* allocate(size_t bytes) {
  void* block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  if (const Caller caller; caller && is_tracking_races && detail::is_directed())
    heap().from_new[static_cast<char*>(block)] = {bytes, number_event(*caller, Step::Allocate, block)};
  return block;
}

void reuse(void* block) {
  forget_accesses(block, malloc_usable_size(block));
  __libc_free(block);
}

void deallocate(void* block, const void* place) {
  const Caller caller;
  if (!caller || block == nullptr || !is_tracking_races) return __libc_free(block);
  heap().from_new.erase(static_cast<char*>(block));
  // The C++ library counts its own references, as to an exception, by atomics that are not seen here.
  if (place < __executable_start || place >= etext) return reuse(block);
  check_access(*caller, {Step::Free, block, malloc_usable_size(block), place});
  if (!detail::is_directed()) return reuse(block);
  heap().freed.push_back(block);
  for (heap().freed_bytes += malloc_usable_size(block); heap().freed_bytes > kMostFreedBytes;
       heap().freed.pop_front()) {
    heap().freed_bytes -= malloc_usable_size(heap().freed.front());
    reuse(heap().freed.front());
  }
}

// Takes out of `blocks` all that the words of these ranges lead to.
void remove_reachable(std::map<const char*, Block>& blocks, std::vector<std::span<const char>> ranges) {
  while (!ranges.empty()) {
    const std::span<const char* const> words(reinterpret_cast<const char* const*>(ranges.back().data()),
                                             ranges.back().size() / sizeof(void*));
    ranges.pop_back();
    for (const char* word : words) {
      auto block = blocks.upper_bound(word);
      if (block == blocks.begin() || (--block, word > block->first + block->second.bytes)) continue;
      ranges.emplace_back(block->first, block->second.bytes);
      blocks.erase(block);
    }
  }
}

}  // namespace

void report_lost_blocks() {
  const Caller caller;
  const auto runs_program = [](const Actor* actor) { return actor->runs_program(); };
  if (heap().exits_early || std::ranges::count_if(live_actors(), runs_program) > 1) return;
  // Blocks that the program has never touched are the libraries', and may hold any of the others.
  std::vector<std::span<const char>> roots{{__data_start, end}};
  std::map<const char*, Block> lost;
  for (const auto& [start, block] : heap().from_new)
    was_accessed(start, block.bytes) ? void(lost.emplace(start, block))
                                     : void(roots.emplace_back(start, block.bytes));
  remove_reachable(lost, std::move(roots));
  if (lost.empty()) return;
  current_run().record->culprits = {std::ranges::min_element(lost, {}, [](const auto& entry) {
                                      return entry.second.number;
                                    })->second.number};
  fatal(("leak: " + std::to_string(lost.size()) + " allocated by `new`, never deleted, and out of reach")
            .c_str());
}

extern "C" {

void free(void* block) noexcept { deallocate(block, __builtin_return_address(0)); }

void* realloc(void* block, size_t bytes) noexcept {
  if (const Caller caller; caller && block != nullptr) forget_accesses(block, malloc_usable_size(block));
  return __libc_realloc(block, bytes);
}

// The return from `main` does not come through here.
void exit(int status) noexcept {
  if (const Caller caller; caller) heap().exits_early = true;
  BEANS_REAL(exit)(status);
  __builtin_unreachable();
}

}  // extern "C"
}  // namespace beans::explorer

// A program may define its own.
[[gnu::weak]] void* operator new(size_t bytes) { return beans::explorer::allocate(bytes); }
[[gnu::weak]] void* operator new[](size_t bytes) { return operator new(bytes); }

#define BEANS_DELETE(name, ...)                                           \
  [[gnu::weak]] void operator name(void* block, ##__VA_ARGS__) noexcept { \
    beans::explorer::deallocate(block, __builtin_return_address(0));      \
  }
BEANS_DELETE(delete)
BEANS_DELETE(delete[])
BEANS_DELETE(delete, size_t /*bytes*/)
BEANS_DELETE(delete[], size_t /*bytes*/)
BEANS_DELETE(delete, std::align_val_t /*alignment*/)
BEANS_DELETE(delete, size_t /*bytes*/, std::align_val_t /*alignment*/)
