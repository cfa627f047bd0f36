// Starts other programs, never through a shell.
#include "compiler/driver/process.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "compiler/driver/failure.h"

namespace beans::driver {
namespace {

using Clock = std::chrono::steady_clock;

[[noreturn]] void fail(const std::string& action) {
  throw Failure(fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

// A stream of the child. Unlike a pipe it never fills up, so the parent only has to wait.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {}) : descriptor_(memfd_create("beans", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail("make a file in memory");
    for (size_t done = 0; done < text.size();) {
      ssize_t count = pwrite(descriptor_, text.data() + done, text.size() - done, static_cast<off_t>(done));
      if (count < 0) fail("write a file in memory");
      done += count;
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    for (size_t done = 0; done < text.size();) {
      ssize_t count = pread(descriptor_, text.data() + done, text.size() - done, static_cast<off_t>(done));
      if (count <= 0) fail("read a file in memory");
      done += count;
    }
    return text;
  }

 private:
  int descriptor_;
};

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : changes) {
    std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

// Whether the child has ended in time. It is left for the caller to collect.
bool ends_before(pid_t child, Clock::time_point deadline) {
  while (Clock::now() < deadline) {
    siginfo_t state{};
    if (waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0) return true;
    poll(nullptr, 0, 1);
  }
  return false;
}

bool is_executable(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
}

std::string quote_word(const std::string& word) {
  constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

Finished run_command(const Command& command) {
  MemoryFile input(command.input);
  MemoryFile output;
  MemoryFile errors;
  std::vector<std::string> environment = environment_with(command.environment);
  std::vector<char*> arguments = pointers_to(command.arguments);
  std::vector<char*> variables = pointers_to(environment);

  Clock::time_point start = Clock::now();
  pid_t child = fork();
  if (child < 0) fail("start " + command.arguments[0]);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input.descriptor(), STDIN_FILENO);
    dup2(output.descriptor(), STDOUT_FILENO);
    dup2(errors.descriptor(), STDERR_FILENO);
    execve(arguments[0], arguments.data(), variables.data());
    perror(arguments[0]);
    _exit(127);
  }

  Finished finished;
  auto limit = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(command.time_limit));
  if (command.time_limit > 0 && !ends_before(child, start + limit)) {
    finished.timed_out = true;
    kill(child, SIGKILL);
  }
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0) {
    if (errno != EINTR) fail("wait for " + command.arguments[0]);
  }
  finished.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  finished.peak_kilobytes = usage.ru_maxrss;
  finished.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  finished.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  finished.output = output.text();
  finished.errors = errors.text();
  return finished;
}

void become(const std::vector<std::string>& arguments, const Environment& environment) {
  std::vector<std::string> variables = environment_with(environment);
  execve(arguments[0].c_str(), pointers_to(arguments).data(), pointers_to(variables).data());
  fail("start " + arguments[0]);
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_executable(name) ? std::optional(name) : std::nullopt;
  const char* path = std::getenv("PATH");
  std::istringstream directories(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string directory; std::getline(directories, directory, ':');) {
    std::string candidate = fmt::format("{}/{}", directory.empty() ? "." : directory, name);
    if (is_executable(candidate)) return candidate;
  }
  return std::nullopt;
}

std::string quote_command(const std::vector<std::string>& arguments, const Environment& environment) {
  std::string text;
  for (const auto& [name, value] : environment) text += fmt::format("{}={} ", name, quote_word(value));
  for (const std::string& argument : arguments) text += quote_word(argument) + " ";
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace beans::driver
