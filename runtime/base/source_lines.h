// From return addresses to places in the source, for the report of a failure.
#pragma once

#include <span>
#include <string_view>

namespace beans::detail {

struct SourceFrame {
  size_t address;  // its position among those that were given
  std::string_view function;
  std::string_view line;  // FILE:LINE
};

// Asks binutils' addr2line about the executable or library that holds the runtime. Without that program, or
// without debug information, there are no frames. It calls no malloc, so a signal handler may use it.
class SourceFrames {
 public:
  explicit SourceFrames(std::span<const void* const> return_addresses);
  SourceFrames(const SourceFrames&) = delete;
  SourceFrames& operator=(const SourceFrames&) = delete;
  ~SourceFrames();

  // In the order of the addresses, and for each from the innermost inlined call. Says whether there was one.
  bool next(SourceFrame& frame);
  // Skips to the next that lies in a Lean program's own source.
  bool next_in_program(SourceFrame& frame);

 private:
  std::string_view answer_;
  std::string_view rest_;
  size_t addresses_read_ = 0;
};

// Whether a word could be the address of some of that executable's or library's code.
bool may_be_own_code(const void* address);

// The interpreter's code has no debug information, so it names that itself. Set before there are threads.
// It gives "FUNCTION, at FILE:LINE", or nothing for an address outside the program's own functions.
inline std::string_view (*name_of_interpreted)(const void* address) = nullptr;

}  // namespace beans::detail
