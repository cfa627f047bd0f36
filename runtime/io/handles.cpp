// Open files and the standard streams.
//
// Writing goes through stdio, which is flushed at every way out of the program. Reading has a buffer of
// its own, so that only an empty buffer costs a blocking call, and no stdio lock is held while one waits.
#include <beans/abi/io.h>
#include <beans/abi/ref.h>
#include <beans/abi/task.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <string>

#include "runtime/io/native_path.h"

namespace beans {
namespace {

constexpr size_t kReadBufferSize = size_t{1} << 14U;

struct File {
  int descriptor = -1;
  bool may_wait = true;    // a pipe or a terminal, as opposed to a regular file
  bool both_ways = false;  // reads and writes share one position
  FILE* writer = nullptr;  // null for the standard streams and for a file opened to read
  // Relaxed: a task asks only for the error of its own call.
  std::atomic<uint32_t> error = 0;
  FiberLock reading{};  // guards what follows
  size_t next = 0;
  size_t end = 0;
  char* buffer = nullptr;

  FILE* output() const {
    if (writer != nullptr) return writer;
    return descriptor == STDOUT_FILENO ? stdout : (descriptor == STDERR_FILENO ? stderr : nullptr);
  }

  // The unread bytes, after reading more if there are none. Empty at the end or on an error.
  std::string_view available() {
    if (next == end) refill();
    return {buffer + next, end - next};
  }

  void refill() {
    if (buffer == nullptr) buffer = new char[kReadBufferSize];
    if (both_ways) std::fflush(writer);
    // A prompt must be seen before the program waits for its answer.
    if (descriptor == STDIN_FILENO && isatty(descriptor) != 0) std::fflush(stdout);
    const auto read_some = [this] {
      const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer, kReadBufferSize));
      if (count < 0) error.store(errno, std::memory_order_relaxed);
      next = 0;
      end = std::max<ssize_t>(count, 0);
    };
    may_wait ? run_blocking(read_some) : read_some();
  }

  // Moves the file's position back to what the program has read.
  void forget_unread() {
    const std::lock_guard guard(reading);
    if (next != end) lseek(descriptor, -static_cast<off_t>(end - next), SEEK_CUR);
    next = end;
  }
};

constinit File standard_files[] = {{STDIN_FILENO}, {STDOUT_FILENO}, {STDERR_FILENO}};
constinit External standard_handles[] = {{static_header(kExternalTag), nullptr, &standard_files[0]},
                                         {static_header(kExternalTag), nullptr, &standard_files[1]},
                                         {static_header(kExternalTag), nullptr, &standard_files[2]}};

File& file_of(Word handle) {
  check_live(handle);
  return *static_cast<File*>(external_data(handle));
}

void close_file(void* data) {
  auto* file = static_cast<File*>(data);
  if (file->writer != nullptr) {
    std::fclose(file->writer);
  } else if (file->descriptor >= 0) {
    close(file->descriptor);
  }
  delete[] file->buffer;
  delete file;
}

int open_flags(OpenMode mode) {
  switch (mode) {
    case OpenMode::kWrite: return O_WRONLY | O_CREAT | O_TRUNC;
    case OpenMode::kWriteNew: return O_WRONLY | O_CREAT | O_EXCL;
    case OpenMode::kReadWrite: return O_RDWR;
    case OpenMode::kAppend: return O_WRONLY | O_CREAT | O_APPEND;
    default: return O_RDONLY;
  }
}

void open_file(File& file, const std::string& path, OpenMode mode) {
  file.descriptor = open(path.c_str(), open_flags(mode) | O_CLOEXEC, 0666);
  if (file.descriptor >= 0 && mode != OpenMode::kRead) file.writer = fdopen(file.descriptor, "w");
  if (file.descriptor < 0 || (mode != OpenMode::kRead && file.writer == nullptr)) {
    file.error.store(errno, std::memory_order_relaxed);
  }
  file.both_ways = mode == OpenMode::kReadWrite && file.writer != nullptr;
}

// Out of line: errno's address must not be kept across a call that may move the fiber to another thread.
[[gnu::noinline]] uint32_t error_unless(bool succeeded) { return succeeded ? 0 : errno; }

uint32_t write_bytes(File& file, std::string_view bytes, bool newline) {
  FILE* output = file.output();
  if (output == nullptr) return EBADF;
  if (file.both_ways) file.forget_unread();
  flockfile(output);
  const uint32_t error = error_unless(std::fwrite(bytes.data(), 1, bytes.size(), output) == bytes.size() &&
                                      (!newline || std::fputc('\n', output) != EOF));
  funlockfile(output);
  return error;
}

}  // namespace

Word handle_standard(uint8_t descriptor) noexcept {
  return &standard_handles[std::min<uint8_t>(descriptor, 2)];
}

Word handle_open(Word path, uint8_t mode) noexcept {
  auto* file = new (std::nothrow) File;
  if (file == nullptr) out_of_memory();
  const std::string name = native_path(path);
  struct stat status {};
  file->may_wait = stat(name.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
  const auto open_it = [&] { open_file(*file, name, static_cast<OpenMode>(mode)); };
  file->may_wait ? run_blocking(open_it) : open_it();
  return alloc_external(file, close_file);
}

uint32_t handle_take_error(Word handle) noexcept {
  return file_of(handle).error.exchange(0, std::memory_order_relaxed);
}

Word handle_read_line(Word handle) noexcept {
  File& file = file_of(handle);
  const std::lock_guard guard(file.reading);
  std::string line;
  for (std::string_view part = file.available(); !part.empty(); part = file.available()) {
    const size_t newline = part.find('\n');
    if (newline != std::string_view::npos) part = part.substr(0, newline + 1);
    file.next += part.size();
    if (part.back() == '\n') return line.empty() ? make_string(part) : make_string(line.append(part));
    line.append(part);
  }
  return make_string(line);
}

Word handle_read(Word handle, uint64_t count) noexcept {
  File& file = file_of(handle);
  const std::lock_guard guard(file.reading);
  std::string bytes;
  while (bytes.size() < count) {
    const std::string_view part = file.available().substr(0, count - bytes.size());
    if (part.empty()) break;
    file.next += part.size();
    bytes.append(part);
  }
  return make_bytes(bytes);
}

uint32_t handle_write(Word handle, Word bytes) noexcept {
  return write_bytes(file_of(handle), view_of_bytes(bytes), false);
}

uint32_t handle_write_text(Word handle, Word text, bool newline) noexcept {
  return write_bytes(file_of(handle), view_of(text), newline);
}

uint32_t handle_flush(Word handle) noexcept {
  FILE* output = file_of(handle).output();
  return error_unless(output == nullptr || std::fflush(output) == 0);
}

uint32_t handle_rewind(Word handle) noexcept {
  if (const uint32_t error = handle_flush(handle); error != 0) return error;
  file_of(handle).forget_unread();
  return error_unless(lseek(file_of(handle).descriptor, 0, SEEK_SET) == 0);
}

uint32_t handle_truncate(Word handle) noexcept {
  if (const uint32_t error = handle_flush(handle); error != 0) return error;
  File& file = file_of(handle);
  file.forget_unread();
  return error_unless(ftruncate(file.descriptor, lseek(file.descriptor, 0, SEEK_CUR)) == 0);
}

bool handle_is_terminal(Word handle) noexcept { return isatty(file_of(handle).descriptor) != 0; }

uint32_t handle_lock(Word handle, bool exclusive, bool wait) noexcept {
  const int descriptor = file_of(handle).descriptor;
  const int request = (exclusive ? LOCK_EX : LOCK_SH) | (wait ? 0 : LOCK_NB);
  uint32_t error = 0;
  run_blocking([&] { error = error_unless(flock(descriptor, request) == 0); });
  return error;
}

uint32_t handle_unlock(Word handle) noexcept {
  return error_unless(flock(file_of(handle).descriptor, LOCK_UN) == 0);
}

}  // namespace beans
