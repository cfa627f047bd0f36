// The memory behind the free lists: blocks of equal cells, which remember their free ones in a
// bitmap. So cells go out in the order of their addresses however they came back, and a block whose
// cells are all free can serve any size and any thread.
#pragma once

#include <beans/abi/worker.h>

#include <array>
#include <span>

#include "runtime/base/sync.h"
#include "runtime/heap/chunks.h"

namespace beans::detail {

// Cells linked as in a free list.
struct Chain {
  Word first = nullptr;
  size_t length = 0;
};

// The blocks that one thread has started. Only that thread calls the public functions. It is
// never destroyed.
class BlockHeap {
 public:
  // Some free cells of one size: less than two blocks' worth.
  Chain take(size_t words);
  // Returns cells to their blocks, whichever heap has them.
  void give(Word first, size_t words);
  // For a thread that ends: empties its free lists, and leaves its empty blocks to the others.
  void retire(std::span<FreeList> lists);

  // Whether much has been given since the last take: a large structure is dying.
  bool is_shrinking() const { return emptied_since_take_ > 4 * kBlocksPerChunk; }

 private:
  // Needs the lock.
  Chain take_from_partial(size_t words);
  static Chain take_from_others(size_t words);
  // Tells other threads that this heap has partly free blocks of that size. Needs the lock.
  void offer(size_t words);
  static BlockHeap* take_offer(size_t words);
  // Takes back those of the cells that are this heap's, and gives the others. Blocks that become
  // empty are put in front of `emptied`.
  Word receive(Word cell, size_t words, Block*& emptied);
  void keep_empty(Block* block);

  // Other threads free into this heap's blocks and take from them, under this lock.
  SpinLock lock_;
  std::array<std::atomic<Block*>, kMaxSmallWords + 1> partial_{};  // atomic for a look without the lock
  std::array<bool, kMaxSmallWords + 1> is_offered_{};

  std::array<BlockHeap*, kMaxSmallWords + 1> next_offer_{};  // under the lock of the offers

  std::array<Block*, 2 * kBlocksPerBatch> empty_{};  // the latest last
  size_t empty_count_ = 0;
  size_t batch_ = 1;  // how many to ask the pool for: it doubles, so a thread that needs little takes little
  size_t emptied_since_take_ = 0;
};

}  // namespace beans::detail
