// What `--link` names and `--mpi` needs, ready for the linker.
#pragma once

#include <map>

#include "compiler/driver/toolchain.h"

namespace beans::driver {

// The path of the object of a user's own C or C++ file, in the cache. It is built unless it is there.
std::string cached_object(const Source& source, const Toolchain& toolchain);

class Links {
 public:
  // Compiles the sources among them. Throws if one is missing or faulty.
  Links(const Source& source, const BuildOptions& options);

  const std::vector<std::string>& arguments() const { return arguments_; }
  // Changes with any of their files.
  const std::string& identity() const { return identity_; }
  // Whether they, or the C and C++ libraries, have that symbol.
  bool define(const std::string& symbol);

 private:
  void add_mpi();

  BuildOptions options_;
  std::vector<std::string> arguments_;
  std::string identity_;
  std::map<std::string, bool> answers_;
};

}  // namespace beans::driver
