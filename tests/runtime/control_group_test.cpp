// Finding the limits of control groups, in mock trees.
#include "runtime/base/control_group.h"

#include <gtest/gtest.h>

#include "tests/runtime/mock_system.h"

namespace beans::detail {
namespace {

class ControlGroups : public testing::Test, public support::MockSystem {
 protected:
  std::optional<unsigned> processors() const { return group_processors(find_groups("cpu", root())); }

  std::optional<size_t> room(size_t own_bytes = 0, size_t free_swap = 0) const {
    const auto memory = group_memory(find_groups("memory", root()), own_bytes, free_swap);
    return memory ? std::optional(memory->room) : std::nullopt;
  }

  // v1 beside an unused v2, mounted from the group `top` down.
  void join_v1(const std::string& group, const std::string& top) const {
    write("/proc/self/cgroup", "5:cpuset:/other\n4:memory:" + group + "\n3:cpu,cpuacct:" + group + "\n0::/");
    write("/proc/self/mountinfo", "31 30 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n32 30 0:28 " + top +
                                      " /cg/cpu rw master:7 - cgroup cgroup rw,cpu,cpuacct\n33 30 0:29 " +
                                      top +
                                      " /cg/memory rw - cgroup cgroup rw,memory\n"
                                      "34 30 0:30 / /cg/unified rw - cgroup2 cgroup2 rw");
  }

  void set_v1_quota(const std::string& group, const std::string& quota) const {
    write(group + "/cpu.cfs_quota_us", quota);
    write(group + "/cpu.cfs_period_us", "100000");
  }
};

TEST_F(ControlGroups, MissingUnlimitedOrMalformedFilesGiveNoLimit) {
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(room(), std::nullopt);
  join_v2("/a");
  for (const char* text : {"max 100000", "", "lots", "-5 0"}) {
    write("/sys/fs/cgroup/a/cpu.max", text);
    write("/sys/fs/cgroup/a/memory.max", text);
    EXPECT_EQ(processors(), std::nullopt) << text;
    EXPECT_EQ(room(), std::nullopt) << text;
  }
  write("/sys/fs/cgroup/a/cpu.max", "100000 0");
  EXPECT_EQ(processors(), std::nullopt);
  write("/proc/self/mountinfo", " - cgroup2 \n\n1 2 3 \\0");
  EXPECT_EQ(processors(), std::nullopt);
}

TEST_F(ControlGroups, TheSmallestQuotaOfTheAncestorsCountsRoundedUp) {
  join_v2("/a/b:c");
  write("/sys/fs/cgroup/sibling/cpu.max", "1000 100000");
  write("/sys/fs/cgroup/a/b:c/cpu.max", "400000 100000");
  EXPECT_EQ(processors(), 4U);
  write("/sys/fs/cgroup/a/cpu.max", "125000 50000");
  EXPECT_EQ(processors(), 3U);
  write("/sys/fs/cgroup/cpu.max", "1000 100000");
  EXPECT_EQ(processors(), 1U);
}

TEST_F(ControlGroups, RoomIsWhatTheTightestAncestorHasLeftBesideItsCache) {
  join_v2("/a/b");
  write("/sys/fs/cgroup/a/b/memory.max", "1000");
  EXPECT_EQ(room(100), 900U);
  write("/sys/fs/cgroup/a/memory.max", "5000");
  write("/sys/fs/cgroup/a/memory.current", "4900");
  write("/sys/fs/cgroup/a/memory.stat", "anon 4000\nfile 900\ninactive_file 300\nactive_file 20");
  EXPECT_EQ(room(100), 420U);
  EXPECT_EQ(room(2000), 0U);
}

TEST_F(ControlGroups, SwapCountsAsFarAsTheGroupMayUseIt) {
  join_v2("/");
  write("/sys/fs/cgroup/memory.max", "1000");
  EXPECT_EQ(room(0, 500), 1500U);
  write("/sys/fs/cgroup/memory.swap.max", "200");
  write("/sys/fs/cgroup/memory.swap.current", "50");
  EXPECT_EQ(room(0, 500), 1150U);
  join_v1("/", "/");
  write("/cg/memory/memory.limit_in_bytes", "1000");
  write("/cg/memory/memory.memsw.limit_in_bytes", "1200");
  EXPECT_EQ(room(100, 500), 1100U);
}

TEST_F(ControlGroups, V1HasAHierarchyForEachController) {
  join_v1("/a/b", "/");
  set_v1_quota("/cg/cpuset/a/b", "100000");
  set_v1_quota("/cg/cpu/a/b", "-1");
  write("/cg/memory/a/b/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(processors(), std::nullopt);
  EXPECT_EQ(room(), std::nullopt);
  set_v1_quota("/cg/cpu/a", "150000");
  write("/cg/memory/a/memory.limit_in_bytes", "1000");
  write("/cg/memory/a/memory.usage_in_bytes", "700");
  write("/cg/memory/a/memory.stat", "inactive_file 1\ntotal_inactive_file 200");
  EXPECT_EQ(processors(), 2U);
  EXPECT_EQ(room(), 500U);
}

TEST_F(ControlGroups, AContainerSeesTheHierarchyFromItsOwnGroupDown) {
  set_v1_quota("/cg/cpu", "300000");
  set_v1_quota("/cg/cpu/job", "200000");
  join_v1("/docker/my box", "/docker/my\\040box");
  EXPECT_EQ(processors(), 3U);
  join_v1("/docker/my box/job", "/docker/my\\040box");
  EXPECT_EQ(processors(), 2U);
  join_v1("/docker/my box2", "/docker/my\\040box");
  EXPECT_EQ(processors(), std::nullopt);
  join_v1("/../outside", "/");
  EXPECT_EQ(processors(), std::nullopt);
}

}  // namespace
}  // namespace beans::detail
