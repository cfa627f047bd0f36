// Starts other programs, never through a shell.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "explorer/verdict.h"

namespace beans::driver {

using Environment = std::vector<std::pair<std::string, std::string>>;

struct Command {
  std::vector<std::string> arguments;  // the program's path first
  Environment environment;             // set on top of this process's own
  std::string input;                   // its whole standard input
  double time_limit = 0;               // seconds; none if 0
  std::string directory;               // where it runs, if not here
};

struct Finished : explorer::Outcome {
  double cpu_seconds = 0;  // of all its threads, in the kernel too
  long peak_kilobytes = 0;
};

// Runs the command to its end, or to its time limit. An interrupt of this process ends it with all that it
// has started, and then unwinds the stack as interrupts.h says.
Finished run_command(const Command& command);

struct Job {
  Command command;  // without a time limit
  std::function<void(const Finished&)> then;
};

// The same for all jobs in the queue, as many at once as there are cores. A job's `then` may add more; if it
// throws, the others are ended. `meanwhile` is called now and then.
void run_side_by_side(std::deque<Job>& queue, const std::function<void()>& meanwhile);

// Replaces this process, keeping its standard streams.
[[noreturn]] void become(const std::vector<std::string>& arguments, const Environment& environment);

// The path of an executable given by path, or by a name to look up in PATH.
std::optional<std::string> find_program(const std::string& name);

// The command as a user would type it into a shell.
std::string quote_command(const std::vector<std::string>& arguments, const Environment& environment = {});

}  // namespace beans::driver
