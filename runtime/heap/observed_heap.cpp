// The checked heap: traps at the first misuse of an object. Its atomics are relaxed, as Record explains.
#include <algorithm>

#include "runtime/heap/checked_arena.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/opaque.h"
#include "runtime/heap/thread.h"

namespace beans::observed {
namespace {

using detail::peek_count;

// Of an array, only so many elements are looked at with each count.
constexpr size_t kCheckedElements = 8;

[[noreturn]] void trap(const char* fault, const Object* object) {
  const Site* site = detail::this_thread().site;
  // A C++ program has no sites.
  std::string message = std::string("heap check: ") + fault +
                        (site != nullptr ? ", at " + detail::describe_with_function(site)
                                         : "; to see where, break at beans::fatal");
  // A block that has gone back to the system has forgotten its sites.
  if (arena().contains(object) && record_of(object).site != nullptr) {
    message += "; the object was allocated at " + detail::describe_with_function(record_of(object).site);
  }
  fatal(message.c_str());
}

bool is_checked(const Object* value) {
  return settings.check_heap && !is_small(value) && arena().contains(value);
}

void require_live(const Object* object, const char* fault) {
  if (record_of(object).life.load(std::memory_order_relaxed) != kLive) trap(fault, object);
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
  if (!detail::is_array(object)) return detail::for_each_reference(object, check);
  detail::for_each_in_elements(object, 0, std::min(as_array(object)->size, kCheckedElements), check);
}

}  // namespace

Word alloc_checked(size_t bytes) {
  const size_t total = (sizeof(Record) + bytes + 7) / 8 * 8;
  const detail::Thread& thread = detail::this_thread();
  Record& record = arena().allocate(total);
  record.life.store(kLive, std::memory_order_relaxed);
  record.owner.store(thread.owner, std::memory_order_relaxed);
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
  detail::note_freed(object, record.bytes - sizeof(Record));
  arena().release(&record, record.bytes);
}

void check_live(Word value) noexcept {
  if (is_checked(value)) require_live(value, "use after free");
}

void check_counted(Word object) noexcept {
  if (!is_checked(object)) return;
  require_live(object, "use after free, or double free: the count of a freed object is touched");
  const int32_t count = peek_count(object);

  if (count <= 0) return check_children(object, count == 0);
  if (record_of(object).owner.load(std::memory_order_relaxed) != detail::this_thread().owner) {
    trap("an ST count is touched by a fiber that does not own it", object);
  }
}

void before_reclaim() noexcept { detail::schedule_point(); }

void note_reclaimed(Word object) noexcept {
  count(Event::Reclaim, 1);
  if (is_checked(object))
    record_of(object).owner.store(detail::this_thread().owner, std::memory_order_relaxed);
}

void count_borrow(Word value, int change) noexcept {
  if (!is_checked(value)) return;
  require_live(value, "use after free, through a borrowed reference");
  record_of(value).borrows.fetch_add(change, std::memory_order_relaxed);
}

}  // namespace beans::observed
