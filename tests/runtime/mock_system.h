// A temporary directory that stands for "/", with the files of /proc and /sys that a test writes.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace beans::support {

class MockSystem {
 public:
  MockSystem() : root_(std::filesystem::temp_directory_path() / "beans-system-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
  }
  MockSystem(const MockSystem&) = delete;
  MockSystem& operator=(const MockSystem&) = delete;
  ~MockSystem() { std::filesystem::remove_all(root_); }

  const std::string& root() const { return root_; }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
    std::ofstream(root_ + path) << text << '\n';
  }

  // Mounts all of v2 at /sys/fs/cgroup, with the process in `group`.
  void join_v2(const std::string& group) const {
    write("/proc/self/cgroup", "0::" + group);
    write("/proc/self/mountinfo",
          "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
          "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

 private:
  std::string root_;
};

}  // namespace beans::support
