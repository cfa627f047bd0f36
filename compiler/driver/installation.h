// The files that come with the command. They are found from its own path, so the whole can be moved.
#pragma once

#include <string>

#include "compiler/driver/options.h"

namespace beans::driver {

std::string version();
std::string own_executable();
std::string prelude_directory();
std::string library_directory();  // of the modules that any program may import
std::string exporter_source_directory();
std::string include_directory();
std::string explorer_archive();
// It is compiled for the MPI library that the user has.
std::string mpi_transport_source();
// Each for the variant of the runtime that the options need.
std::string runtime_archive(const BuildOptions& options);
std::string interpreter_executable(const BuildOptions& options);

}  // namespace beans::driver
