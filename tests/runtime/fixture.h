// Counts the runtime's events during a test, and fails the test if it leaks.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "runtime/heap/observed.h"
#include "stress/support.h"

namespace beans::support {

class Counted : public testing::Test {
 protected:
  Counted() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    observed::start({.stats = true});
    leaked_before_ = observed::statistics().leaked;
    restart_counts();
  }
  ~Counted() override { EXPECT_EQ(observed::statistics().leaked, leaked_before_ + expected_leaks_); }

  void restart_counts() { before_ = observed::statistics().totals; }
  uint64_t counted(Event event) const { return observed::statistics().totals[event] - before_[event]; }
  void expect_leaks(uint64_t objects) { expected_leaks_ = objects; }

 private:
  detail::EventCounts before_;
  uint64_t leaked_before_ = 0;
  uint64_t expected_leaks_ = 0;
};

// A number from /proc/self/status, such as "Threads:" or "VmRSS:" (in kB).
inline size_t process_status(const std::string& name) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name) {
  }
  size_t number = 0;
  status >> number;
  return number;
}

}  // namespace beans::support
