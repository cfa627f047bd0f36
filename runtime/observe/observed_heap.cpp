// The checked heap: traps at the first misuse of an object, and reports leaks.
//
// Every object gets an address that no other ever has, from one large reservation. So the address
// is its generation: a stale pointer is caught however late it is used, where an ordinary allocator
// would have given the cell to a new object. A block whose objects are all dead goes back to the
// system and reads as zeros, which no live record does.
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <unordered_map>

#include "runtime/heap/layout.h"
#include "runtime/heap/memory_limit.h"
#include "runtime/heap/thread.h"
#include "runtime/observe/hooks.h"

namespace beans::observed {
namespace {

using detail::describe;
using detail::peek_count;

constexpr size_t kBlockBytes = size_t{32} << 10U;
constexpr uint32_t kLive = 0x4C495645;
constexpr uint32_t kFreed = 0x44454144;
// Of an array, only so many elements are looked at with each count.
constexpr size_t kCheckedElements = 8;

// Stands before every object. Atomics in this file are relaxed unless they say otherwise: they
// only detect, and must not give ThreadSanitizer an order that the program lacks.
struct Record {
  std::atomic<uint32_t> life;
  std::atomic<int32_t> borrows;
  std::atomic<uint64_t> owner;  // the fiber, while the object is ST
  const Site* site;
  size_t bytes;  // with this record
  detail::LargePrefix room_for_prefix;
};

Record& record_of(const Object* object) { return reinterpret_cast<Record*>(const_cast<Object*>(object))[-1]; }
Word object_of(Record& record) { return reinterpret_cast<Word>(&record + 1); }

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

Arena& arena() {
  static auto* const instance = new Arena;  // threads may outlive statics
  return *instance;
}

std::string place(const Site* site) {
  return site == nullptr || site->function == nullptr ? describe(site)
                                                      : describe(site) + " (in " + site->function + ")";
}

[[noreturn]] void trap(const char* fault, const Object* object) {
  const Site* site = detail::this_thread().site;
  // A C++ program has no sites.
  std::string message = std::string("heap check: ") + fault +
                        (site != nullptr ? ", at " + place(site) : "; to see where, break at beans::fatal");
  // A block that has gone back to the system has forgotten its sites.
  if (arena().contains(object) && record_of(object).site != nullptr) {
    message += "; the object was allocated at " + place(record_of(object).site);
  }
  fatal(message.c_str());
}

bool is_checked(const Object* value) {
  return settings.check_heap && !is_small(value) && arena().contains(value);
}

void require_live(const Object* object, const char* fault) {
  if (record_of(object).life.load(std::memory_order_relaxed) != kLive) trap(fault, object);
}

bool is_permanent(const Object* object) {
  return peek_count(object) == 0 || peek_count(object) <= kStuckLimit;
}

// What a mutable object holds cannot be read without its lock. It is checked when it is taken out.
void check_children(Word object, bool is_persistent) {
  if (detail::is_mutable(object)) return;
  const auto check = [&](Word child) {
    if (!arena().contains(child)) return;
    require_live(child, "a live object holds a freed one");
    if (is_persistent && !is_permanent(child)) trap("a persistent object reaches a counted one", child);
    if (peek_count(child) > 0) trap("an MT object reaches an ST one", child);
  };
  if (!detail::is_array(object)) return detail::for_each_child(object, check);
  detail::for_each_in_elements(object, 0, std::min(as_array(object)->size, kCheckedElements), check);
}

template <class Visit>
void for_each_reference(Word object, Visit visit) {
  if (object->tag != kTaskTag) return detail::for_each_child(object, visit);
  for (Word child : {static_cast<Task*>(object)->value, static_cast<Task*>(object)->source}) {
    if (!is_small(child)) visit(child);
  }
}

// For each leaked object, how many references to it come from cycles or from what they hold.
std::unordered_map<Word, size_t> references_from_cycles(const std::vector<Word>& leaked) {
  std::unordered_map<Word, size_t> incoming;
  for (Word object : leaked) for_each_reference(object, [&](Word child) { ++incoming[child]; });
  std::vector<Word> peeled;
  std::copy_if(leaked.begin(), leaked.end(), std::back_inserter(peeled),
               [&](Word object) { return incoming[object] == 0; });
  while (!peeled.empty()) {
    Word object = peeled.back();
    peeled.pop_back();
    for_each_reference(object, [&](Word child) {
      if (--incoming[child] == 0 && !is_permanent(child)) peeled.push_back(child);
    });
  }
  return incoming;
}

}  // namespace

Word alloc_checked(size_t bytes) {
  const size_t total = (sizeof(Record) + bytes + 7) / 8 * 8;
  const detail::Thread& thread = detail::this_thread();
  Record& record = arena().allocate(total);
  record.life.store(kLive, std::memory_order_relaxed);
  record.owner.store(thread.fiber_id, std::memory_order_relaxed);
  record.site = thread.site;
  record.bytes = total;
  return object_of(record);
}

void free_checked(Word object) {
  if (!arena().contains(object)) trap("static data is freed", object);
  Record& record = record_of(object);
  if (record.life.exchange(kFreed, std::memory_order_relaxed) != kLive) trap("double free", object);
  if (record.borrows.load(std::memory_order_relaxed) != 0)
    trap("an object is freed while it is borrowed", object);
  const int32_t count = peek_count(object);
  if (object->tag != kTaskTag && (count > 1 || count < -1))
    trap("an object is freed while it is shared", object);
  arena().release(&record, record.bytes);
}

void check_live(Word value) noexcept {
  if (is_checked(value)) require_live(value, "use after free");
}

void check_counted(Word object) {
  if (!is_checked(object)) return;
  require_live(object, "use after free, or double free: the count of a freed object is touched");
  const int32_t count = peek_count(object);
  if (count <= 0) return check_children(object, count == 0);
  if (record_of(object).owner.load(std::memory_order_relaxed) != detail::this_thread().fiber_id) {
    trap("an ST count is touched by a fiber that does not own it", object);
  }
}

void take_ownership(Word object) {
  if (is_checked(object))
    record_of(object).owner.store(detail::this_thread().fiber_id, std::memory_order_relaxed);
}

void count_borrow(Word value, int change) noexcept {
  if (!is_checked(value)) return;
  require_live(value, "use after free, through a borrowed reference");
  record_of(value).borrows.fetch_add(change, std::memory_order_relaxed);
}

void report_leaks() {
  constexpr size_t kMaxLines = 20;
  if (!settings.check_heap) return;
  std::vector<Word> leaked = arena().live_objects();
  std::erase_if(leaked, is_permanent);
  if (leaked.empty()) return;
  std::unordered_map<Word, size_t> from_cycles = references_from_cycles(leaked);
  std::map<std::pair<const Site*, bool>, size_t> by_site;
  for (Word object : leaked) ++by_site[{record_of(object).site, from_cycles[object] != 0}];
  std::multimap<size_t, std::string, std::greater<>> lines;
  for (const auto& [origin, count] : by_site) {
    lines.emplace(count, place(origin.first) + (origin.second ? ", held by a cycle through references" : ""));
  }
  std::string message = "heap check: " + std::to_string(leaked.size()) + " leaked";
  size_t shown = 0;
  for (auto line = lines.begin(); line != lines.end() && shown != kMaxLines; ++line, ++shown) {
    message += "\n  " + std::to_string(line->first) + " allocated at " + line->second;
  }
  fatal(message.c_str());
}

}  // namespace beans::observed
