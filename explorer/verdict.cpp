// It uses nothing of the runtime, since the command is built with it too.
#include "explorer/verdict.h"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace beans::explorer {
namespace {

constexpr size_t kLongestExcerpt = 200;

bool has_line(const Outcome& run, const std::string& start) {
  return ("\n" + run.errors).find("\n" + start) != std::string::npos;
}

std::string line_from(const std::string& text, size_t start) {
  if (start >= text.size()) return "(the end)";
  return text.substr(start, std::min(text.find('\n', start) - start, kLongestExcerpt));
}

}  // namespace

Outcome decode_wait_status(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return {.status = WEXITSTATUS(wait_status)};
  return {.status = 128 + WTERMSIG(wait_status), .signal = WTERMSIG(wait_status)};
}

std::string fault_of(const Outcome& run) {
  if (const size_t abort = run.errors.rfind("beans: aborted at a panic");
      run.signal != 0 && abort != std::string::npos)
    return "a panic\n" + run.errors.substr(0, abort);
  if ((run.status != 0 && has_line(run, "beans: ")) || run.errors.find("Sanitizer: ") != std::string::npos)
    return "a report\n" + run.errors;
  if (run.timed_out) {
    return "a hang: still running after " + std::to_string(std::lround(run.seconds)) +
           " s (--timeout allows it longer)\n" + run.errors;
  }
  return run.signal != 0 ? "a crash: " + std::string(strsignal(run.signal)) + "\n" + run.errors : "";
}

std::string fault_of(const Outcome& run, const Outcome& first, bool ignores_output) {
  if (std::string fault = fault_of(run); !fault.empty()) return fault;
  if (run.status != first.status) {
    return "exit status " + std::to_string(run.status) + ", where another run had " +
           std::to_string(first.status) + "\n" + run.errors;
  }
  if (ignores_output || run.output == first.output) return {};
  return "outputs that differ: " + describe_difference(first.output, run.output);
}

std::string describe_difference(const std::string& expected, const std::string& actual) {
  const std::string_view common(expected.begin(), std::ranges::mismatch(expected, actual).in1);
  const size_t start = common.rfind('\n') + 1;
  return "line " + std::to_string(std::ranges::count(common, '\n') + 1) +
         " of standard output differs\n  first run: " + line_from(expected, start) +
         "\n  this run:  " + line_from(actual, start) + "\n";
}

}  // namespace beans::explorer
