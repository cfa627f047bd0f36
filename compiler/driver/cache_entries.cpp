// An entry is written in a scratch directory and renamed into place, so there is no lock: a reader sees a
// whole file or none, two writers write the same, and a killed run leaves only its scratch directory. A crash
// of the machine or a full disk can still damage one, so each ends in a checksum of its name and contents,
// and counts as missing unless that is right.
#include "compiler/driver/cache_entries.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kEntryLifetime{30};  // since its last use
constexpr std::chrono::days kScratchLifetime{1};
constexpr std::chrono::days kBetweenSweeps{1};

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

// A fast hash, since every warm start pays for it. It stands against accidents only.
std::string checksum(std::string_view name, std::string_view contents) {
  std::hash<std::string_view> hash;
  return fmt::format("\n#{:016x}", uint64_t{hash(name) ^ hash(contents)});
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (std::string_view part : parts) joined += fmt::format("{}:{}", part.size(), part);
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::url())(joined.data(), joined.size()));
}

std::string configured_cache_directory() {
  if (std::string chosen = environment("BEANS_CACHE_DIR"); !chosen.empty()) {
    if (!make_writable_directory(chosen) && !fs::is_directory(chosen))
      throw Failure(fmt::format("cannot write in BEANS_CACHE_DIR, '{}'", chosen));
    return fs::absolute(chosen).string();
  }
  std::string base = environment("XDG_CACHE_HOME");
  if (!base.starts_with('/') && !environment("HOME").empty()) base = environment("HOME") + "/.cache";
  return base.starts_with('/') ? base + "/beans" : "";
}

std::string writable_cache_directory() {
  std::string configured = configured_cache_directory();
  return !configured.empty() && make_writable_directory(configured) ? configured
                                                                    : private_temporary_directory();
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

// The checksum is appended to executables too, which still run: the loader ignores bytes at the end.
void add_entry(const std::string& file, const std::string& directory, const std::string& name) {
  const std::string contents = read_file(file);
  write_file(file, contents + checksum(name, contents));
  fs::rename(file, directory + "/" + name);
}

// Another run may be doing the same, so errors mean nothing.
void remove_stale_entries(const std::string& directory) {
  constexpr std::array kKinds = {".program", ".index", ".part", ".export", ".files", ".input", ".object"};
  constexpr size_t kDigestLength = 36;
  constexpr size_t kScratchNameLength = 14;
  std::error_code error;
  // To look at the age of every entry takes too long for every run.
  const std::string stamp = directory + "/swept";
  const auto last_sweep = fs::last_write_time(stamp, error);
  const bool is_due = error || fs::file_time_type::clock::now() - last_sweep > kBetweenSweeps;
  if (is_due) std::ofstream(stamp) << '\n';
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const fs::path& path = entry.path();
    std::string stem = path.stem().string();
    bool is_scratch = stem.starts_with("scratch-") && stem.size() == kScratchNameLength;
    bool is_entry = stem.size() == kDigestLength && std::ranges::count(kKinds, path.extension()) != 0;
    if (!is_scratch && !(is_entry && is_due)) continue;
    auto age = fs::file_time_type::clock::now() - entry.last_write_time(error);
    if (!error && age > (is_scratch ? kScratchLifetime : kEntryLifetime)) fs::remove_all(path, error);
  }
}

}  // namespace beans::driver
