// What a C++ compiler calls under -fsanitize=thread: a function for every access to memory, and one in the
// place of every atomic operation. So the explorer sees `std::atomic` as it is, with its memory orders.
#include <cstring>

#include "explorer/races.h"
#include "explorer/steps.h"
#include "runtime/heap/checked_arena.h"
#include "runtime/heap/thread.h"

namespace beans::explorer {
namespace {

// The inline parts of the runtime are compiled with a user's program, but the checked heap sees to them.
bool is_runtimes_memory(const void* address) {
  const void* thread = this_worker();
  return detail::is_directed() &&
         (observed::arena().contains(address) ||
          (address >= thread && address < static_cast<const char*>(thread) + sizeof(Worker)));
}

void note_access(const Access& access) {
  if (!is_tracking_races) return;
  const Caller caller;
  if (caller && !is_runtimes_memory(access.address)) check_access(*caller, access);
}

// `operation` does it, and says with which order it has written, if it has.
template <class Operation>
void atomically(Access access, int read_order, Operation operation) {
  if (!is_tracking_races) return void(operation());
  const Caller caller;
  if (!caller || is_runtimes_memory(access.address)) return void(operation());
  if (caller->runs_program()) take_step(*caller, access.step, access.address, access.caller);
  const std::pair<bool, int> outcome = operation();
  const auto [has_written, order] = outcome;
  if (!has_written) access.step = Step::Load;
  if (access.step != Step::Store) order_load(*caller, access.address, has_written ? read_order : order);
  check_access(*caller, access);
  if (has_written) order_store(*caller, access.address, order, access.step == Step::Update);
}

// Flags for hardware lock elision may stand above the order.
int plain(int order) { return order & 0xFF; }

template <class T>
T load(const T* address, int order, const void* caller) {
  T value{};
  atomically({Step::Load, address, sizeof(T), caller}, 0, [&] {
    value = *address;
    return std::pair(false, plain(order));
  });
  return value;
}

template <class T, class Change>
T change(Step step, T* address, int order, const void* caller, Change next) {
  T old{};
  atomically({step, address, sizeof(T), caller}, plain(order), [&] {
    old = *address;
    *address = static_cast<T>(next(old));
    return std::pair(true, plain(order));
  });
  return old;
}

template <class T>
T compare_exchange(T* address, T expected, T value, int order, int failure_order, const void* caller) {
  T old{};
  atomically({Step::Update, address, sizeof(T), caller}, plain(order), [&] {
    old = *address;
    if (old == expected) *address = value;
    return std::pair(old == expected, plain(old == expected ? order : failure_order));
  });
  return old;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BEANS_CALLER __builtin_return_address(0)

#define BEANS_ACCESS(name, step, bytes) \
  void __tsan_##name(void* address) { note_access({Step::step, address, bytes, BEANS_CALLER}); }

#define BEANS_ACCESSES(bytes)                           \
  BEANS_ACCESS(read##bytes, PlainRead, bytes)           \
  BEANS_ACCESS(write##bytes, PlainWrite, bytes)         \
  BEANS_ACCESS(unaligned_read##bytes, PlainRead, bytes) \
  BEANS_ACCESS(unaligned_write##bytes, PlainWrite, bytes)

#define BEANS_UPDATE(bits, T, name, result)                        \
  T __tsan_atomic##bits##_##name(T* address, T value, int order) { \
    return change(Step::Update, address, order, BEANS_CALLER,      \
                  [=]([[maybe_unused]] T old) { return result; }); \
  }

#define BEANS_EXCHANGE(bits, T, strength)                                                                  \
  int __tsan_atomic##bits##_compare_exchange_##strength(T* address, T* expected, T value, int order,       \
                                                        int failure) {                                     \
    const T wanted = *expected;                                                                            \
    return (*expected = compare_exchange(address, wanted, value, order, failure, BEANS_CALLER)) == wanted; \
  }

#define BEANS_ATOMICS(bits, T)                                                                             \
  T __tsan_atomic##bits##_load(const T* address, int order) { return load(address, order, BEANS_CALLER); } \
  void __tsan_atomic##bits##_store(T* address, T value, int order) {                                       \
    change(Step::Store, address, order, BEANS_CALLER, [=](T /*old*/) { return value; });                   \
  }                                                                                                        \
  T __tsan_atomic##bits##_compare_exchange_val(T* address, T expected, T value, int order, int failure) {  \
    return compare_exchange(address, expected, value, order, failure, BEANS_CALLER);                       \
  }                                                                                                        \
  BEANS_EXCHANGE(bits, T, strong)                                                                          \
  BEANS_EXCHANGE(bits, T, weak)                                                                            \
  BEANS_UPDATE(bits, T, exchange, value)                                                                   \
  BEANS_UPDATE(bits, T, fetch_add, old + value)                                                            \
  BEANS_UPDATE(bits, T, fetch_sub, old - value)                                                            \
  BEANS_UPDATE(bits, T, fetch_and, old& value)                                                             \
  BEANS_UPDATE(bits, T, fetch_or, old | value)                                                             \
  BEANS_UPDATE(bits, T, fetch_xor, old ^ value)                                                            \
  BEANS_UPDATE(bits, T, fetch_nand, ~(old & value))
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

BEANS_ACCESSES(1)
BEANS_ACCESSES(2)
BEANS_ACCESSES(4)
BEANS_ACCESSES(8)
BEANS_ACCESSES(16)
BEANS_ACCESS(vptr_read, PlainRead, sizeof(void*))
BEANS_ATOMICS(8, uint8_t)
BEANS_ATOMICS(16, uint16_t)
BEANS_ATOMICS(32, uint32_t)
BEANS_ATOMICS(64, uint64_t)
BEANS_ATOMICS(128, __uint128_t)

void __tsan_read_range(void* address, size_t bytes) {
  note_access({Step::PlainRead, address, bytes, BEANS_CALLER});
}
void __tsan_write_range(void* address, size_t bytes) {
  note_access({Step::PlainWrite, address, bytes, BEANS_CALLER});
}

// A destructor stores the table that is there already, which no other thread can notice.
void __tsan_vptr_update(void** address, void* table) {
  if (*address != table) note_access({Step::PlainWrite, address, sizeof table, BEANS_CALLER});
}

void* __tsan_memset(void* to, int byte, size_t bytes) {
  note_access({Step::PlainWrite, to, bytes, BEANS_CALLER});
  return std::memset(to, byte, bytes);
}

void* __tsan_memmove(void* to, const void* from, size_t bytes) {
  note_access({Step::PlainRead, from, bytes, BEANS_CALLER});
  note_access({Step::PlainWrite, to, bytes, BEANS_CALLER});
  return std::memmove(to, from, bytes);
}

[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, size_t bytes);

void __tsan_atomic_thread_fence(int order) {
  if (const Caller caller; caller) order_fence(*caller, plain(order));
}

void __tsan_acquire(void* key) {
  if (const Caller caller; caller) acquire(*caller, key);
}

void __tsan_release(void* key) {
  if (const Caller caller; caller) release(*caller, key);
}

// Clocks belong to threads, so a fiber needs none. Nor is there a stack to keep.
void* __tsan_create_fiber(unsigned /*flags*/) { return nullptr; }
void* __tsan_get_current_fiber() { return nullptr; }
void __tsan_destroy_fiber(void* /*fiber*/) {}
void __tsan_switch_to_fiber(void* /*fiber*/, unsigned /*flags*/) {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_init() {}

}  // extern "C"
}  // namespace beans::explorer
