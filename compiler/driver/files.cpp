// Whole files, read and written with errors that name them.
#include "compiler/driver/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <set>

#include "compiler/driver/failure.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

// Far above the limit on a source file, and an end to reading a device that has none.
constexpr size_t kLargestFile = size_t{512} << 20;

[[noreturn]] void fail(std::string_view action, const std::string& path) {
  throw Failure(fmt::format("cannot {} '{}': {}", action, path, std::strerror(errno)));
}

std::string stamp(const fs::directory_entry& file) {
  return fmt::format("{} {} {}\n", file.path().string(), file.file_size(),
                     file.last_write_time().time_since_epoch().count());
}

}  // namespace

std::optional<std::string> try_read_file(const std::string& path) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (file == nullptr) return std::nullopt;
  std::string bytes;
  char buffer[1 << 16];
  while (size_t count = std::fread(buffer, 1, sizeof buffer, file.get())) {
    bytes.append(buffer, count);
    if (bytes.size() <= kLargestFile) continue;
    errno = EFBIG;
    return std::nullopt;
  }
  if (std::ferror(file.get()) != 0) return std::nullopt;
  return bytes;
}

std::string read_file(const std::string& path) {
  std::optional<std::string> bytes = try_read_file(path);
  if (!bytes) fail("read", path);
  return std::move(*bytes);
}

void write_file(const std::string& path, std::string_view bytes) {
  FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) fail("write", path);
  bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written) fail("write", path);
}

void install_executable(const std::string& from, const std::string& to) {
  std::error_code ignored;  // writing reports what matters
  // No half of a file is left behind. Writing to a pipe may never end, though.
  std::optional<InterruptHold> hold;
  if (!fs::is_other(to, ignored)) hold.emplace();
  if (fs::is_regular_file(fs::symlink_status(to, ignored))) fs::remove(to, ignored);
  write_file(to, read_file(from));
  if (fs::is_regular_file(to)) fs::permissions(to, fs::status(from).permissions());
}

std::string fingerprint(const std::string& path) {
  if (!fs::is_directory(path)) return stamp(fs::directory_entry(path));
  std::set<std::string> stamps;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file()) stamps.insert(stamp(entry));
  }
  std::string all;
  for (const std::string& line : stamps) all += line;
  return all;
}

ScratchDirectory::ScratchDirectory(const std::string& parent) : path_(parent + "/scratch-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) fail("make a directory in", parent);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace beans::driver
