// A block in the pool is warm if its pages are in memory, and cold if it is new or they have gone
// back. The pool hands out the blocks of the fullest chunks first, so that the others can drain.
// An empty chunk goes back by being unmapped. One that a few survivors hold gives up its huge page
// and the pages of its empty blocks.
#include "runtime/heap/chunks.h"

#include <beans/abi/object.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>
#include <boost/intrusive/list.hpp>
#include <mutex>
#include <new>

#include "runtime/heap/allowance.h"
#include "runtime/heap/memory_limit.h"
#include "runtime/heap/reminder.h"

namespace beans::detail {
namespace {

static_assert(kBlocksPerChunk == 64, "a set of blocks is one word");
constexpr uint64_t kAllBlocks = ~uint64_t{1};  // all but the first, which holds the descriptions

// In the order in which chunks serve.
enum Kind : uint8_t {
  kCrowded,  // has warm blocks, but is mostly in use, and so worth its huge page
  kSparse,   // has warm blocks, and is mostly empty
  kEmpty,
  kCold,  // has only cold blocks to give
  kFull,
  kKinds,
};

struct Chunk : boost::intrusive::list_base_hook<> {
  uint64_t warm = 0;
  uint64_t cold = kAllBlocks;
  uint64_t period = 0;    // in which a block last came or went
  bool is_split = false;  // it has given up its huge page

  Kind kind() const {
    if ((warm | cold) == kAllBlocks) return kEmpty;
    if (warm == 0) return cold != 0 ? kCold : kFull;
    return std::popcount(warm | cold) >= int{kBlocksPerChunk / 2} ? kSparse : kCrowded;
  }

  size_t spare_bytes() const { return kind() != kCrowded ? std::popcount(warm) * kBlockBytes : 0; }
  char* block_start(size_t index) { return reinterpret_cast<char*>(this) + index * kBlockBytes; }
};
static_assert(sizeof(Chunk) <= kDescriptionBytes);

Chunk& chunk_of(Block* block) {
  return *reinterpret_cast<Chunk*>(reinterpret_cast<uintptr_t>(block) & ~(kChunkBytes - 1));
}

std::atomic<size_t> mapped_bytes = 0;  // a statistic, so relaxed
std::atomic<int> slow_faults = 0;      // a hint, so relaxed

bool wants_huge_pages() {
  constexpr int kSlowFaultsToGiveUp = 2;
  return slow_faults.load(std::memory_order_relaxed) < kSlowFaultsToGiveUp;
}

// Huge pages spare a large heap most of its page faults and misses in the TLB. But the host of a
// virtual machine may have taken free huge pages back, and then each costs several times what its
// small pages would. So the first touch is timed, and slow ones end the use of huge pages.
void use_huge_page(char* chunk) {
  constexpr std::chrono::microseconds kSlowFault{2000};
  madvise(chunk, kChunkBytes, MADV_HUGEPAGE);
  const auto start = std::chrono::steady_clock::now();
  *static_cast<volatile char*>(chunk) = 0;
  if (std::chrono::steady_clock::now() - start > kSlowFault) {
    slow_faults.fetch_add(1, std::memory_order_relaxed);
  } else {
    slow_faults.store(0, std::memory_order_relaxed);
  }
}

Chunk& map_chunk() {
  note_growth(kChunkBytes);
  void* mapping = mmap(nullptr, 2 * kChunkBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) out_of_memory();
  // The higher of the aligned places, next to the previous chunk, so that the mappings merge.
  const size_t lead = kChunkBytes - reinterpret_cast<uintptr_t>(mapping) % kChunkBytes;
  char* chunk = static_cast<char*>(mapping) + lead;
  munmap(mapping, lead);
  if (lead != kChunkBytes) munmap(chunk + kChunkBytes, kChunkBytes - lead);
  // The first chunk has small pages, so that a small program stays small.
  const bool is_first = mapped_bytes.fetch_add(kChunkBytes, std::memory_order_relaxed) == 0;
  if (!is_first && wants_huge_pages()) use_huge_page(chunk);
  return *new (chunk) Chunk;
}

void discard_empty_blocks(Chunk& chunk) {
  uint64_t blocks = chunk.warm;
  if (!chunk.is_split) {
    blocks |= chunk.cold;                           // a huge page has brought them in
    madvise(&chunk, kChunkBytes, MADV_NOHUGEPAGE);  // or the kernel would fill the holes again
    chunk.is_split = true;
  }
  while (blocks != 0) {
    const int first = std::countr_zero(blocks);
    const int count = std::countr_one(blocks >> first);
    madvise(chunk.block_start(first), count * kBlockBytes, MADV_DONTNEED);
    blocks &= ~(((uint64_t{1} << count) - 1) << first);
  }
  chunk.cold |= chunk.warm;
  chunk.warm = 0;
}

void end_period();
constinit Reminder period_end(end_period);

class Pool {
 public:
  // From `fresh`, which joins the pool, or else from the chunk whose turn it is.
  size_t take(std::span<Block*> blocks, Chunk* fresh = nullptr) {
    std::unique_lock guard(mutex_);
    Chunk* chunk = fresh != nullptr ? fresh : next_to_serve();
    if (chunk == nullptr) return 0;
    if (fresh == nullptr) remove(*chunk);
    const bool is_growth = chunk->warm == 0;
    const bool was_discarded = is_growth && chunk->is_split;
    uint64_t& source = is_growth ? chunk->cold : chunk->warm;
    const size_t count = std::min<size_t>(blocks.size(), std::popcount(source));
    // The taker starts from the end, and so goes up through the addresses.
    for (size_t i = count; i-- != 0; source &= source - 1) {
      blocks[i] = block_of(chunk->block_start(std::countr_zero(source)));
    }
    if (chunk->is_split && chunk->cold == 0) {
      chunk->is_split = false;
      if (wants_huge_pages()) madvise(chunk, kChunkBytes, MADV_HUGEPAGE);
    }
    insert(*chunk);
    if (is_growth) allowance_.note_taken(count * kBlockBytes);
    guard.unlock();
    if (was_discarded) note_growth(count * kBlockBytes);
    return count;
  }

  void give(std::span<Block* const> blocks) {
    std::unique_lock guard(mutex_);
    for (size_t i = 0; i != blocks.size();) {
      Chunk& chunk = chunk_of(blocks[i]);
      remove(chunk);
      for (; i != blocks.size() && &chunk_of(blocks[i]) == &chunk; ++i) {
        chunk.warm |= uint64_t{1} << index_in_chunk(blocks[i]);
      }
      insert(chunk);
    }
    while (spare_bytes_ > allowance_.bytes()) allowance_.note_returned(release(*oldest(period_ + 1), guard));
    if (spare_bytes_ <= kAlwaysKeptBytes) return;
    guard.unlock();
    period_end.request(kIdlePeriod);
  }

  // Releases what was not used in the period, a little at a time, so that other alarms need not wait.
  void release_idle() {
    constexpr int kChunksAtOnce = 8;
    std::unique_lock guard(mutex_);
    for (int released = 0; spare_bytes_ > kAlwaysKeptBytes; ++released) {
      Chunk* chunk = oldest(period_);
      if (chunk == nullptr) ++period_;
      if (chunk == nullptr || released == kChunksAtOnce) {
        guard.unlock();
        return period_end.request(chunk == nullptr ? kIdlePeriod : std::chrono::milliseconds(0));
      }
      allowance_.note_idle(release(*chunk, guard));
    }
  }

  void release_all() {
    std::unique_lock guard(mutex_);
    while (spare_bytes_ != 0) allowance_.note_idle(release(*oldest(period_ + 1), guard));
  }

 private:
  void insert(Chunk& chunk) {
    chunk.period = period_;
    chunks_[chunk.kind()].push_front(chunk);
    spare_bytes_ += chunk.spare_bytes();
  }

  void remove(Chunk& chunk) {
    chunks_[chunk.kind()].erase(chunks_[chunk.kind()].iterator_to(chunk));
    spare_bytes_ -= chunk.spare_bytes();
  }

  Chunk* next_to_serve() {
    for (const Kind kind : {kCrowded, kSparse, kEmpty, kCold}) {
      if (!chunks_[kind].empty()) return &chunks_[kind].front();
    }
    return nullptr;
  }

  // The chunk to release next, of those that were last used before `period`.
  Chunk* oldest(uint64_t period) {
    for (const Kind kind : {kEmpty, kSparse}) {
      if (!chunks_[kind].empty() && chunks_[kind].back().period < period) return &chunks_[kind].back();
    }
    return nullptr;
  }

  // Says how many bytes went back. Others may use the pool meanwhile.
  size_t release(Chunk& chunk, std::unique_lock<std::mutex>& guard) {
    const size_t bytes = chunk.spare_bytes();
    remove(chunk);
    if (chunk.kind() == kEmpty) {
      guard.unlock();
      munmap(&chunk, kChunkBytes);
      guard.lock();
    } else {
      discard_empty_blocks(chunk);  // under the lock, so that nobody takes a block and loses its contents
      insert(chunk);
    }
    return bytes;
  }

  std::mutex mutex_;
  std::array<boost::intrusive::list<Chunk>, kKinds> chunks_;  // the latest used first
  size_t spare_bytes_ = 0;                                    // what release could give back
  uint64_t period_ = 0;
  Allowance allowance_;
};

Pool& pool() {
  static auto* const pool = new Pool;  // threads may outlive statics
  return *pool;
}

void end_period() { pool().release_idle(); }

}  // namespace

size_t take_pooled_blocks(std::span<Block*> blocks) { return pool().take(blocks); }

size_t take_new_blocks(std::span<Block*> blocks) {
  // Threads with a large appetite fault their chunks in side by side. The others take turns, or a
  // thousand that start together would map a chunk each, for one block of it.
  if (blocks.size() == kBlocksPerBatch) return pool().take(blocks, &map_chunk());
  static constinit std::mutex turn;
  const std::lock_guard guard(turn);
  const size_t count = pool().take(blocks);
  return count != 0 ? count : pool().take(blocks, &map_chunk());
}

void pool_blocks(std::span<Block* const> blocks) { pool().give(blocks); }

void release_pooled_blocks() { pool().release_all(); }

size_t small_heap_bytes() { return mapped_bytes.load(std::memory_order_relaxed); }

}  // namespace beans::detail
