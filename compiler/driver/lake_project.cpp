// Has Lake build the modules of a project's executable.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/lean_export.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::array kConfigurations = {"lakefile.lean", "lakefile.toml", "lake-manifest.json"};

// Else Lake stops to switch to the toolchain that a dependency names.
std::vector<std::string> lake(const LeanToolchain& lean, std::initializer_list<std::string> arguments) {
  std::vector<std::string> command{lean.program("lake"), "--keep-toolchain"};
  command.insert(command.end(), arguments);
  return command;
}

// Lean quotes a name such as «sort-lines».
std::string unquoted(const std::string& name) {
  return boost::erase_all_copy(boost::erase_all_copy(name, "«"), "»");
}

// The root module of each executable, by its name. Lake itself reads a lakefile in either language.
std::map<std::string, std::string> executables_of(const LeanToolchain& lean, const std::string& scratch) {
  const std::string translated = scratch + "/lakefile.toml";
  lean.run({.arguments = lake(lean, {"translate-config", "toml", translated})});
  const toml::table package = toml::parse(read_file(translated));
  std::map<std::string, std::string> roots;
  if (const toml::array* executables = package["lean_exe"].as_array()) {
    for (const toml::node& executable : *executables) {
      const std::string name = executable.at_path("name").value_or("");
      roots[unquoted(name)] = executable.at_path("root").value_or(name);
    }
  }
  return roots;
}

std::string choose_root(const Source& project, const std::map<std::string, std::string>& roots) {
  const std::string& wanted = project.front.executable;
  if (roots.empty()) throw Failure(fmt::format("the Lake project '{}' has no executable", project.path));
  if (wanted.empty() && roots.size() == 1) return roots.begin()->second;
  if (roots.contains(wanted)) return roots.at(wanted);
  std::vector<std::string> names;
  names.reserve(roots.size());
  for (const auto& [name, root] : roots) names.push_back(name);
  throw Failure(fmt::format("the Lake project '{}' has {}; with --exe, choose one of: {}", project.path,
                            wanted.empty() ? "several executables" : "no executable '" + wanted + "'",
                            fmt::join(names, ", ")));
}

// Its own, and those of the packages that it requires.
std::vector<Source> configurations_of(const fs::path& project) {
  std::vector<fs::path> packages{project};
  const nlohmann::json manifest =
      nlohmann::json::parse(try_read_file(project / "lake-manifest.json").value_or("{}"));
  for (const nlohmann::json& package : manifest.value("packages", nlohmann::json::array())) {
    if (package.contains("dir")) packages.push_back(project / package["dir"].get<std::string>());
  }
  std::vector<Source> files;
  for (const fs::path& package : packages) {
    for (const char* name : kConfigurations) files.push_back({package / name});
  }
  return files;
}

}  // namespace

Exported export_project(const Source& source, const LeanToolchain& lean, const std::string& scratch) {
  const std::string root = choose_root(source, executables_of(lean, scratch));
  lean.run({.arguments = lake(lean, {"build", "+" + root})});
  LeanToolchain::Export request{.module = root, .launcher = lake(lean, {"env"})};
  // Lake's search path has the sources of libraries, but not of executables.
  request.sources[unquoted(root)] =
      boost::trim_copy(lean.run({.arguments = lake(lean, {"query", "+" + root + ":lean"})}));
  return {.json = lean.export_program(request), .inputs = configurations_of(source.path)};
}

}  // namespace beans::driver
