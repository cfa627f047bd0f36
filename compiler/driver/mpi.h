// The user's MPI: how to link with it, and how to start ranks on this machine.
// Both throw Failure, saying what to install, if there is none.
#pragma once

#include "compiler/driver/process.h"

namespace beans::driver {

struct MpiFlags {
  std::vector<std::string> include_directories;
  std::vector<std::string> for_linker;
};

MpiFlags mpi_flags();

// `program` is an executable's path and its arguments. This process must go on to become the command.
Command on_local_ranks(const std::vector<std::string>& program, unsigned ranks);

}  // namespace beans::driver
