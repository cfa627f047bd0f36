// Compares what the program uses with what Linux says is left.
#include "runtime/heap/memory_limit.h"

#include <beans/abi/object.h>
#include <unistd.h>

#include <cstdio>
#include <optional>

namespace beans::detail {
namespace {

// The number in the first line of a file that fits `format`.
std::optional<size_t> read_number(const char* path, const char* format) {
  std::FILE* file = std::fopen(path, "re");
  if (file == nullptr) return std::nullopt;
  std::optional<size_t> found;
  char line[256];
  while (!found && std::fgets(line, sizeof line, file) != nullptr) {
    size_t number = 0;
    if (std::sscanf(line, format, &number) == 1) found = number;
  }
  std::fclose(file);
  return found;
}

void require_memory(size_t bytes) {
  constexpr size_t kKibibyte = 1024;
  const size_t resident = read_number("/proc/self/statm", "%*s %zu").value_or(0) * getpagesize();
  // A small program is not the one to blame when the machine is short.
  if (resident + bytes < 256 * kKibibyte * kKibibyte) return;
  const size_t swap = read_number("/proc/meminfo", "SwapFree: %zu").value_or(0) * kKibibyte;
  const std::optional<size_t> available = read_number("/proc/meminfo", "MemAvailable: %zu");
  if (available && bytes > *available * kKibibyte + swap) out_of_memory();
  const std::optional<size_t> group_limit = read_number("/sys/fs/cgroup/memory.max", "%zu");
  if (group_limit && resident + bytes > *group_limit + swap) out_of_memory();
}

}  // namespace

void note_growth(size_t bytes) {
  constexpr size_t kBytesBetweenChecks = size_t{64} << 20U;
  thread_local size_t unchecked = 0;
  unchecked += bytes;
  if (unchecked < kBytesBetweenChecks) return;
  unchecked = 0;
  require_memory(bytes + kBytesBetweenChecks);
}

}  // namespace beans::detail
