// The memory of the checked heap, and what it records of each object.
//
// Every object gets an address that no other ever has, from one large reservation. So the address
// is its generation: a stale pointer is caught however late it is used, where an ordinary allocator
// would have given the cell to a new object. A block whose objects are all dead goes back to the
// system and reads as zeros, which no live record does.
#pragma once

#include <sys/mman.h>

#include <atomic>
#include <string>
#include <vector>

#include "runtime/base/sync.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/memory_limit.h"
#include "runtime/heap/reports.h"

namespace beans::observed {

inline constexpr size_t kBlockBytes = size_t{32} << 10U;
inline constexpr uint32_t kLive = 0x4C495645;
inline constexpr uint32_t kFreed = 0x44454144;

// Stands before every object. The checked heap's atomics are relaxed: they only detect,
// and must not give ThreadSanitizer an order that the program lacks.
struct Record {
  std::atomic<uint32_t> life;
  std::atomic<int32_t> borrows;
  std::atomic<uint64_t> owner;  // the fiber, while the object is ST
  const Site* site;
  size_t bytes;  // with this record
  detail::LargePrefix room_for_prefix;
};

static_assert(offsetof(Record, room_for_prefix) + sizeof(detail::LargePrefix) == sizeof(Record),
              "a large object finds its prefix directly before it");

inline Record& record_of(const Object* object) {
  return reinterpret_cast<Record*>(const_cast<Object*>(object))[-1];
}
inline Word object_of(Record& record) { return reinterpret_cast<Word>(&record + 1); }

class Arena {
 public:
  Arena() {
    for (bytes_ = size_t{1} << (BEANS_TSAN ? 36U : 40U); (start_ = reserve(bytes_)) == nullptr; bytes_ /= 2) {
      if (bytes_ <= kBlockBytes) out_of_memory();
    }
    holds_ = reinterpret_cast<std::atomic<uint32_t>*>(reserve(bytes_ / kBlockBytes * sizeof(uint32_t)));
    if (holds_ == nullptr) out_of_memory();
  }

  bool contains(const void* address) const { return address >= start_ && address < start_ + bytes_; }

  Record& allocate(size_t bytes) {
    if (bytes > kBlockBytes) return *reinterpret_cast<Record*>(take_blocks(bytes));
    // The thread holds its current block, so that the block stays while it has room.
    thread_local char* next = nullptr;
    thread_local char* end = nullptr;
    if (bytes > static_cast<size_t>(end - next)) {
      if (end != nullptr) release(end - 1, 1);
      next = take_blocks(kBlockBytes);
      end = next + kBlockBytes;
    }
    holds_[block_of(next)].fetch_add(1, std::memory_order_relaxed);
    next += bytes;
    return *reinterpret_cast<Record*>(next - bytes);
  }

  void release(const void* address, size_t bytes) {
    const size_t block = block_of(address);
    // Only the system's own ordering stands between the last use of the block and its return.
    if (holds_[block].fetch_sub(1, std::memory_order_relaxed) != 1) return;
    madvise(start_ + block * kBlockBytes, blocks_for(bytes) * kBlockBytes, MADV_DONTNEED);
  }

  // Only while nothing else runs.
  std::vector<Word> live_objects() const {
    std::vector<Word> objects;
    for (size_t block = 0; block != used_blocks_.load(std::memory_order_relaxed); ++block) {
      if (holds_[block].load(std::memory_order_relaxed) == 0) continue;
      for (size_t offset = 0; offset + sizeof(Record) <= kBlockBytes;) {
        auto& record = *reinterpret_cast<Record*>(start_ + block * kBlockBytes + offset);
        if (record.bytes == 0) break;
        if (record.life.load(std::memory_order_relaxed) == kLive) objects.push_back(object_of(record));
        offset += record.bytes;
      }
    }
    return objects;
  }

 private:
  static char* reserve(size_t bytes) {
    void* mapping =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapping != MAP_FAILED ? static_cast<char*>(mapping) : nullptr;
  }

  static size_t blocks_for(size_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes; }
  size_t block_of(const void* address) const {
    return (static_cast<const char*>(address) - start_) / kBlockBytes;
  }

  char* take_blocks(size_t bytes) {
    const size_t block = used_blocks_.fetch_add(blocks_for(bytes), std::memory_order_relaxed);
    if (block + blocks_for(bytes) > bytes_ / kBlockBytes)
      fatal("out of memory: the checked heap has no fresh addresses left");
    detail::note_growth(bytes);
    holds_[block].store(1, std::memory_order_relaxed);
    return start_ + block * kBlockBytes;
  }

  char* start_ = nullptr;
  size_t bytes_ = 0;
  std::atomic<uint32_t>* holds_ = nullptr;  // for each block, its live objects and its allocating thread
  std::atomic<size_t> used_blocks_ = 0;
};

inline Arena& arena() {
  static auto* const instance = new Arena;  // threads may outlive statics
  return *instance;
}

inline bool is_permanent(const Object* object) {
  return detail::peek_count(object) == 0 || detail::peek_count(object) <= kStuckLimit;
}

}  // namespace beans::observed
