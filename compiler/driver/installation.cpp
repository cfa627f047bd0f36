// The files that come with the command. A build tree has the same layout as an installation.
#include "compiler/driver/installation.h"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/driver/failure.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

std::string installed(const std::string& relative) {
  fs::path path = fs::path(own_executable()).parent_path().parent_path() / relative;
  if (!fs::exists(path)) {
    throw Failure(fmt::format("this installation of beans is incomplete: '{}' is missing", path.string()));
  }
  return path.string();
}

std::string variant_for(const BuildOptions& options, const char* if_all_shared) {
  if (options.sanitizer != Sanitizer::None) return options.sanitizer == Sanitizer::Thread ? "_tsan" : "_asan";
  if (options.stats || options.check_heap) return "_observed";
  if (options.counting == Counting::Shared) return if_all_shared;
  return options.counting == Counting::Atomic ? "_atomic" : "";
}

}  // namespace

std::string version() { return BEANS_VERSION; }

std::string own_executable() { return fs::read_symlink("/proc/self/exe").string(); }

std::string prelude_directory() { return installed("share/beans/prelude"); }

std::string library_directory() { return installed("share/beans/lib"); }

std::string exporter_source_directory() { return installed("share/beans/lean"); }

std::string include_directory() { return fs::path(installed("include/beans")).parent_path().string(); }

std::string runtime_archive(const BuildOptions& options) {
  return installed("lib/beans/libbeans_runtime" + variant_for(options, "_shared") + ".a");
}

std::string explorer_archive() { return installed("lib/beans/libbeans_explorer.a"); }

std::string mpi_transport_source() { return installed("share/beans/mpi/transport.cpp"); }

std::string interpreter_executable(const BuildOptions& options) {
  return installed("lib/beans/beans_interpret" + variant_for(options, "_observed"));
}

}  // namespace beans::driver
