// Starts other programs, never through a shell.
#include "compiler/driver/process.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <sstream>

#include "compiler/driver/failure.h"
#include "compiler/driver/interrupts.h"
#include "compiler/driver/machine.h"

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

// A process group for a command and all that it starts. Its leader only waits to end the group in case
// this process is killed outright.
class ProcessGroup {
 public:
  ProcessGroup() : owner_(getpid()), leader_(fork()) {
    if (leader_ < 0) fail("start a process");
    if (leader_ == 0) outlive_owner();
    setpgid(leader_, leader_);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  // What a finished command leaves running, such as a compiler's server, may stay.
  ~ProcessGroup() {
    if (waitpid(leader_, nullptr, WNOHANG) != 0) return;
    kill(leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
  }

  // Both sides of a fork call this, since either may run first. 0 is the caller.
  void add(pid_t process) const { setpgid(process, leader_); }
  void kill_all() const { kill(-leader_, SIGKILL); }

  // Returns when none is left to write a file. Orphans become this process's children meanwhile.
  void kill_and_collect_all() const {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kill_all();
    while (waitpid(-leader_, nullptr, 0) > 0) {
    }
  }

 private:
  [[noreturn]] void outlive_owner() const {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    while (getppid() == owner_) sigwaitinfo(&all, nullptr);
    kill(-getpid(), SIGKILL);
    _exit(0);
  }

  pid_t owner_;
  pid_t leader_;
};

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

// A command that has been started.
class Child {
 public:
  Child(const Command& command, const ProcessGroup& group)
      : program_(command.arguments[0]), input_(command.input) {
    std::vector<std::string> environment = environment_with(command.environment);
    std::vector<char*> arguments = pointers_to(command.arguments);
    std::vector<char*> variables = pointers_to(environment);
    start = Clock::now();
    id = fork();
    if (id < 0) fail("start " + program_);
    if (id == 0) {
      group.add(0);
      lift_interrupt_holds();
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(input_.descriptor(), STDIN_FILENO);
      dup2(output_.descriptor(), STDOUT_FILENO);
      dup2(errors_.descriptor(), STDERR_FILENO);
      if (command.directory.empty() || chdir(command.directory.c_str()) == 0)
        execve(arguments[0], arguments.data(), variables.data());
      perror(arguments[0]);
      _exit(127);
    }
    group.add(id);
  }

  // Waits for its end.
  Finished collect() const {
    int status = 0;
    rusage usage{};
    while (wait4(id, &status, 0, &usage) < 0) {
      if (errno != EINTR) fail("wait for " + program_);
    }
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    Finished finished{explorer::decode_wait_status(status), cpu_seconds_of(usage), usage.ru_maxrss};
    finished.output = output_.text();
    finished.errors = errors_.text();
    finished.seconds = elapsed.count();
    return finished;
  }

  Clock::time_point start;
  pid_t id;

 private:
  std::string program_;
  MemoryFile input_;
  MemoryFile output_;
  MemoryFile errors_;
};

}  // namespace

Finished run_command(const Command& command) {
  InterruptHold hold;
  const ProcessGroup group;
  const Child child(command, group);
  auto limit = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(command.time_limit));
  const bool has_ended =
      hold.await({child.id}, command.time_limit > 0 ? std::optional(child.start + limit) : std::nullopt)
          .has_value();
  if (hold.interrupt() != 0) {
    group.kill_and_collect_all();
    throw Failure("interrupted");
  }
  if (!has_ended) group.kill_all();
  Finished finished = child.collect();
  finished.timed_out = !has_ended;
  return finished;
}

void run_side_by_side(std::deque<Job>& queue, const std::function<void()>& meanwhile) {
  constexpr std::chrono::milliseconds kBetweenCalls{200};
  const size_t cores = available_cpus();
  InterruptHold hold;
  const ProcessGroup group;
  std::map<pid_t, std::pair<std::unique_ptr<Child>, Job>> running;
  try {
    while (!queue.empty() || !running.empty()) {
      for (; !queue.empty() && running.size() < cores; queue.pop_front()) {
        auto child = std::make_unique<Child>(queue.front().command, group);
        const pid_t id = child->id;
        running.try_emplace(id, std::move(child), std::move(queue.front()));
      }
      std::vector<pid_t> children;
      children.reserve(running.size());
      for (const auto& entry : running) children.push_back(entry.first);
      const std::optional<pid_t> ended = hold.await(children, Clock::now() + kBetweenCalls);
      if (hold.interrupt() != 0) throw Failure("interrupted");
      if (ended) {
        const auto [child, job] = std::move(running.extract(*ended).mapped());
        job.then(child->collect());
      }
      meanwhile();
    }
  } catch (...) {
    group.kill_and_collect_all();
    throw;
  }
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
