// Other programs, and the environment that they inherit.
#include <beans/abi/io.h>
#include <beans/abi/task.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/io/native_path.h"
#include "runtime/io/port.h"

namespace beans {
namespace {

using detail::error_unless;

constexpr int kCouldNotStart = 255;

std::mutex environment_mutex;

// An array of strings, as `exec` takes it.
class Words {
 public:
  explicit Words(Word strings) {
    for (Word string : std::span(array_data<Word>(strings), as_array(strings)->size))
      texts_.push_back(native_path(string));
    for (std::string& text : texts_) pointers_.push_back(text.data());
    pointers_.push_back(nullptr);
  }

  char** get() { return pointers_.data(); }

 private:
  std::vector<std::string> texts_;
  std::vector<char*> pointers_;
};

// The two ends of one standard stream. Neither is open if the child inherits it.
struct Ends {
  int childs = -1;
  int parents = -1;

  int open_for(int stream, ChildStream kind) {
    if (kind == ChildStream::kInherited) return 0;
    if (kind == ChildStream::kNull)
      return error_unless((childs = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0);
    std::array<int, 2> pipe{};
    if (const int error = error_unless(pipe2(pipe.data(), O_CLOEXEC) == 0)) return error;
    childs = pipe[stream == STDIN_FILENO ? 0 : 1];
    parents = pipe[stream == STDIN_FILENO ? 1 : 0];
    return 0;
  }
};

// In the child of a process with threads, so it takes no lock and allocates nothing.
[[noreturn]] void give_up(const std::string& message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(kCouldNotStart);
}

}  // namespace

Word process_start(Word arguments, Word environment, Word directory, Word streams,
                   bool has_own_session) noexcept {
  Words words(arguments);
  Words variables(environment);
  const std::string place = native_path(directory);
  const std::string no_place = "could not change directory to " + place + "\n";
  const std::string no_program = "could not execute external process '" + std::string(words.get()[0]) + "'\n";
  // What this program has printed comes before what the child will.
  if (array_data<ChildStream>(streams)[STDOUT_FILENO] == ChildStream::kInherited)
    handle_flush(handle_standard(1));

  std::array<Ends, 3> ends;
  int error = 0;
  for (int stream = 0; stream < 3 && error == 0; ++stream)
    error = ends[stream].open_for(stream, array_data<ChildStream>(streams)[stream]);
  const pid_t child = error == 0 ? fork() : -1;
  if (child == 0) {
    for (int stream = 0; stream < 3; ++stream) {
      dup2(ends[stream].childs, stream);
      fcntl(stream, F_SETFD, 0);  // a pipe that had this very number would still close at the exec
    }
    if (!place.empty() && chdir(place.c_str()) != 0) give_up(no_place);
    if (has_own_session) setsid();
    environ = variables.get();  // its own PATH finds the program
    execvp(words.get()[0], words.get());
    give_up(no_program);
  }
  if (error == 0) error = error_unless(child > 0);

  Word values = array_push<uint32_t>(alloc_array(5, layout_of<uint32_t>()), error);
  values = array_push<uint32_t>(values, child);
  for (const Ends& stream : ends) {
    if (stream.childs >= 0) close(stream.childs);
    if (stream.parents >= 0 && error != 0) close(stream.parents);
    values = array_push<uint32_t>(values, stream.parents);
  }
  return values;
}

uint32_t process_wait(uint32_t child, bool waits) noexcept {
  int status = 0;
  int error = 0;
  pid_t ended = 0;
  const auto ask = [&](int options) {
    ended = TEMP_FAILURE_RETRY(waitpid(static_cast<pid_t>(child), &status, options));
    error = error_unless(ended >= 0);
  };
  ask(WNOHANG);
  if (ended == 0 && waits) run_blocking([&] { ask(0); });
  if (ended <= 0) return kChildNotEnded + error;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

uint32_t process_kill(uint32_t child, bool whole_session) noexcept {
  const auto id = static_cast<pid_t>(child);
  // A child that has only just started may not have its session yet.
  return error_unless((whole_session && killpg(id, SIGKILL) == 0) || kill(id, SIGKILL) == 0);
}

uint32_t process_set_niceness(uint32_t process, uint32_t niceness) noexcept {
  return error_unless(setpriority(PRIO_PROCESS, process, static_cast<int32_t>(niceness)) == 0);
}

Word process_variables() noexcept {
  const std::lock_guard guard(environment_mutex);
  Word entries = alloc_array(0, layout_of<Word>());
  for (char** entry = environ; *entry != nullptr; ++entry)
    entries = array_push<Word>(entries, make_string(*entry));
  return entries;
}

Word process_environment(Word name) noexcept {
  const std::lock_guard guard(environment_mutex);
  const char* value = std::getenv(native_path(name).c_str());
  return value != nullptr ? reply(value) : failed_reply(ENOENT);
}

uint32_t process_set_variable(Word name, Word value, bool is_set) noexcept {
  const std::lock_guard guard(environment_mutex);
  const std::string key = native_path(name);
  return error_unless((is_set ? setenv(key.c_str(), native_path(value).c_str(), 1) : unsetenv(key.c_str())) ==
                      0);
}

}  // namespace beans
