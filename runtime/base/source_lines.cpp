// The question and the answer pass through files in memory, which need no buffer and never fill up.
#include "runtime/base/source_lines.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "runtime/base/kernel_files.h"

namespace beans::detail {
namespace {

struct Module {
  uintptr_t start;
  const link_map* map;
};

Module own_module() {
  Dl_info details{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_module), &details, &map, RTLD_DL_LINKMAP);
  return {reinterpret_cast<uintptr_t>(details.dli_fbase), static_cast<link_map*>(map)};
}

void run_addr2line(const char* file, int question, int answer) {
  // NOLINTNEXTLINE(bugprone-unsafe-functions): fork would take malloc's locks, which the caller may hold
  const pid_t child = vfork();
  if (child == 0) {
    dup2(question, STDIN_FILENO);
    dup2(answer, STDOUT_FILENO);
    close(STDERR_FILENO);
    execlp("addr2line", "addr2line", "-afi", "-e", file, nullptr);
    _exit(1);
  }
  if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

}  // namespace

SourceFrames::SourceFrames(std::span<const void* const> return_addresses) {
  const link_map& module = *own_module().map;
  const int question = memfd_create("addresses", MFD_CLOEXEC);
  const int answer = memfd_create("lines", MFD_CLOEXEC);
  char text[32];
  for (const void* address : return_addresses) {
    // One byte back is inside the call.
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - module.l_addr - 1;
    if (write(question, text, std::snprintf(text, sizeof text, "%zx\n", offset)) < 0) break;
  }
  lseek(question, 0, SEEK_SET);
  std::snprintf(text, sizeof text, "/proc/%d/exe", getpid());
  run_addr2line(*module.l_name != '\0' ? module.l_name : text, question, answer);
  const size_t size = lseek(answer, 0, SEEK_END);
  if (void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, answer, 0); bytes != MAP_FAILED)
    rest_ = answer_ = {static_cast<const char*>(bytes), size};
  close(question);
  close(answer);
}

SourceFrames::~SourceFrames() { munmap(const_cast<char*>(answer_.data()), answer_.size()); }

bool SourceFrames::next(SourceFrame& frame) {
  while (!rest_.empty()) {
    const std::string_view first = take_field(rest_, '\n');
    if (first.starts_with("0x")) {
      ++addresses_read_;
      continue;
    }
    const std::string_view line = take_field(rest_, '\n');
    frame = {addresses_read_ - 1, first, line.substr(0, line.rfind(" (discriminator"))};
    if (!frame.line.ends_with('?') && !frame.line.ends_with(":0")) return true;
  }
  return false;
}

bool SourceFrames::next_in_program(SourceFrame& frame) {
  while (next(frame)) {
    const std::string_view file = frame.line.substr(0, frame.line.rfind(':'));
    if ((file.ends_with(".lean") || file.ends_with(".lrc")) &&
        file.find("share/beans/prelude/") == std::string_view::npos)
      return true;
  }
  return false;
}

bool may_be_own_code(const void* address) {
  constexpr uintptr_t kLargestModule = uintptr_t{1} << 28U;
  static const uintptr_t start = own_module().start;
  return reinterpret_cast<uintptr_t>(address) - start < kLargestModule;
}

}  // namespace beans::detail
