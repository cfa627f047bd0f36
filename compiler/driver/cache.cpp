// Executables, built on demand and kept by content.
//
//   DIGEST.program   an executable, named by its sources and the toolchain, or an image of bytecode
//   DIGEST.part      the assembly of one part of such sources
//   DIGEST.index     named by the root source, the options and the compiler: the program, and a
//                    digest of each imported file, or "absent" where one would take an import's place
//   DIGEST.export    what the exporter has written of a program, with a digest of each of its files
//   DIGEST.input     the standard input of a stress run that failed, for its replay
//   DIGEST.files     a module as Lean has compiled it, or the exporter
#include "compiler/driver/cache.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <iomanip>
#include <sstream>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/compilation.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/native_build.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAbsent = "absent";

std::optional<std::string> find_executable(const std::string& directory, const std::string& name) {
  std::string path = directory + "/" + name;
  return access(path.c_str(), X_OK) == 0 && read_entry(directory, name) ? std::optional(path) : std::nullopt;
}

std::string write_index(const std::string& program, const Compiled& compiled) {
  std::ostringstream index;
  index << program << ' ' << compiled.imports.size() + compiled.absent_paths.size() << '\n';
  for (const Source& file : compiled.imports)
    index << digest({SourceFile(file.path, file.bytes).text()}) << ' ' << std::quoted(file.path) << '\n';
  for (const std::string& path : compiled.absent_paths) index << kAbsent << ' ' << std::quoted(path) << '\n';
  return index.str();
}

// The program that the index names, if its imports are as they were; else nothing.
std::string read_index(const std::string& directory, const std::string& name) {
  std::istringstream index(read_entry(directory, name).value_or(""));
  std::string program;
  size_t count = 0;
  if (!(index >> program >> count)) return {};
  for (; count > 0; --count) {
    std::string expected;
    std::string file;
    if (!(index >> expected >> std::quoted(file))) return {};
    std::optional<std::string> bytes = try_read_file(file);
    if ((bytes ? digest({SourceFile(file, *bytes).text()}) : kAbsent) != expected) return {};
  }
  return program;
}

std::optional<std::string> find_by_index(const std::string& directory, const std::string& index) {
  std::string name = read_index(directory, index);
  return name.empty() ? std::nullopt : find_executable(directory, name);
}

// Makes the file `program` of the compiler's output, with `scratch`, in `cache`, for temporary files.
using Builder = std::function<void(const Compiled& compiled, const std::string& cache,
                                   const std::string& scratch, const std::string& program)>;

// `tools` changes with all else that decides what `build` makes.
std::string cached_program(const Source& source, const BuildOptions& options, Output output,
                           const std::string& tools, const Builder& build, Progress& progress) {
  std::string index = digest({tools, fingerprint(own_executable()), fingerprint(prelude_directory()),
                              quote_command(options.passes.disabled), identity_of(source)}) +
                      ".index";
  bool must_compile = options.passes.check || !options.passes.dump_after.empty();
  auto look_in = [&](const std::string& directory) {
    return must_compile || directory.empty() ? std::nullopt : find_by_index(directory, index);
  };
  // A warm start needs no directory that it can write in.
  const std::string configured = configured_cache_directory();
  if (std::optional<std::string> program = look_in(configured)) return *program;
  const std::string directory = writable_cache_directory();
  if (auto program = directory != configured ? look_in(directory) : std::nullopt) return *program;

  Compiled compiled = compile(source, options, output, [&] { progress.show("Translating"); });
  std::string name = digest({tools, compiled.text, digest_of(compiled.sources)}) + ".program";
  ScratchDirectory scratch(directory);
  std::optional<std::string> program = find_executable(directory, name);
  if (!program && !configured.empty() && configured != directory) program = find_executable(configured, name);
  if (!program) {
    build(compiled, directory, scratch.path(), scratch.path() + "/program");
    add_entry(scratch.path() + "/program", directory, name);
  }
  write_file(scratch.path() + "/index", write_index(name, compiled));
  add_entry(scratch.path() + "/index", directory, index);
  remove_stale_entries(directory);
  return program.value_or(directory + "/" + name);
}

// Only the preprocessor knows which headers a C++ file reads, so its output names the program.
std::string cached_cpp_program(const Source& source, const Toolchain& toolchain) {
  const std::string directory = writable_cache_directory();
  const ScratchDirectory scratch(directory);
  const std::string text = scratch.path() + "/text.ii";
  const std::string object = scratch.path() + "/text.o";
  const std::string program = scratch.path() + "/program";
  const auto make = [](const Command& command) {
    if (const Finished finished = run_command(command); finished.status != 0)
      throw SourceErrors(finished.errors);
  };
  make(toolchain.compile_users(source, "-E", text));
  const std::string name = digest({toolchain.identity(), read_file(text)}) + ".program";
  if (const std::optional<std::string> known = find_executable(directory, name)) return *known;
  make(toolchain.compile_users(source, "-c", object));
  make(toolchain.link({object}, program));
  add_entry(program, directory, name);
  return directory + "/" + name;
}

}  // namespace

std::string cached_executable(const Source& source, const BuildOptions& options) {
  const Toolchain toolchain(options);
  if (source.front.kind == Front::Cpp) return cached_cpp_program(source, toolchain);
  Progress progress(Progress::Manner::IfSlow);
  const auto build = [&](const Compiled& compiled, const std::string& cache, const std::string& scratch,
                         const std::string& program) {
    build_executable(compiled.sources, toolchain, cache, scratch, program, progress);
  };
  return cached_program(source, options, Output::Parts, toolchain.identity(), build, progress);
}

std::string cached_bytecode(const Source& source, const BuildOptions& options) {
  Progress progress(Progress::Manner::IfSlow);
  const auto store = [](const Compiled& compiled, const std::string& /*cache*/,
                        const std::string& /*scratch*/, const std::string& program) {
    write_file(program, compiled.text);
    fs::permissions(program, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  };
  return cached_program(
      source, options, Output::Bytecode,
      fmt::format("bytecode {} {} {}", options.stats, options.check_heap, static_cast<int>(options.counting)),
      store, progress);
}

}  // namespace beans::driver
