// Sources become cached objects, and the linker itself is asked what is defined.
#include "compiler/driver/links.h"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/mpi.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

void run_for_user(const Command& command) {
  if (const Finished finished = run_command(command); finished.status != 0)
    throw SourceErrors(finished.errors);
}

}  // namespace

// Only the preprocessor knows which headers a file reads, so its output names the object.
std::string cached_object(const Source& source, const Toolchain& toolchain) {
  const std::string directory = writable_cache_directory();
  const ScratchDirectory scratch(directory);
  const std::string output = scratch.path() + "/output";
  run_for_user(toolchain.compile_users(source, "-E", output));
  const std::string name = digest({toolchain.identity(), read_file(output)}) + ".object";
  if (!read_entry(directory, name)) {
    run_for_user(toolchain.compile_users(source, "-c", output));
    add_entry(output, directory, name);
  }
  return directory + "/" + name;
}

Links::Links(const Source& source, const BuildOptions& options) : options_(options) {
  std::vector<std::string> directories;
  for (const std::string& link : options.links) {
    if (!link.starts_with("-L")) continue;
    const std::string& directory = directories.emplace_back(fs::absolute(link.substr(2)));
    arguments_.insert(arguments_.end(), {"-L" + directory, "-Xlinker", "-rpath", "-Xlinker", directory});
  }
  for (const std::string& link : options.links) {
    if (link.starts_with("-L")) continue;
    if (link.starts_with("-l")) {
      arguments_.push_back(link);
      for (const std::string& directory : directories) {
        for (const char* ending : {".a", ".so"}) {
          const std::string file = fmt::format("{}/lib{}{}", directory, link.substr(2), ending);
          if (fs::exists(file)) identity_ += fingerprint(file);
        }
      }
      continue;
    }
    const std::string contents = read_file(link);  // also for a source, to name one that is missing
    const bool is_source = link.ends_with(".c") || is_cpp_file(link);
    arguments_.push_back(is_source ? cached_object({link, "", source.front}, Toolchain(options))
                                   : fs::absolute(link).string());
    if (!is_source) identity_ += digest({contents});
  }
  if (options.uses_mpi) add_mpi();
  identity_ += quote_command(arguments_);
}

void Links::add_mpi() {
  const MpiFlags flags = mpi_flags();
  const Source transport{mpi_transport_source(), "", {.module_roots = flags.include_directories}};
  arguments_.push_back(cached_object(transport, Toolchain(options_)));
  arguments_.insert(arguments_.end(), flags.for_linker.begin(), flags.for_linker.end());
}

bool Links::define(const std::string& symbol) {
  const auto [answer, is_new] = answers_.try_emplace(symbol);
  if (!is_new || !has_cpp_compiler()) return answer->second;
  const ScratchDirectory scratch(writable_cache_directory());
  const Finished probe =
      run_command(Toolchain(options_).probe(arguments_, symbol, scratch.path() + "/probe"));
  if (probe.status != 0) throw Failure("the linker refuses what --link names\n" + probe.errors);
  return answer->second =
             (probe.output + probe.errors).find("definition of " + symbol + '\n') != std::string::npos;
}

}  // namespace beans::driver
