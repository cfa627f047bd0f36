// Asks Linux what is left whenever the program has taken a share of what was left the last time.
// Pages that it has reserved come in without a call, so while those could fill the rest, an alarm
// asks as well.
#include "runtime/heap/memory_limit.h"

#include <beans/abi/object.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "runtime/base/control_group.h"
#include "runtime/base/kernel_files.h"
#include "runtime/heap/chunks.h"
#include "runtime/heap/large_objects.h"
#include "runtime/heap/reminder.h"

namespace beans::detail {
namespace {

constexpr size_t kKibibyte = 1024;
constexpr size_t kMebibyte = kKibibyte * kKibibyte;

size_t left_of(size_t whole, size_t part) { return whole - std::min(whole, part); }

// What the program may still touch.
size_t measure_room() {
  const std::string root = system_root;
  static const auto* const groups = new Groups(find_groups("memory", root));  // threads may outlive statics
  // In pages: all, resident, and resident from files.
  const std::string sizes = read_kernel_file("/proc/self/statm");
  std::string_view fields = sizes;
  std::array<size_t, 3> pages{};
  for (size_t& field : pages) field = leading_number(take_field(fields, ' ')).value_or(0);
  const size_t own = left_of(pages[1], pages[2]) * getpagesize();

  size_t least = SIZE_MAX / 2;
  const auto obey = [&](size_t limit, size_t room) {
    // For what comes in between two looks, and for the kernel's own tables.
    const size_t margin = std::clamp(limit / 16, 4 * kMebibyte, 64 * kMebibyte);
    // The kernel kills the largest process, so a small one is not to blame when others fill the memory.
    const size_t blameless = std::min(limit / 4, 256 * kMebibyte);
    least = std::min(least, std::max(left_of(room, margin), left_of(blameless, own)));
  };
  const std::string machine = read_kernel_file(root + "/proc/meminfo");
  const size_t swap = keyed_number(machine, "SwapFree:").value_or(0) * kKibibyte;
  if (const auto available = keyed_number(machine, "MemAvailable:")) {
    obey(keyed_number(machine, "MemTotal:").value_or(0) * kKibibyte, *available * kKibibyte + swap);
  }
  if (const auto group = group_memory(*groups, own, swap)) obey(group->limit, group->room);
  return least;
}

// What may be taken before the next look. It orders nothing, so relaxed.
std::atomic<ptrdiff_t> budget = 4 * kMebibyte;

void look(size_t needed);
constinit Reminder watch([] { look(0); });

void look(size_t needed) {
  constexpr size_t kFastestBytesPerMillisecond = 8 * kMebibyte;
  // While one thread finds that memory is short, the others that need more wait.
  static constinit std::mutex mutex;
  std::unique_lock guard(mutex);
  size_t room = measure_room();
  if (room <= needed) {
    release_pooled_blocks();
    release_malloc_memory();
    room = measure_room();
  }
  guard.unlock();
  if (room <= needed) out_of_memory();
  room -= needed;
  const size_t step = std::min(room / 4, 256 * kMebibyte);
  budget.store(static_cast<ptrdiff_t>(step), std::memory_order_relaxed);
  if (large_object_bytes() + step <= room) return;  // they fit even if none has been touched yet
  watch.request(std::chrono::milliseconds(std::clamp<size_t>(room / kFastestBytesPerMillisecond, 1, 1000)));
}

// Says whether it is time to look.
bool spend(size_t bytes) {
  if (bytes > SIZE_MAX / 4) return true;  // or the budget could wrap round
  const auto amount = static_cast<ptrdiff_t>(bytes);
  return budget.fetch_sub(amount, std::memory_order_relaxed) < amount;
}

}  // namespace

void note_growth(size_t bytes) {
  if (spend(bytes)) look(bytes);
}

void note_reservation(size_t bytes) {
  if (spend(bytes)) look(0);
}

}  // namespace beans::detail
