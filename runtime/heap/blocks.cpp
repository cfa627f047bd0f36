// A thread takes cells from its own partly free blocks, then from empty blocks, and then from the
// partly free blocks of other threads, ended ones included. Only after that does the heap grow.
#include "runtime/heap/blocks.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

namespace beans::detail {

struct alignas(64) Block {
  BlockHeap* heap;  // does not change while any of its cells is out
  Block* previous;
  Block* next;
  size_t free_count;
  std::array<uint64_t, kBlockBytes / 16 / 64> is_free;
};
static_assert(sizeof(Block) == kDescriptionBytes);

namespace {

// For each size, a stack of the heaps that may have partly free blocks, so that nobody has to ask
// every thread. A heap enters it when it gets such a block, and stays until a taker finds none.
// The lock may be taken under a heap's.
constinit std::mutex offers_lock;
// Atomic only for a look without the lock, so relaxed.
std::array<std::atomic<BlockHeap*>, kMaxSmallWords + 1> offers;

size_t cells_per_block(size_t words) { return kBlockBytes / 8 / words; }

Word first_cell(Block* block) { return from_bits(start_of(block)); }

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
  emptied_since_take_ = 0;
  if (partial_[words].load(std::memory_order_relaxed) != nullptr) {  // only spares the lock
    const std::lock_guard guard(lock_);
    if (const Chain own = take_from_partial(words); own.length != 0) return own;
  }
  if (empty_count_ == 0) {
    const std::span<Block*> batch(empty_.data(), batch_);
    empty_count_ = take_pooled_blocks(batch);
    if (empty_count_ == 0) {
      if (const Chain spare = take_from_others(words); spare.length != 0) return spare;
      empty_count_ = take_new_blocks(batch);
    }
    batch_ = std::min(2 * batch_, kBlocksPerBatch);
  }
  Block* block = empty_[--empty_count_];
  *block = {.heap = this};
  return link_all_cells(block, words);
}

Chain BlockHeap::take_from_partial(size_t words) {
  std::atomic<Block*>& list = partial_[words];
  Chain chain;
  Word* end = &chain.first;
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

Chain BlockHeap::take_from_others(size_t words) {
  constexpr int kMaxHeapsAsked = 8;
  for (int asked = 0; asked != kMaxHeapsAsked; ++asked) {
    BlockHeap* heap = take_offer(words);
    if (heap == nullptr) break;
    const std::lock_guard guard(heap->lock_);
    const Chain chain = heap->take_from_partial(words);
    heap->is_offered_[words] = false;
    if (heap->partial_[words].load(std::memory_order_relaxed) != nullptr) heap->offer(words);
    if (chain.length != 0) return chain;
  }
  return {};
}

void BlockHeap::offer(size_t words) {
  is_offered_[words] = true;
  const std::lock_guard guard(offers_lock);
  next_offer_[words] = offers[words].exchange(this, std::memory_order_relaxed);
}

BlockHeap* BlockHeap::take_offer(size_t words) {
  if (offers[words].load(std::memory_order_relaxed) == nullptr) return nullptr;
  const std::lock_guard guard(offers_lock);
  BlockHeap* heap = offers[words].load(std::memory_order_relaxed);
  if (heap != nullptr) offers[words].store(heap->next_offer_[words], std::memory_order_relaxed);
  return heap;
}

void BlockHeap::give(Word first, size_t words) {
  Block* emptied = nullptr;
  while (first != nullptr) first = block_of(first)->heap->receive(first, words, emptied);
  // Outside the heaps' locks, since this may call the system.
  while (emptied != nullptr) keep_empty(std::exchange(emptied, emptied->next));
}

Word BlockHeap::receive(Word cell, size_t words, Block*& emptied) {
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
    block->next = std::exchange(emptied, block);
  }
  if (!is_offered_[words] && partial_[words].load(std::memory_order_relaxed) != nullptr) offer(words);
  return foreign;
}

void BlockHeap::keep_empty(Block* block) {
  ++emptied_since_take_;
  if (empty_count_ == empty_.size()) {
    // The older half goes: the newer is more likely to be in the cache.
    pool_blocks({empty_.data(), kBlocksPerBatch});
    std::copy(empty_.begin() + kBlocksPerBatch, empty_.end(), empty_.begin());
    empty_count_ -= kBlocksPerBatch;
  }
  empty_[empty_count_++] = block;
}

void BlockHeap::retire(std::span<FreeList> lists) {
  for (size_t words = 0; words != lists.size(); ++words) give(std::exchange(lists[words], {}).head, words);
  if (empty_count_ != 0) pool_blocks({empty_.data(), std::exchange(empty_count_, 0)});
  batch_ = 1;
  emptied_since_take_ = 0;
}

}  // namespace beans::detail
