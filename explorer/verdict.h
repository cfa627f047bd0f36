// Whether a run of a user's program has failed. `beans stress` judges its runs on real threads by this too.
#pragma once

#include <cstdint>
#include <string>

namespace beans::explorer {

// A run counts as a hang once it has taken `kHangFactor` times as long as an earlier run that ended, and at
// least `kShortestHang` seconds.
inline constexpr uint64_t kHangFactor = 40;
inline constexpr double kShortestHang = 10;

struct Outcome {
  int status = 0;  // the exit code, or 128 plus the signal that ended it
  int signal = 0;
  bool timed_out = false;
  std::string output;
  std::string errors;
  double seconds = 0;
};

// Sets only `status` and `signal`, from what `waitpid` has reported.
Outcome decode_wait_status(int wait_status);

// What is wrong with a run whatever others do: a report, a panic, a hang or a crash. Empty if nothing is.
std::string fault_of(const Outcome& run);

// The same, or how it differs from a run that has no fault.
std::string fault_of(const Outcome& run, const Outcome& first, bool ignores_output);

// Whether, of two runs that differ, the first is the one that failed.
inline bool first_is_to_blame(const Outcome& run, const Outcome& first) {
  return first.status != 0 && run.status == 0 && fault_of(run).empty();
}

// Where two outputs first differ, in three lines.
std::string describe_difference(const std::string& expected, const std::string& actual);

}  // namespace beans::explorer
