// Executables, built on demand and kept by content.
//
//   DIGEST.program   an executable, named by its C++ source and the toolchain, or an image of bytecode
//   DIGEST.index     named by the root source, the options and the compiler: the program, and a
//                    digest of each imported file, or "absent" where one would take an import's place
//
// Both are written in a scratch directory and renamed into place, so there is no lock: a reader sees
// a whole file or none, two writers write the same, and a killed run leaves only its scratch directory.
// A crash of the machine or a full disk can still damage one, so each ends in a checksum of its name
// and contents, and counts as missing unless that is right.
#include "compiler/driver/cache.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iomanip>
#include <sstream>

#include "compiler/driver/compilation.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/process.h"
#include "compiler/driver/toolchain.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kEntryLifetime{30};  // since its last use
constexpr std::chrono::days kScratchLifetime{1};
constexpr const char* kAbsent = "absent";

std::string digest(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (std::string_view part : parts) joined += fmt::format("{}:{}", part.size(), part);
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::url())(joined.data(), joined.size()));
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool make_writable_directory(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return !error && access(path.c_str(), W_OK | X_OK) == 0;
}

// For a user without a cache to write in. Others must not be able to put programs there.
std::string private_temporary_directory() {
  std::string path = fmt::format("{}/beans-cache-{}", fs::temp_directory_path().string(), geteuid());
  mkdir(path.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Failure("there is no writable directory for the cache; name one in BEANS_CACHE_DIR");
  }
  return path;
}

void mark_used(const std::string& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

// Another run may be doing the same, so errors mean nothing.
void remove_stale_entries(const std::string& directory) {
  constexpr size_t kDigestLength = 36;
  constexpr size_t kScratchNameLength = 14;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const fs::path& path = entry.path();
    std::string stem = path.stem().string();
    bool is_scratch = stem.starts_with("scratch-") && stem.size() == kScratchNameLength;
    bool is_entry =
        stem.size() == kDigestLength && (path.extension() == ".program" || path.extension() == ".index");
    if (!is_scratch && !is_entry) continue;
    auto age = fs::file_time_type::clock::now() - entry.last_write_time(error);
    if (!error && age > (is_scratch ? kScratchLifetime : kEntryLifetime)) fs::remove_all(path, error);
  }
}

// A fast hash, since every warm start pays for it. It stands against accidents only.
std::string checksum(std::string_view name, std::string_view contents) {
  std::hash<std::string_view> hash;
  return fmt::format("\n#{:016x}", uint64_t{hash(name) ^ hash(contents)});
}

std::optional<std::string> read_entry(const std::string& directory, const std::string& name) {
  std::optional<std::string> bytes = try_read_file(directory + "/" + name);
  const size_t length = checksum({}, {}).size();
  if (!bytes || bytes->size() < length) return std::nullopt;
  const std::string recorded = bytes->substr(bytes->size() - length);
  bytes->resize(bytes->size() - length);
  if (recorded != checksum(name, *bytes)) return std::nullopt;
  mark_used(directory + "/" + name);
  return bytes;
}

// Moves `file` into the cache. A loader does not mind what follows an executable.
void add_entry(const std::string& file, const std::string& directory, const std::string& name) {
  const std::string contents = read_file(file);
  write_file(file, contents + checksum(name, contents));
  fs::rename(file, directory + "/" + name);
}

std::optional<std::string> find_executable(const std::string& directory, const std::string& name) {
  std::string path = directory + "/" + name;
  return access(path.c_str(), X_OK) == 0 && read_entry(directory, name) ? std::optional(path) : std::nullopt;
}

std::string write_index(const std::string& program, const Compiled& compiled) {
  std::ostringstream index;
  index << program << ' ' << compiled.imports.size() + compiled.absent_paths.size() << '\n';
  for (const Source& file : compiled.imports)
    index << digest({file.bytes}) << ' ' << std::quoted(file.path) << '\n';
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

// The user's cache, which may be read-only or impossible to make. Empty for a user without a home.
std::string configured_directory() {
  if (std::string chosen = environment("BEANS_CACHE_DIR"); !chosen.empty()) {
    if (!make_writable_directory(chosen) && !fs::is_directory(chosen))
      throw Failure(fmt::format("cannot write in BEANS_CACHE_DIR, '{}'", chosen));
    return fs::absolute(chosen).string();
  }
  std::string base = environment("XDG_CACHE_HOME");
  if (!base.starts_with('/') && !environment("HOME").empty()) base = environment("HOME") + "/.cache";
  return base.starts_with('/') ? base + "/beans" : "";
}

std::optional<std::string> find_by_index(const std::string& directory, const std::string& index) {
  std::string name = read_index(directory, index);
  return name.empty() ? std::nullopt : find_executable(directory, name);
}

}  // namespace

std::string writable_cache_directory() {
  std::string configured = configured_directory();
  return !configured.empty() && make_writable_directory(configured) ? configured
                                                                    : private_temporary_directory();
}

namespace {

// Makes the file `program` of the compiler's output, with `scratch` for temporary files.
using Builder =
    std::function<void(const std::string& text, const std::string& program, const std::string& scratch)>;

// `tools` changes with all else that decides what `build` makes.
std::string cached_program(const Source& source, const BuildOptions& options, Output output,
                           const std::string& tools, const Builder& build) {
  std::string index = digest({tools, fingerprint(own_executable()), fingerprint(prelude_directory()),
                              quote_command(options.passes.disabled), fs::absolute(source.path).string(),
                              source.path, source.bytes}) +
                      ".index";
  bool must_compile = options.passes.check || !options.passes.dump_after.empty();
  auto look_in = [&](const std::string& directory) {
    return must_compile || directory.empty() ? std::nullopt : find_by_index(directory, index);
  };
  // A warm start needs no directory that it can write in.
  const std::string configured = configured_directory();
  if (std::optional<std::string> program = look_in(configured)) return *program;
  const std::string directory = writable_cache_directory();
  if (auto program = directory != configured ? look_in(directory) : std::nullopt) return *program;

  Compiled compiled = compile(source, options, output);
  std::string name = digest({tools, compiled.text}) + ".program";
  ScratchDirectory scratch(directory);
  std::optional<std::string> program = find_executable(directory, name);
  if (!program && !configured.empty() && configured != directory) program = find_executable(configured, name);
  if (!program) {
    build(compiled.text, scratch.path() + "/program", scratch.path());
    add_entry(scratch.path() + "/program", directory, name);
  }
  write_file(scratch.path() + "/index", write_index(name, compiled));
  add_entry(scratch.path() + "/index", directory, index);
  remove_stale_entries(directory);
  return program.value_or(directory + "/" + name);
}

}  // namespace

std::string cached_executable(const Source& source, const BuildOptions& options) {
  const Toolchain toolchain(options);
  return cached_program(source, options, Output::Cpp, toolchain.identity(),
                        std::bind_front(&Toolchain::build, &toolchain));
}

std::string cached_bytecode(const Source& source, const BuildOptions& options) {
  const auto store = [](const std::string& image, const std::string& program,
                        const std::string& /*scratch*/) {
    write_file(program, image);
    fs::permissions(program, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  };
  return cached_program(
      source, options, Output::Bytecode,
      fmt::format("bytecode {} {} {}", options.stats, options.check_heap, options.all_atomic), store);
}

}  // namespace beans::driver
