// `mpicc` is asked for its flags, and not run as the compiler: it may wrap another than the runtime's, or one
// that is not installed.
#include "compiler/driver/mpi.h"

#include <fmt/core.h>

#include <CLI/StringTools.hpp>
#include <cstdlib>
#include <filesystem>

#include "compiler/driver/failure.h"
#include "compiler/driver/stream_server.h"

namespace beans::driver {
namespace {

std::string find_mpi_program(const char* variable, const std::string& usual) {
  const char* chosen = std::getenv(variable);
  const std::string name = chosen != nullptr && *chosen != '\0' ? chosen : usual;
  if (const std::optional<std::string> path = find_program(name)) return *path;
  throw Failure(
      fmt::format("'{}' was not found; install Open MPI or MPICH (on Debian: sudo apt install libopenmpi-dev "
                  "openmpi-bin), "
                  "or name it in {}",
                  name, variable));
}

std::string find_mpicc() { return find_mpi_program("BEANS_MPICC", "mpicc"); }

// The launcher of another library would start each process as a job of its own, and `main` would run in all.
std::string find_mpiexec() {
  const std::filesystem::path mpicc = find_mpicc();
  return find_mpi_program("BEANS_MPIEXEC", mpicc.parent_path() / ("mpiexec" + mpicc.extension().string()));
}

}  // namespace

MpiFlags mpi_flags() {
  const std::string mpicc = find_mpicc();
  const Finished shown = run_command({{mpicc, "-show"}});
  const std::vector<std::string> words = CLI::detail::split_up(shown.output);
  if (shown.status != 0 || words.empty())
    throw Failure(fmt::format("'{} -show' does not give the flags of MPI\n{}", mpicc, shown.errors));
  MpiFlags flags;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    word->starts_with("-I") ? flags.include_directories.push_back(word->substr(2))
                            : flags.for_linker.push_back(*word);
  }
  return flags;
}

Command on_local_ranks(const std::vector<std::string>& program, unsigned ranks) {
  Command command{
      {find_mpiexec(), "-n", std::to_string(ranks), "-host", fmt::format("localhost:{}", ranks), program[0]}};
  // A launcher reads the arguments too, and takes a colon for the start of another program. The runtime
  // takes this mark off again.
  for (auto word = program.begin() + 1; word != program.end(); ++word)
    command.arguments.push_back('+' + *word);
  command.environment = {{"BEANS_MARKED_ARGUMENTS", "1"}, {"BEANS_STREAMS_SOCKET", offer_streams()}};
  // Each library ignores the variables of the others. They keep the job off the network, leave the workers
  // free to use every processor, and keep the launcher from adding words to the program's own.
  const Environment defaults = {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                                {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                {"OMPI_MCA_pml", "ob1"},
                                {"OMPI_MCA_btl", "self,vader"},
                                {"OMPI_MCA_oob_tcp_if_include", "lo"},
                                {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                                {"OMPI_MCA_orte_execute_quiet", "1"},
                                {"PRTE_MCA_hwloc_default_binding_policy", "none"},
                                {"PRTE_MCA_prte_execute_quiet", "1"},
                                {"HYDRA_LAUNCHER", "fork"},
                                {"HYDRA_IFACE", "lo"},
                                {"UCX_TLS", "self,sm"}};
  for (const auto& setting : defaults) {
    if (std::getenv(setting.first.c_str()) == nullptr) command.environment.push_back(setting);
  }
  return command;
}

}  // namespace beans::driver
