// The memory behind the free lists: blocks of equal cells, which remember their free ones in a
// bitmap. So cells go out in the order of their addresses however they came back, and a block whose
// cells are all free can serve any size and any thread.
#pragma once

#include <beans/abi/worker.h>

#include <array>

#include "runtime/base/sync.h"

namespace beans::detail {

inline constexpr size_t kBlockBytes = size_t{32} << 10U;

struct Block;

// Cells linked as in a free list.
struct Chain {
  Word first = nullptr;
  size_t length = 0;
};

// The blocks that one thread has started. Only that thread calls the public functions. It is
// never destroyed.
class BlockHeap {
 public:
  BlockHeap();

  // Some free cells of one size: less than two blocks' worth.
  Chain take(size_t words);
  // Returns cells to their blocks, whichever heap has them.
  void give(Word first, size_t words);
  // Leaves the empty blocks to other threads.
  void pass_on_empty_blocks();

 private:
  Chain take_from_partial(size_t words);
  Block* find_empty_block();
  Block* grow();
  // Takes back those of the cells that are this heap's, and gives the others.
  Word receive(Word cell, size_t words, BlockHeap& giver);
  void keep_empty(Block* block);

  // Other threads free into this heap's blocks and take from them, under this lock.
  SpinLock lock_;
  std::array<std::atomic<Block*>, kMaxSmallWords + 1> partial_{};  // atomic for a look without the lock

  Block* empty_ = nullptr;
  size_t empty_count_ = 0;
  Block* fresh_ = nullptr;  // the unused part of the latest chunk
  Block* fresh_end_ = nullptr;
  BlockHeap* next_heap_ = nullptr;
};

// The bytes taken from the system for small cells so far.
size_t small_heap_bytes();

}  // namespace beans::detail
