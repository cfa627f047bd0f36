// Paths, the texts of errors, facts about the process, clocks and random numbers.
#include <beans/abi/io.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

#include "runtime/io/native_path.h"
#include "runtime/io/port.h"

namespace beans {
namespace {

constexpr const char* kNoRandomNumbers = "the system has no source of random numbers";

uint32_t error_of(int result) { return detail::error_unless(result == 0); }

uint64_t nanoseconds_of(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * uint64_t{1'000'000'000} + now.tv_nsec;
}

uint64_t file_kind(mode_t mode) {
  if (S_ISDIR(mode)) return 0;
  if (S_ISREG(mode)) return 1;
  return S_ISLNK(mode) ? 2 : 3;
}

}  // namespace

uint32_t path_create_directory(Word path) noexcept {
  return error_of(mkdir(native_path(path).c_str(), 0777));
}
uint32_t path_remove_directory(Word path) noexcept { return error_of(rmdir(native_path(path).c_str())); }
uint32_t path_remove_file(Word path) noexcept { return error_of(unlink(native_path(path).c_str())); }
uint32_t path_enter(Word path) noexcept { return error_of(chdir(native_path(path).c_str())); }

uint32_t path_rename(Word from, Word to) noexcept {
  return error_of(std::rename(native_path(from).c_str(), native_path(to).c_str()));
}

uint32_t path_link(Word original, Word link) noexcept {
  return error_of(::link(native_path(original).c_str(), native_path(link).c_str()));
}

uint32_t path_set_mode(Word path, uint32_t mode) noexcept {
  return error_of(chmod(native_path(path).c_str(), mode));
}

Word path_resolve(Word path) noexcept {
  char resolved[PATH_MAX];
  return realpath(native_path(path).c_str(), resolved) != nullptr ? reply(resolved) : failed_reply(errno);
}

Word path_list(Word path) noexcept {
  DIR* directory = opendir(native_path(path).c_str());
  if (directory == nullptr) return failed_reply(errno);
  std::string names;
  while (const dirent* entry = readdir(directory)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.append("/").append(name);
  }
  closedir(directory);
  return reply(names);
}

Word path_create_temporary(bool directory) noexcept {
  const char* parent = std::getenv("TMPDIR");
  std::string path = std::string(parent != nullptr && *parent != '\0' ? parent : P_tmpdir) + "/tmp.XXXXXXXX";
  if (directory) return mkdtemp(path.data()) != nullptr ? reply(path) : failed_reply(errno);
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return failed_reply(errno);
  close(descriptor);
  return reply(path);
}

Word path_status(Word path, bool follow_links) noexcept {
  struct stat status {};
  const std::string name = native_path(path);
  const uint32_t error = error_of(follow_links ? stat(name.c_str(), &status) : lstat(name.c_str(), &status));
  Word values = alloc_array(8, layout_of<uint64_t>());
  const auto add = [&](uint64_t value) { values = array_push<uint64_t>(values, value); };
  add(error);
  for (const timespec& time : {status.st_atim, status.st_mtim}) {
    add(time.tv_sec);
    add(time.tv_nsec);
  }
  add(status.st_size);
  add(file_kind(status.st_mode));
  add(status.st_nlink);
  return values;
}

Word error_text(uint32_t code) noexcept {
  char buffer[128];
  return make_string(strerror_r(static_cast<int>(code), buffer, sizeof buffer));
}

Word error_describe(Word gist, uint32_t code, Word details, Word suffix) noexcept {
  std::string text(view_of(gist));
  std::string words(view_of(details));
  if (!words.empty() && words[0] >= 'A' && words[0] <= 'Z') words[0] += 'a' - 'A';
  if (text.empty()) text.swap(words);
  text += " (error code: " + std::to_string(code) + (words.empty() ? "" : ", ") + words + ")";
  return make_string(text.append(view_of(suffix)));
}

uint32_t processor_count() noexcept { return sysconf(_SC_NPROCESSORS_ONLN); }
uint32_t process_id() noexcept { return getpid(); }

uint64_t clock_nanoseconds() noexcept { return nanoseconds_of(CLOCK_MONOTONIC); }
uint64_t clock_since_epoch() noexcept { return nanoseconds_of(CLOCK_REALTIME); }

uint64_t random_u64() noexcept {
  uint64_t value = 0;
  if (getentropy(&value, sizeof value) != 0) fatal(kNoRandomNumbers);
  return value;
}

Word random_bytes(uint64_t count) noexcept {
  Word bytes = alloc_array(count, layout_of<uint8_t>());
  char* data = array_data<char>(bytes);
  size_t filled = 0;
  // One call is enough, unless a signal cuts it short.
  const int error = detail::transfer(count, [&](detail::Patience /*never waits for another*/) {
    while (filled < count) {
      const ssize_t got = TEMP_FAILURE_RETRY(getrandom(data + filled, count - filled, 0));
      if (got < 0) return errno;
      filled += got;
    }
    return 0;
  });
  if (error != 0) fatal(kNoRandomNumbers);
  as_array(bytes)->size = count;
  return bytes;
}

}  // namespace beans
