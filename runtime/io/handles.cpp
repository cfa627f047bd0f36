// Open files and the standard streams, as objects of a program.
#include <beans/abi/io.h>
#include <beans/abi/task.h>
#include <beans/program.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <string>

#include "runtime/io/input.h"
#include "runtime/io/native_path.h"
#include "runtime/io/output.h"
#include "runtime/io/standard_streams.h"

namespace beans {
namespace {

using detail::error_unless;
using detail::Input;
using detail::Output;
using detail::Port;

struct File {
  int descriptor;  // negative if it could not be opened
  Input* input = nullptr;
  Output* output = nullptr;
  bool shares_position = false;  // it is read and written, and is no pipe or terminal
  // Relaxed: a task asks only for the error of its own call.
  std::atomic<uint32_t> error = 0;
};

constinit Output standard_output(STDOUT_FILENO);
constinit Output standard_error(STDERR_FILENO);
constinit Input standard_input(STDIN_FILENO, &standard_output);
constinit File standard_files[] = {{.descriptor = STDIN_FILENO, .input = &standard_input},
                                   {.descriptor = STDOUT_FILENO, .output = &standard_output},
                                   {.descriptor = STDERR_FILENO, .output = &standard_error}};
constinit External standard_handles[] = {{static_header(kExternalTag), nullptr, &standard_files[0]},
                                         {static_header(kExternalTag), nullptr, &standard_files[1]},
                                         {static_header(kExternalTag), nullptr, &standard_files[2]}};

File& file_of(Word handle) {
  check_live(handle);
  return *static_cast<File*>(external_data(handle));
}

File* adopt_file(int descriptor, bool writes) {
  auto* file = new File{.descriptor = descriptor};
  const Port port = Port::owned(descriptor);
  if (writes) {
    file->output = new Output(port);
  } else {
    file->input = new Input(port, nullptr);
  }
  return file;
}

void close_file(void* data) {
  auto* file = static_cast<File*>(data);
  if (file->output != nullptr) file->output->finish();
  if (file->input != nullptr) file->input->finish();
  if (file->descriptor >= 0) close(file->descriptor);
  delete file->output;
  delete file->input;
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

File* open_file(const std::string& path, OpenMode mode) {
  auto* file = new File{};
  const auto open_it = [&] {
    file->descriptor = TEMP_FAILURE_RETRY(open(path.c_str(), open_flags(mode) | O_CLOEXEC, 0666));
    file->error.store(error_unless(file->descriptor >= 0), std::memory_order_relaxed);
  };
  // A FIFO waits for its other side, and a device may wait too.
  struct stat status {};
  stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) ? run_blocking(open_it) : open_it();
  if (file->descriptor < 0) return file;

  const Port port = Port::owned(file->descriptor);
  if (mode != OpenMode::kRead) file->output = new Output(port);
  if (mode == OpenMode::kRead || mode == OpenMode::kReadWrite) file->input = new Input(port, file->output);
  file->shares_position = mode == OpenMode::kReadWrite && lseek(file->descriptor, 0, SEEK_CUR) >= 0;
  return file;
}

// Gives what `read(input, error)` gives, or `nothing()` if the file is not open for reading.
template <class Read>
Word read_from(File& file, Word (*nothing)(std::string_view), Read read) {
  int error = file.input != nullptr ? 0 : EBADF;
  Word result = file.input != nullptr ? read(*file.input, error) : nothing("");
  if (error != 0) file.error.store(error, std::memory_order_relaxed);
  return result;
}

uint32_t write_to(File& file, detail::Outgoing bytes) {
  if (file.output == nullptr) return EBADF;
  if (file.shares_position) file.input->return_unread();
  return file.output->write(bytes);
}

// Makes the system's position in the file that of the program.
uint32_t settle(File& file) {
  const int error = file.output != nullptr ? file.output->flush() : 0;
  if (error == 0 && file.input != nullptr) file.input->return_unread();
  return error;
}

}  // namespace

void detail::take_over_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  Output::own_standard_streams();
  // The next program that reads the same input goes on where this one stopped.
  call_before_exit([] { standard_input.return_unread_if_idle(); });
}

Word handle_standard(uint8_t descriptor) noexcept {
  return &standard_handles[std::min<uint8_t>(descriptor, 2)];
}

Word handle_open(Word path, uint8_t mode) noexcept {
  return alloc_external(open_file(native_path(path), static_cast<OpenMode>(mode)), close_file);
}

Word handle_adopt(uint32_t descriptor, bool writes) noexcept {
  return alloc_external(adopt_file(static_cast<int>(descriptor), writes), close_file);
}

uint32_t handle_take_error(Word handle) noexcept {
  return file_of(handle).error.exchange(0, std::memory_order_relaxed);
}

Word handle_read_line(Word handle) noexcept {
  return read_from(file_of(handle), make_ascii_string,
                   [](Input& input, int& error) { return input.read_line(error); });
}

Word handle_read(Word handle, uint64_t count) noexcept {
  if (count == 0) return make_bytes("");
  return read_from(file_of(handle), make_bytes,
                   [&](Input& input, int& error) { return input.read(count, error); });
}

uint32_t handle_write(Word handle, Word bytes) noexcept {
  return write_to(file_of(handle), {view_of_bytes(bytes)});
}

uint32_t handle_write_text(Word handle, Word text, bool newline) noexcept {
  return write_to(file_of(handle), {view_of(text), newline});
}

uint32_t handle_flush(Word handle) noexcept {
  Output* output = file_of(handle).output;
  return output != nullptr ? output->flush() : 0;
}

uint32_t handle_rewind(Word handle) noexcept {
  File& file = file_of(handle);
  if (const uint32_t error = settle(file); error != 0) return error;
  return error_unless(lseek(file.descriptor, 0, SEEK_SET) == 0);
}

uint32_t handle_truncate(Word handle) noexcept {
  File& file = file_of(handle);
  if (const uint32_t error = settle(file); error != 0) return error;
  return error_unless(ftruncate(file.descriptor, lseek(file.descriptor, 0, SEEK_CUR)) == 0);
}

bool handle_is_terminal(Word handle) noexcept { return isatty(file_of(handle).descriptor) != 0; }

uint32_t handle_lock(Word handle, bool exclusive, bool wait) noexcept {
  const int descriptor = file_of(handle).descriptor;
  const int request = exclusive ? LOCK_EX : LOCK_SH;
  int error = error_unless(flock(descriptor, request | LOCK_NB) == 0);
  if (error == EWOULDBLOCK && wait) {
    run_blocking([&] { error = error_unless(TEMP_FAILURE_RETRY(flock(descriptor, request)) == 0); });
  }
  return error;
}

uint32_t handle_unlock(Word handle) noexcept {
  return error_unless(flock(file_of(handle).descriptor, LOCK_UN) == 0);
}

}  // namespace beans
