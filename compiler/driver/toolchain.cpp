// The system's C++ compiler, set up for one variant of the runtime.
#include "compiler/driver/toolchain.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/process.h"

namespace beans::driver {
namespace {

constexpr size_t kLongestReport = 4000;

// A variable may name a compiler with arguments of its own, such as "ccache g++".
std::vector<std::string> chosen_compiler(const char* variable, const std::string& value) {
  std::vector<std::string> words{value};
  if (!find_program(value)) {
    std::istringstream stream(value);
    words.assign(std::istream_iterator<std::string>(stream), {});
  }
  std::optional<std::string> path = words.empty() ? std::nullopt : find_program(words[0]);
  if (!path) {
    throw Failure(
        fmt::format("the C++ compiler '{}' that {} names was not found; unset it, or install GCC 12 or "
                    "Clang 14 or newer (on Debian: sudo apt install g++)",
                    value, variable));
  }
  words[0] = *path;
  return words;
}

std::vector<std::string> find_compiler() {
  for (const char* variable : {"BEANS_CXX", "CXX"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return chosen_compiler(variable, value);
  }
  for (const char* name : {BEANS_BUILD_CXX, "c++", "g++", "clang++"}) {
    if (std::optional<std::string> path = find_program(name)) return {*path};
  }
  return {};
}

}  // namespace

bool has_cpp_compiler() { return !find_compiler().empty(); }

Toolchain::Toolchain(const BuildOptions& options) : command_(find_compiler()) {
  if (command_.empty()) {
    throw Failure(
        "no C++ compiler was found in PATH; install GCC 12 or Clang 14 or newer (on Debian: sudo apt install "
        "g++), or name one in BEANS_CXX");
  }
  auto add = [&](std::initializer_list<std::string> flags) { command_.insert(command_.end(), flags); };
  add({"-std=c++20", fmt::format("-O{}", options.optimisation), "-g1", "-w", "-pipe", "-fno-strict-aliasing",
       "-ffp-contract=off", "-fno-math-errno", "-fno-finite-loops", "-I" + include_directory()});
  // Or the time of a small hot function would vary by a tenth with the size of the code before it.
  add({"-falign-functions=64"});
  if (options.all_atomic) add({"-DBEANS_ALL_ATOMIC"});
  if (options.stats) add({"-DBEANS_STATS"});
  if (options.check_heap) add({"-DBEANS_CHECK_HEAP"});

  if (options.stats || options.check_heap || options.sanitizer != Sanitizer::None) add({"-DBEANS_OBSERVED"});
  if (options.sanitizer == Sanitizer::Thread) {
    add({"-fsanitize=thread", "-fno-omit-frame-pointer"});
  } else if (options.sanitizer == Sanitizer::Address) {
    add({"-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer"});
  }
  archive_ = runtime_archive(options);
}

std::string Toolchain::identity() const {
  return quote_command(command_) + fingerprint(command_[0]) + fingerprint(archive_) +
         fingerprint(include_directory() + "/beans");
}

void Toolchain::build(const std::string& source, const std::string& executable,
                      const std::string& scratch) const {
  std::string file = scratch + "/program.cpp";
  write_file(file, source);
  Command command{.arguments = command_, .environment = {{"TMPDIR", scratch}}};
  command.arguments.insert(command.arguments.end(), {file, archive_, "-ltbb", "-lboost_context", "-lgmp",
                                                     "-pthread", "-o", executable});
  Finished finished = run_command(command);
  if (finished.status == 0 && std::filesystem::exists(executable)) return;
  std::string advice =
      finished.errors.find("cannot find -l") != std::string::npos
          ? "install the runtime's libraries (on Debian: sudo apt install libtbb-dev "
            "libboost-context-dev libgmp-dev)"
          : "beans needs GCC 12 or Clang 14 or newer, and `beans emit --stage=cpp` shows the source";
  throw Failure(fmt::format("the C++ compiler '{}' failed with status {}; {}\n{}", command_[0],
                            finished.status, advice, finished.errors.substr(0, kLongestReport)));
}

}  // namespace beans::driver
