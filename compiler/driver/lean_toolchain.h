// The user's Lean, and the exporter that beans builds with it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/driver/process.h"

namespace beans::driver {

// Changes with the `lean` in PATH and with the exporter's source. It starts no program.
std::string lean_identity();

// Fills the empty `directory` with what `make` has once written there, from the cache if that has it.
void fill_from_cache(const std::string& key, const std::string& directory, const std::function<void()>& make);

class LeanToolchain {
 public:
  // A version manager chooses by the `directory` of the program. Throws if there is no Lean that will do.
  LeanToolchain(std::string directory, std::string scratch);

  const std::string& version() const { return version_; }
  // Runs `lean` or `lake`, and gives its standard output. If it fails, what it has printed is thrown as
  // SourceErrors.
  std::string run(Command command) const;

  struct Export {
    std::string module;
    std::map<std::string, std::string> sources;  // by module, for those that Lake does not know
    std::vector<std::string> launcher;           // what sets up the module's search paths
    Environment environment;
    std::string mains;  // as in FrontOptions
  };
  // What the module's `main` reaches, as JSON.
  std::string export_program(const Export& request) const;
  std::string program(const std::string& name) const { return root_ + "/bin/" + name; }

 private:
  std::string exporter_directory() const;

  std::string directory_;
  std::string scratch_;
  std::string version_;
  std::string root_;
};

}  // namespace beans::driver
