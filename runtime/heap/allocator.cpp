// The slow paths of allocation.
//
// A thread frees every cell to its own list, whoever allocated it. Lists are bounded: a full one
// sheds a batch of cells, first to a stock of the thread's own and then to a depot for all threads.
// So cells that one task allocates and another frees flow back.
#include "runtime/heap/allocator.h"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "runtime/heap/layout.h"
#include "runtime/heap/shared_stack.h"
#include "runtime/heap/sync.h"
#include "runtime/observe/hooks.h"

namespace beans {
namespace detail {
namespace {

constexpr size_t kBatchBytes = size_t{32} << 10U;
constexpr size_t kChunkBytes = size_t{2} << 20U;  // one huge page
constexpr size_t kMaxStockedBatches = 128;
constexpr size_t kBytesBetweenChecks = size_t{64} << 20U;

size_t batch_cells(size_t words) { return kBatchBytes / 8 / words; }

// What stays on a list when it sheds a batch, so that no short loop sheds and refills at each turn.
size_t kept_cells(size_t words) { return batch_cells(words) / 16; }

SharedStack& depot(size_t words) {
  static auto* const depots = new SharedStack[kMaxSmallWords + 1];  // threads may outlive statics
  return depots[words];
}

std::atomic<size_t> chunk_bytes = 0;  // a statistic, so relaxed

Word& next_batch(Word batch) { return *reinterpret_cast<Word*>(batch); }

void note_growth(size_t bytes) {
  size_t& unchecked = this_thread().unchecked_bytes;
  unchecked += bytes;
  if (unchecked < kBytesBetweenChecks) return;
  unchecked = 0;
  require_memory(bytes + kBytesBetweenChecks);
}

// Huge pages spare a large heap most of its page faults and misses in the TLB. But the host of a
// virtual machine may have taken free huge pages back, and then each costs several times what its
// small pages would. So the first touch is timed, and slow ones end the use of huge pages.
void use_huge_page(char* chunk) {
  constexpr std::chrono::microseconds kSlowFault{2000};
  constexpr int kSlowFaultsToGiveUp = 2;
  static std::atomic<int> slow_faults = 0;  // a hint, so relaxed
  if (slow_faults.load(std::memory_order_relaxed) >= kSlowFaultsToGiveUp) return;
  madvise(chunk, kChunkBytes, MADV_HUGEPAGE);
  const auto start = std::chrono::steady_clock::now();
  *static_cast<volatile char*>(chunk) = 0;
  if (std::chrono::steady_clock::now() - start > kSlowFault) {
    slow_faults.fetch_add(1, std::memory_order_relaxed);
  } else {
    slow_faults.store(0, std::memory_order_relaxed);
  }
}

char* map_chunk(bool huge) {
  note_growth(kChunkBytes);
  void* mapping = mmap(nullptr, 2 * kChunkBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) out_of_memory();
  // The higher of the aligned places, next to the previous chunk, so that the mappings merge.
  const size_t lead = kChunkBytes - reinterpret_cast<uintptr_t>(mapping) % kChunkBytes;
  char* chunk = static_cast<char*>(mapping) + lead;
  munmap(mapping, lead);
  if (lead != kChunkBytes) munmap(chunk + kChunkBytes, kChunkBytes - lead);
  if (huge) use_huge_page(chunk);
  chunk_bytes.fetch_add(kChunkBytes, std::memory_order_relaxed);
  return chunk;
}

Word carve_batch(Thread& thread, size_t words) {
  if (thread.fresh == thread.fresh_end) {
    // A thread's first chunk has small pages, so that a small program stays small.
    thread.fresh = map_chunk(thread.fresh != nullptr);
    thread.fresh_end = thread.fresh + kChunkBytes;
  }
  auto* first = reinterpret_cast<Word>(thread.fresh);
  thread.fresh += kBatchBytes;
  Word last = first + (batch_cells(words) - 1) * words;
  for (Word cell = first; cell != last; cell += words) fields(cell)[0] = cell + words;
  fields(last)[0] = nullptr;
  return first;
}

Word pop_stocked(Thread& thread, size_t words) {
  Word batch = thread.batches[words];
  thread.batches[words] = next_batch(batch);
  --thread.batch_count;
  return batch;
}

Word find_batch(Thread& thread, size_t words) {
  if (thread.batches[words] != nullptr) return pop_stocked(thread, words);
  void* batch = depot(words).pop();
  if (batch == nullptr) return carve_batch(thread, words);
  note_received(batch);
  return static_cast<Word>(batch);
}

void send_to_depot(Word batch, size_t words) {
  note_sent(batch);
  depot(words).push(batch);
}

void shed_batch(Thread& thread, size_t words) {
  FreeList& list = thread.free_cells[words];
  Word last_kept = list.head;
  for (size_t i = kept_cells(words); i != 1; --i) last_kept = fields(last_kept)[0];
  Word batch = fields(last_kept)[0];
  fields(last_kept)[0] = nullptr;
  list.room = batch_cells(words);
  if (thread.batch_count == kMaxStockedBatches) return send_to_depot(batch, words);
  next_batch(batch) = thread.batches[words];
  thread.batches[words] = batch;
  ++thread.batch_count;
}

Word start_large(void* block, size_t bytes) {
  if (block == nullptr) out_of_memory();
  auto* prefix = static_cast<LargePrefix*>(block);
  prefix->bytes = bytes;
  return reinterpret_cast<Word>(prefix + 1);
}

}  // namespace

void prepare_free_lists(Thread& thread) {
  for (size_t words = 2; words <= kMaxSmallWords; ++words) {
    thread.free_cells[words] = {nullptr, batch_cells(words) + kept_cells(words)};
  }
}

void pass_on_batches(Thread& thread) {
  for (size_t words = 2; words <= kMaxSmallWords; ++words) {
    while (thread.batches[words] != nullptr) send_to_depot(pop_stocked(thread, words), words);
  }
}

size_t small_heap_bytes() { return chunk_bytes.load(std::memory_order_relaxed); }

Word refill_and_take(size_t words) noexcept {
  Thread& thread = this_thread();
  FreeList& list = thread.free_cells[words];
  // A thread that has only now been attached may have inherited cells.
  if (list.head == nullptr) list = {find_batch(thread, words), kept_cells(words)};
  return take_cell(words);
}

void spill_and_give(Word cell, size_t words) noexcept {
  Thread& thread = this_thread();
  if (thread.free_cells[words].room == 0) shed_batch(thread, words);
  give_cell(cell, words);
}

Word alloc_large(size_t bytes, uint16_t tag, size_t refs) noexcept {
  if (bytes > SIZE_MAX / 2) out_of_memory();
  note_growth(bytes);
  const Object header{1, tag, static_cast<uint8_t>(std::min<size_t>(refs, kManyRefs)), 0};
  Word object = nullptr;
  if constexpr (kObserved) {
    object = observed::alloc(bytes, header);
  } else {
    object = start_large(std::malloc(sizeof(LargePrefix) + bytes), bytes);
    *object = header;
  }
  *large_prefix(object) = {bytes, refs};
  return object;
}

void free_large(Word object) noexcept { std::free(large_prefix(object)); }

}  // namespace detail

Word resize_object(Word object, size_t bytes) noexcept {
  const size_t old_bytes = detail::object_bytes(object);
  if (!kObserved && object->words == 0 && bytes > kMaxSmallWords * 8 && bytes <= SIZE_MAX / 2) {
    if (bytes > old_bytes) detail::note_growth(bytes - old_bytes);
    return detail::start_large(
        std::realloc(detail::large_prefix(object), sizeof(detail::LargePrefix) + bytes), bytes);
  }
  Word moved = alloc_object(object->tag, bytes, detail::field_count(object));
  std::memcpy(moved + 1, object + 1, std::min(bytes, old_bytes) - sizeof(Object));
  free_memory(object);
  return moved;
}

}  // namespace beans
