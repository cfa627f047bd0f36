// /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says where
// that hierarchy is mounted, and from which group down: a container often sees only its own.
#include "runtime/base/control_group.h"

#include <algorithm>
#include <climits>
#include <cstdint>

#include "runtime/base/kernel_files.h"

namespace beans::detail {
namespace {

struct Membership {
  bool is_v2 = false;
  std::string path;
};

bool is_listed(std::string_view name, std::string_view list) {
  while (!list.empty()) {
    if (take_field(list, ',') == name) return true;
  }
  return false;
}

// Lines are "ID:CONTROLLERS:PATH". A controller is in v2 unless a hierarchy of v1 has it.
std::optional<Membership> find_membership(std::string_view controller, std::string_view lines) {
  std::optional<Membership> unified;
  while (!lines.empty()) {
    std::string_view line = take_field(lines, '\n');
    const std::string_view id = take_field(line, ':');
    if (is_listed(controller, take_field(line, ':'))) return Membership{false, std::string(line)};
    if (id == "0") unified = Membership{true, std::string(line)};
  }
  return unified;
}

// In mountinfo, a space or a backslash in a path is a backslash and three octal digits.
std::string unescape(std::string_view text) {
  std::string path;
  for (size_t i = 0; i != text.size(); ++i) {
    if (text[i] == '\\' && i + 3 < text.size()) {
      path += static_cast<char>((text[i + 1] - '0') * 64 + (text[i + 2] - '0') * 8 + (text[i + 3] - '0'));
      i += 3;
    } else {
      path += text[i];
    }
  }
  return path;
}

std::string as_directory(std::string path) { return path.ends_with('/') ? path : path += '/'; }

std::optional<size_t> read_number(const std::string& path) { return leading_number(read_kernel_file(path)); }

std::optional<size_t> read_limit(const std::string& path) {
  constexpr size_t kNoLimit = size_t{1} << 62U;  // v1 says so with a huge number
  const std::optional<size_t> limit = read_number(path);
  return limit && *limit < kNoLimit ? limit : std::nullopt;
}

size_t left_of(size_t whole, size_t part) { return whole - std::min(whole, part); }

std::optional<size_t> quota_of(const std::string& group, bool is_v2) {
  const std::string text = read_kernel_file(group + (is_v2 ? "cpu.max" : "cpu.cfs_quota_us"));
  std::string_view fields = text;
  const std::optional<size_t> quota = leading_number(take_field(fields, ' '));
  if (!quota) return std::nullopt;
  const size_t period =
      (is_v2 ? leading_number(fields) : read_number(group + "cpu.cfs_period_us")).value_or(0);
  if (period == 0) return std::nullopt;
  return (*quota + period - 1) / period;
}

// What the kernel takes back from a group before it kills a process.
size_t cache_of(const std::string& group, bool is_v2) {
  const std::string statistics = read_kernel_file(group + "memory.stat");
  const auto bytes = [&](std::string_view key) { return keyed_number(statistics, key).value_or(0); };
  return is_v2 ? bytes("active_file") + bytes("inactive_file") + bytes("slab_reclaimable")
               : bytes("total_active_file") + bytes("total_inactive_file") +
                     read_number(group + "memory.kmem.usage_in_bytes").value_or(0);
}

std::optional<GroupMemory> memory_of(const std::string& group, bool is_v2, size_t own_bytes,
                                     size_t free_swap) {
  const std::optional<size_t> limit = read_limit(group + (is_v2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return std::nullopt;
  const size_t charged =
      read_number(group + (is_v2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
  const size_t cache = cache_of(group, is_v2);
  const size_t room = left_of(*limit, std::max(own_bytes, left_of(charged, cache)));
  if (free_swap == 0) return GroupMemory{*limit, room};
  // v2 limits swap by itself, and v1 the sum of memory and swap.
  size_t with_swap = SIZE_MAX;
  if (const auto most = read_limit(group + (is_v2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes"))) {
    const size_t used =
        read_number(group + (is_v2 ? "memory.swap.current" : "memory.memsw.usage_in_bytes")).value_or(0);
    with_swap =
        is_v2 ? room + left_of(*most, used) : left_of(*most, std::max(own_bytes, left_of(used, cache)));
  }
  return GroupMemory{*limit, std::min(room + free_swap, with_swap)};
}

}  // namespace

Groups find_groups(std::string_view controller, const std::string& root) {
  const auto membership = find_membership(controller, read_kernel_file(root + "/proc/self/cgroup"));
  if (!membership) return {};
  const std::string own = as_directory(membership->path);
  Groups groups{membership->is_v2, {}};
  const std::string mounts = read_kernel_file(root + "/proc/self/mountinfo");
  for (std::string_view lines = mounts; !lines.empty();) {
    // "ID PARENT DEVICE TOP MOUNT_POINT OPTIONS... - TYPE SOURCE CONTROLLERS"
    std::string_view line = take_field(lines, '\n');
    const size_t dash = line.find(groups.is_v2 ? " - cgroup2 " : " - cgroup ");
    if (dash == std::string_view::npos) continue;
    if (!groups.is_v2 && !is_listed(controller, line.substr(line.rfind(' ') + 1))) continue;
    for (int i = 0; i != 3; ++i) take_field(line, ' ');
    const std::string top = as_directory(unescape(take_field(line, ' ')));
    if (!own.starts_with(top)) continue;
    std::string_view below = std::string_view(own).substr(top.size());
    if (below.starts_with("../")) continue;  // the process is outside its namespace's groups
    std::string directory = as_directory(root + unescape(take_field(line, ' ')));
    groups.directories.push_back(directory);
    while (!below.empty()) groups.directories.push_back(directory.append(take_field(below, '/')) += '/');
  }
  return groups;
}

std::optional<unsigned> group_processors(const Groups& groups) {
  std::optional<unsigned> least;
  for (const std::string& group : groups.directories) {
    if (const auto quota = quota_of(group, groups.is_v2)) {
      least = std::clamp<size_t>(*quota, 1, least.value_or(UINT_MAX));
    }
  }
  return least;
}

std::optional<GroupMemory> group_memory(const Groups& groups, size_t own_bytes, size_t free_swap) {
  std::optional<GroupMemory> tightest;
  for (const std::string& group : groups.directories) {
    const auto memory = memory_of(group, groups.is_v2, own_bytes, free_swap);
    if (memory && (!tightest || memory->room < tightest->room)) tightest = memory;
  }
  return tightest;
}

}  // namespace beans::detail
