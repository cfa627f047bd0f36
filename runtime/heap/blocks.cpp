// Blocks come in chunks of one huge page. The first block of a chunk holds the descriptions of the
// others, side by side, so that a cell's address leads to its block's and they share few cache sets.
#include "runtime/heap/blocks.h"

#include <sys/mman.h>

#include <bit>
#include <chrono>
#include <mutex>
#include <utility>

#include "runtime/base/shared_stack.h"
#include "runtime/heap/memory_limit.h"

namespace beans::detail {

struct alignas(64) Block {
  BlockHeap* heap;  // does not change while any of its cells is out
  Block* previous;
  Block* next;
  size_t free_count;
  std::array<uint64_t, kBlockBytes / 16 / 64> is_free;
};

namespace {

constexpr size_t kChunkBytes = size_t{2} << 20U;
constexpr size_t kBlocksPerChunk = kChunkBytes / kBlockBytes;
constexpr size_t kMaxKeptEmptyBlocks = 128;
constexpr size_t kMaxSharedChains = 1024;
static_assert(kBlocksPerChunk * sizeof(Block) <= kBlockBytes);

std::atomic<size_t> chunk_bytes = 0;  // a statistic, so relaxed
std::atomic<BlockHeap*> first_heap = nullptr;

// Chains of empty blocks. The first of a chain has their number as its free_count.
SharedStack& empty_blocks() {
  static auto* const stack = new SharedStack(kMaxSharedChains);  // threads may outlive statics
  return *stack;
}

size_t cells_per_block(size_t words) { return kBlockBytes / 8 / words; }

Block* block_of(Word cell) {
  return reinterpret_cast<Block*>(bits_of(cell) & ~(kChunkBytes - 1)) +
         bits_of(cell) % kChunkBytes / kBlockBytes;
}

Word first_cell(Block* block) {
  const auto address = reinterpret_cast<uintptr_t>(block);
  return from_bits((address & ~(kChunkBytes - 1)) + address % kChunkBytes / sizeof(Block) * kBlockBytes);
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

Block* map_chunk(bool huge) {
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
  return reinterpret_cast<Block*>(chunk);
}

Chain link_all_cells(Block* block, size_t words) {
  Word first = first_cell(block);
  Word last = first + (cells_per_block(words) - 1) * words;
  for (Word cell = first; cell != last; cell += words) fields(cell)[0] = cell + words;
  fields(last)[0] = nullptr;
  return {first, cells_per_block(words)};
}

// Links the block's free cells after `end`, marks them as taken, and gives the new end.
Word* link_free_cells(Block* block, size_t words, Word* end) {
  Word base = first_cell(block);
  for (uint64_t& group : block->is_free) {
    for (uint64_t bits = std::exchange(group, 0); bits != 0; bits &= bits - 1) {
      Word cell = base + std::countr_zero(bits) * words;
      *end = cell;
      end = fields(cell);
    }
    base += 64 * words;
  }
  block->free_count = 0;
  return end;
}

// The lists of partly free blocks are circular, oldest first: it has had longest to fill with free
// cells. Their heads are written under the heap's lock, so relaxed.
void append(std::atomic<Block*>& list, Block* block) {
  Block* first = list.load(std::memory_order_relaxed);
  if (first == nullptr) {
    block->previous = block->next = block;
    return list.store(block, std::memory_order_relaxed);
  }
  block->next = first;
  block->previous = std::exchange(first->previous, block);
  block->previous->next = block;
}

void remove(std::atomic<Block*>& list, Block* block) {
  block->previous->next = block->next;
  block->next->previous = block->previous;
  if (list.load(std::memory_order_relaxed) != block) return;
  list.store(block->next != block ? block->next : nullptr, std::memory_order_relaxed);
}

}  // namespace

Chain BlockHeap::take(size_t words) {
  if (const Chain own = take_from_partial(words); own.length != 0) return own;
  Block* block = find_empty_block();
  if (block == nullptr) {
    // The heap only grows when no thread has room to spare. Acquire: pairs with the constructor.
    for (BlockHeap* heap = first_heap.load(std::memory_order_acquire); heap != nullptr;
         heap = heap->next_heap_) {
      if (const Chain spare = heap->take_from_partial(words); spare.length != 0) return spare;
    }
    block = grow();
  }
  *block = {.heap = this};
  return link_all_cells(block, words);
}

Chain BlockHeap::take_from_partial(size_t words) {
  std::atomic<Block*>& list = partial_[words];
  if (list.load(std::memory_order_relaxed) == nullptr) return {};  // only spares the lock
  Chain chain;
  Word* end = &chain.first;
  const std::lock_guard guard(lock_);
  while (chain.length < cells_per_block(words) / 4) {
    Block* block = list.load(std::memory_order_relaxed);
    if (block == nullptr) break;
    remove(list, block);
    chain.length += block->free_count;
    end = link_free_cells(block, words, end);
  }
  *end = nullptr;
  return chain;
}

Block* BlockHeap::find_empty_block() {
  if (empty_ == nullptr) {
    empty_ = static_cast<Block*>(empty_blocks().pop());
    if (empty_ == nullptr) return fresh_ != fresh_end_ ? fresh_++ : nullptr;
    note_received(empty_);
    empty_count_ = empty_->free_count;
  }
  --empty_count_;
  return std::exchange(empty_, empty_->next);
}

Block* BlockHeap::grow() {
  // A thread's first chunk has small pages, so that a small program stays small.
  Block* chunk = map_chunk(fresh_ != nullptr);
  fresh_ = chunk + 2;
  fresh_end_ = chunk + kBlocksPerChunk;
  return chunk + 1;
}

BlockHeap::BlockHeap() : next_heap_(first_heap.load(std::memory_order_relaxed)) {
  // Release: pairs with the acquire in take.
  while (!first_heap.compare_exchange_weak(next_heap_, this, std::memory_order_release,
                                           std::memory_order_relaxed)) {
  }
}

void BlockHeap::give(Word first, size_t words) {
  while (first != nullptr) first = block_of(first)->heap->receive(first, words, *this);
}

Word BlockHeap::receive(Word cell, size_t words, BlockHeap& giver) {
  // Multiplying by this divides exactly, for offsets within a block.
  const uint64_t reciprocal = (uint64_t{1} << 32U) / (words * 8) + 1;
  const size_t capacity = cells_per_block(words);
  Word foreign = nullptr;
  const std::lock_guard guard(lock_);
  while (cell != nullptr) {
    Block* block = block_of(cell);
    if (BEANS_UNLIKELY(block->heap != this)) {
      Word next = std::exchange(fields(cell)[0], foreign);
      foreign = std::exchange(cell, next);
      continue;
    }
    if (block->free_count == 0) append(partial_[words], block);
    // Cells that were freed one after another are mostly neighbours.
    size_t free_count = block->free_count;
    const uintptr_t start = bits_of(cell) & ~(kBlockBytes - 1);
    do {
      const size_t index = (bits_of(cell) - start) * reciprocal >> 32U;
      block->is_free[index / 64] |= uint64_t{1} << index % 64;
      ++free_count;
      cell = fields(cell)[0];
    } while (bits_of(cell) - start < kBlockBytes);
    block->free_count = free_count;
    if (free_count != capacity) continue;
    remove(partial_[words], block);
    giver.keep_empty(block);
  }
  return foreign;
}

void BlockHeap::keep_empty(Block* block) {
  if (empty_count_ >= kMaxKeptEmptyBlocks) pass_on_empty_blocks();
  block->next = std::exchange(empty_, block);
  ++empty_count_;
}

void BlockHeap::pass_on_empty_blocks() {
  if (empty_ == nullptr) return;
  empty_->free_count = empty_count_;
  note_sent(empty_);
  if (!empty_blocks().push(empty_)) return;
  empty_ = nullptr;
  empty_count_ = 0;
}

size_t small_heap_bytes() { return chunk_bytes.load(std::memory_order_relaxed); }

}  // namespace beans::detail
