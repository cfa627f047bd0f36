// Streams, files, clocks and the process. Arguments are borrowed unless a comment says otherwise.
//
// A failure is an errno value, and success is 0. A function that has text to give returns a *reply*: a
// string whose first character has the error's code, followed on success by the text.
#pragma once

#include <beans/abi/text.h>

namespace beans {

// A handle is flushed and closed when its last reference dies. That may park the fiber, as any transfer may.
enum class OpenMode : uint8_t { kRead, kWrite, kWriteNew, kReadWrite, kAppend };

// 0, 1 or 2 for standard input, output or error.
Word handle_standard(uint8_t descriptor) noexcept;
// Gives a handle even if it fails. Ask handle_take_error.
Word handle_open(Word path, uint8_t mode) noexcept;
// Takes over an open descriptor.
Word handle_adopt(uint32_t descriptor, bool writes) noexcept;
// The error of the last open or read, which it clears.
uint32_t handle_take_error(Word handle) noexcept;
// Empty at the end or on an error. The line keeps its newline.
Word handle_read_line(Word handle) noexcept;
// Fewer than `count` bytes only at the end or on an error.
Word handle_read(Word handle, uint64_t count) noexcept;
uint32_t handle_write(Word handle, Word bytes) noexcept;
// With `newline`, text and newline reach the stream together, whatever other tasks write.
uint32_t handle_write_text(Word handle, Word text, bool newline) noexcept;
uint32_t handle_flush(Word handle) noexcept;
uint32_t handle_rewind(Word handle) noexcept;
uint32_t handle_truncate(Word handle) noexcept;
bool handle_is_terminal(Word handle) noexcept;
// An advisory lock on the file. Without `wait`, one held elsewhere gives EWOULDBLOCK.
uint32_t handle_lock(Word handle, bool exclusive, bool wait) noexcept;
uint32_t handle_unlock(Word handle) noexcept;

uint32_t path_create_directory(Word path) noexcept;
uint32_t path_remove_directory(Word path) noexcept;
uint32_t path_remove_file(Word path) noexcept;
uint32_t path_rename(Word from, Word to) noexcept;
uint32_t path_link(Word original, Word link) noexcept;
uint32_t path_enter(Word path) noexcept;
uint32_t path_set_mode(Word path, uint32_t mode) noexcept;
// A reply with the absolute path, without links.
Word path_resolve(Word path) noexcept;
// A reply with a slash before each name in the directory.
Word path_list(Word path) noexcept;
// A reply with the path of a new, empty file or directory.
Word path_create_temporary(bool directory) noexcept;
// An array of 64-bit values: the error, seconds and nanoseconds of access and of modification, the size,
// the kind (directory, file, link, other), and the number of links.
Word path_status(Word path, bool follow_links) noexcept;

// The C library's words for an error.
Word error_text(uint32_t code) noexcept;
// "GIST (error code: CODE, DETAILS)" and then `suffix`. An empty gist stands for the details.
Word error_describe(Word gist, uint32_t code, Word details, Word suffix) noexcept;
// An array of strings, without the program's name.
Word program_arguments() noexcept;
// A reply.
Word process_environment(Word name) noexcept;
// An array of strings, each NAME=VALUE.
Word process_variables() noexcept;
uint32_t process_set_variable(Word name, Word value, bool is_set) noexcept;

enum class ChildStream : uint8_t { kPiped, kInherited, kNull };
// `streams` has three of those, and an empty `directory` is this process's. Gives an array of 32-bit values:
// the error, the child, and this process's end of each pipe. A child that cannot run its program says so, and
// fails.
Word process_start(Word arguments, Word environment, Word directory, Word streams,
                   bool has_own_session) noexcept;
// The exit status, or 128 plus a signal; or else kChildNotEnded plus the error.
inline constexpr uint32_t kChildNotEnded = 256;
uint32_t process_wait(uint32_t child, bool waits) noexcept;
uint32_t process_kill(uint32_t child, bool whole_session) noexcept;
uint32_t process_set_niceness(uint32_t process, uint32_t niceness) noexcept;

uint32_t processor_count() noexcept;
uint32_t process_id() noexcept;
[[noreturn]] void process_exit(uint8_t status) noexcept;
uint64_t clock_nanoseconds() noexcept;
uint64_t clock_since_epoch() noexcept;  // in nanoseconds too
uint64_t random_u64() noexcept;
// An array of that many bytes from the system.
Word random_bytes(uint64_t count) noexcept;

namespace detail {
[[gnu::cold]] void report_line(Word message) noexcept;
[[gnu::cold]] void report_panic(Word message) noexcept;
[[gnu::cold]] void report_bad_index(Word index, Word size) noexcept;
void report_if_shared(Word label, Word value) noexcept;
[[noreturn, gnu::cold]] void fail(Word message) noexcept;
}  // namespace detail

// Writes a line to standard error and hands on the owned value. It may park the fiber, as a `dec` may.
template <class T>
BEANS_INLINE T debug_report(Word message, T value) {
  detail::report_line(message);
  return value;
}

// The same for a panic, which names its place, and aborts if LEAN_ABORT_ON_PANIC is set.
template <class T>
BEANS_INLINE T debug_panic(Word message, T value) {
  detail::report_panic(message);
  return value;
}

template <class T>
BEANS_INLINE T debug_bad_index(Word index, Word size, T value) {
  detail::report_bad_index(index, size);
  return value;
}

template <class T>
BEANS_INLINE T debug_report_if_shared(Word label, T value) {
  if constexpr (__is_same(T, Word)) detail::report_if_shared(label, value);
  return value;
}

[[noreturn]] BEANS_INLINE void fatal(Word message) { detail::fail(message); }

// An effect that only borrows the value, so that it cannot die earlier.
BEANS_INLINE void keep_alive(Word /*value*/) {}

// Makes the token by which the compiler orders effects. At run time it is nothing.
BEANS_INLINE void world_new(Unit /*seed*/) {}

// An error on its way to or from C waits with the running task.
void error_raise(Word message) noexcept;
bool error_is_raised() noexcept;
Word error_take() noexcept;

}  // namespace beans
