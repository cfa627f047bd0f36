// The limits that Linux's control groups, v1 or v2, put on this process: those of its own group and
// of every ancestor that it can see.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace beans::detail {

struct GroupMemory {
  size_t limit;
  size_t room;  // what its processes can still take, counting the file cache as free
};

// The process's group for one controller, and its ancestors.
struct Groups {
  bool is_v2 = false;
  std::vector<std::string> directories;  // each ends in a slash
};

// `root` goes before every path, so that a test can supply /proc and /sys.
Groups find_groups(std::string_view controller, const std::string& root = "");

// The smallest CPU quota, in processors and rounded up. Nothing if no group has one.
std::optional<unsigned> group_processors(const Groups& groups = find_groups("cpu"));

// The group with the least room now. Nothing if no group has a limit. Every group holds at least
// `own_bytes`, which this process uses, and may add as much of `free_swap` as it is allowed.
std::optional<GroupMemory> group_memory(const Groups& groups, size_t own_bytes, size_t free_swap);

}  // namespace beans::detail
