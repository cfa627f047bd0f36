// The system's C++ compiler, set up for one variant of the runtime.
#pragma once

#include <string>
#include <vector>

#include "compiler/codegen/partition.h"
#include "compiler/driver/options.h"
#include "compiler/driver/process.h"

namespace beans::driver {

// Throws Failure if the user has named one that is not there.
bool has_cpp_compiler();

class Toolchain {
 public:
  // Throws Failure, saying what to install, if there is no compiler.
  explicit Toolchain(const BuildOptions& options);

  // Changes with anything but the sources that decides what these commands make.
  std::string identity() const;
  // The compiler's name and version, in its own words.
  std::string description() const;
  // Each keeps its temporary files beside its output.
  Command compile(const std::string& source, codegen::Effort effort, const std::string& assembly) const;
  // A user's own C or C++. `step` is -E or -c.
  Command compile_users(const Source& source, const std::string& step, const std::string& output) const;
  Command assemble(const std::string& assembly, const std::string& object) const;
  // A library shows only the symbols that the version script EXECUTABLE.symbols lists.
  Command link(const std::vector<std::string>& objects, const std::string& executable) const;
  // Prints "definition of SYMBOL" if one of the inputs has it.
  Command probe(std::vector<std::string> inputs, const std::string& symbol, const std::string& output) const;
  // Throws Failure, with advice, unless such a command has made its output.
  void check(const Finished& finished, const std::string& output) const;

 private:
  Command command(std::vector<std::string> arguments, const std::string& output) const;

  std::vector<std::string> compiler_;
  std::vector<std::string> flags_;
  std::vector<std::string> vector_flags_;
  int optimisation_;
  bool is_explored_;
  std::string library_;
  std::string archive_;
};

}  // namespace beans::driver
