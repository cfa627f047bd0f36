// Hooks for statistics and the checked heap. They do nothing unless BEANS_OBSERVED is defined.
#pragma once

#include <beans/abi/worker.h>

namespace beans {

#ifdef BEANS_OBSERVED
inline constexpr bool kObserved = true;
#else
inline constexpr bool kObserved = false;
#endif

// A place in the source, as static data of the program.
struct Site {
  const char* file;
  uint32_t line;
  uint32_t column;
  const char* function;
};

enum class Event : uint8_t {
  Alloc,
  Free,
  Reuse,
  ReuseMiss,
  Copy,
  CopiedBytes,
  PlainOp,
  AtomicOp,
  Promotion,
  Reclaim,
  TaskSpawned,
  TaskPublished,
  Scanned,
  BigNumber,
  IndirectCall,
};
inline constexpr size_t kEventCount = static_cast<size_t>(Event::IndirectCall) + 1;

// What an observed build calls beside the inlined paths. Only the memory of objects is its own.
namespace observed {
Word alloc(size_t bytes, Object header) noexcept;
void free(Word object) noexcept;
void check_counted(Word object) noexcept;
void before_reclaim() noexcept;
void note_reclaimed(Word object) noexcept;
// Counts a change of an ST count, and says whether it is to be atomic.
bool note_st_change() noexcept;
void count(Event event, uint64_t amount) noexcept;
void count_copy(size_t bytes) noexcept;
void set_site(const Site* site) noexcept;
void check_live(Word value) noexcept;
void count_borrow(Word value, int change) noexcept;
// `--rc=shared`. Set before any object exists.
extern bool shares_all;
}  // namespace observed

#ifdef BEANS_ALL_SHARED
inline constexpr bool kAllShared = true;
#else
inline constexpr bool kAllShared = false;
#endif

// Whether every object is born MT and stays so, as under `shared_ptr`. Nothing is then ever promoted.
BEANS_INLINE bool all_is_shared() {
  if constexpr (kObserved) return observed::shares_all;
  return kAllShared;
}

// The count of a new object.
BEANS_INLINE int32_t first_count() { return all_is_shared() ? -1 : 1; }

BEANS_INLINE void count_event(Event event, uint64_t amount = 1) {
  if constexpr (kObserved) observed::count(event, amount);
}

// A reuse site found its cell unique, or shared.
BEANS_INLINE void count_reuse(bool hit) { count_event(hit ? Event::Reuse : Event::ReuseMiss); }

// A shared array or string is about to be copied for an update.
BEANS_INLINE void count_copy(size_t bytes) {
  if constexpr (kObserved) observed::count_copy(bytes);
}

// The running fiber's next events, waits and panics belong to `site`. This one works in every build; in
// an ordinary one only on a fiber, whose thread has a worker.
BEANS_INLINE void at_site(const Site* site) {
  if constexpr (kObserved) return observed::set_site(site);
  this_worker()->site = site;
}

// `value` is about to be read. The checked heap traps if it has been freed.
BEANS_INLINE void check_live(Word value) {
  if constexpr (kObserved) observed::check_live(value);
}

// The count of `object` is about to be read or changed. The checked heap traps if it must not be.
BEANS_INLINE void check_counted(Word object) {
  if constexpr (kObserved) observed::check_counted(object);
}

// Bracket a borrow of `value`. The checked heap traps if it is freed in between.
BEANS_INLINE void begin_borrow(Word value) {
  if constexpr (kObserved) observed::count_borrow(value, 1);
}
BEANS_INLINE void end_borrow(Word value) {
  if constexpr (kObserved) observed::count_borrow(value, -1);
}

}  // namespace beans
