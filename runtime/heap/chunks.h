// The pool of empty blocks that all threads share. It takes memory from the system in chunks of one
// huge page, and gives back what is not needed. Any thread may call these functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace beans::detail {

inline constexpr size_t kBlockBytes = size_t{32} << 10U;
inline constexpr size_t kChunkBytes = size_t{2} << 20U;
inline constexpr size_t kBlocksPerChunk = kChunkBytes / kBlockBytes;

// The first block of a chunk holds the descriptions of the others, side by side, so that a cell's
// address leads to its block's and they share few cache sets. The first description is the chunk's.
inline constexpr size_t kDescriptionBytes = 320;
static_assert(kBlocksPerChunk * kDescriptionBytes <= kBlockBytes);

// A block's description. The pool does not look inside.
struct Block;

inline Block* block_of(const void* cell) {
  const auto address = reinterpret_cast<uintptr_t>(cell);
  return reinterpret_cast<Block*>((address & ~(kChunkBytes - 1)) +
                                  address % kChunkBytes / kBlockBytes * kDescriptionBytes);
}

inline size_t index_in_chunk(const Block* block) {
  return reinterpret_cast<uintptr_t>(block) % kChunkBytes / kDescriptionBytes;
}

inline uintptr_t start_of(const Block* block) {
  return (reinterpret_cast<uintptr_t>(block) & ~(kChunkBytes - 1)) + index_in_chunk(block) * kBlockBytes;
}

// The most blocks that a thread asks for at once.
inline constexpr size_t kBlocksPerBatch = 32;

// Both put blocks at the start of `blocks` and say how many. The first may find none; the second
// maps a chunk.
size_t take_pooled_blocks(std::span<Block*> blocks);
size_t take_new_blocks(std::span<Block*> blocks);

void pool_blocks(std::span<Block* const> blocks);

// Gives back to the system all that the pool can, now.
void release_pooled_blocks();

// The bytes of all chunks that were ever mapped.
size_t small_heap_bytes();

}  // namespace beans::detail
