// Whole files, read and written with errors that name them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/driver/interrupts.h"

namespace beans::driver {

std::optional<std::string> try_read_file(const std::string& path);
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);

// Copies an executable, also over one that is running.
void install_executable(const std::string& from, const std::string& to);

// Changes whenever the file, or any file below the directory, does.
std::string fingerprint(const std::string& path);

// A new directory below `parent`, removed with its contents at the end, also after an interrupt.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(const std::string& parent);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }

 private:
  InterruptHold hold_;
  std::string path_;
};

}  // namespace beans::driver
