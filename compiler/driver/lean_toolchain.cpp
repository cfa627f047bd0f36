#include "compiler/driver/lean_toolchain.h"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

// The exporter uses Lean's own data structures, and knows that version's externs.
constexpr std::string_view kServedVersion = "4.33";

std::string find_lean() {
  if (std::optional<std::string> path = find_program("lean")) return fs::absolute(*path).string();
  throw Failure(fmt::format("a Lake project and --front=lean need Lean {}, but no 'lean' was found in PATH",
                            kServedVersion));
}

nlohmann::json pack_files(const std::string& directory) {
  nlohmann::json files = nlohmann::json::object();
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(directory)) {
    if (!file.is_regular_file()) continue;
    const std::string bytes = read_file(file.path());
    files[file.path().lexically_relative(directory)] = nlohmann::json::binary({bytes.begin(), bytes.end()});
  }
  return files;
}

}  // namespace

std::string lean_identity() {
  const char* chosen = std::getenv("ELAN_TOOLCHAIN");
  return digest(
      {fingerprint(find_lean()), fingerprint(exporter_source_directory()), chosen != nullptr ? chosen : ""});
}

void fill_from_cache(const std::string& key, const std::string& directory,
                     const std::function<void()>& make) {
  const std::string cache = writable_cache_directory();
  fs::create_directories(directory);
  if (const std::optional<std::string> packed = read_entry(cache, key + ".files")) {
    const nlohmann::json files = nlohmann::json::from_cbor(*packed);
    for (const auto& [name, bytes] : files.items()) {
      const fs::path path = fs::path(directory) / name;
      fs::create_directories(path.parent_path());
      write_file(path, std::string(bytes.get_binary().begin(), bytes.get_binary().end()));
    }
    return;
  }
  make();
  std::string packed;
  nlohmann::json::to_cbor(pack_files(directory), packed);
  write_file(directory + ".packed", packed);
  add_entry(directory + ".packed", cache, key + ".files");
}

LeanToolchain::LeanToolchain(std::string directory, std::string scratch)
    : directory_(std::move(directory)), scratch_(std::move(scratch)) {
  const std::string lean = find_lean();
  version_ = boost::trim_copy(run({.arguments = {lean, "--version"}}));
  if (version_.find(fmt::format("version {}.", kServedVersion)) == std::string::npos) {
    throw Failure(fmt::format("beans can use only Lean {}, but '{}' is {}", kServedVersion, lean, version_));
  }
  root_ = boost::trim_copy(run({.arguments = {lean, "--print-prefix"}}));
}

std::string LeanToolchain::run(Command command) const {
  if (command.directory.empty()) command.directory = directory_;
  const Finished finished = run_command(command);
  if (finished.signal != 0)
    throw Failure(fmt::format("'{}' was ended by signal {}\n{}", command.arguments[0], finished.signal,
                              finished.errors));
  if (finished.status != 0) throw SourceErrors(finished.output + finished.errors);
  return finished.output;
}

std::string LeanToolchain::exporter_directory() const {
  std::string directory = scratch_ + "/exporter";
  fill_from_cache(digest({version_, root_, fingerprint(exporter_source_directory())}), directory, [&] {
    if (isatty(STDERR_FILENO) != 0)
      fmt::print(stderr, "beans: note: building the exporter for this Lean, once\n");
    const std::string package = scratch_ + "/package";
    fs::copy(fs::canonical(exporter_source_directory()), package, fs::copy_options::recursive);
    try {
      run({.arguments = {program("lake"), "build"},
           .environment = {{"LEAN_PATH", ""}},
           .directory = package});
    } catch (const SourceErrors& errors) {
      throw Failure(fmt::format("the exporter could not be built with {}\n{}", version_, errors.what()));
    }
    fs::rename(package + "/.lake/build/lib/lean/Beans", directory + "/Beans");
    fs::rename(package + "/.lake/build/bin/exporter", directory + "/exporter");
  });
  fs::permissions(directory + "/exporter", fs::perms::owner_exec, fs::perm_options::add);
  return directory;
}

std::string LeanToolchain::export_program(const Export& request) const {
  const std::string exporter = exporter_directory();
  const std::string output = scratch_ + "/program.json";
  nlohmann::json question = {{"module", request.module},
                             {"root", root_},
                             {"replacements", exporter},
                             {"sources", request.sources},
                             {"output", output}};
  if (!request.mains.empty()) question["mains"] = request.mains;
  write_file(scratch_ + "/request.json", question.dump());
  Command command{.arguments = request.launcher, .environment = request.environment};
  command.arguments.insert(command.arguments.end(), {exporter + "/exporter", scratch_ + "/request.json"});
  command.environment.emplace_back("LD_LIBRARY_PATH", root_ + "/lib/lean");
  run(command);
  return read_file(output);
}

}  // namespace beans::driver
