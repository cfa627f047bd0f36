// What the kernel says of the machine.
#include "compiler/driver/machine.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "compiler/driver/progress.h"

namespace beans::driver {
namespace {

// The kernel counts in ticks, so less than this may be rounding.
constexpr double kUncertainSeconds = 0.05;

cpu_set_t own_cpus() {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  return cpus;
}

// Since the machine started: all work on these CPUs, less that of this process and its children.
double foreign_seconds() {
  const cpu_set_t cpus = own_cpus();
  uint64_t ticks = 0;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    if (line.starts_with("cpu ")) continue;
    uint64_t cpu = 0, user = 0, nice = 0, system = 0, idle = 0, waiting = 0, hard = 0, soft = 0, stolen = 0;
    std::istringstream(line.substr(3)) >> cpu >> user >> nice >> system >> idle >> waiting >> hard >> soft >>
        stolen;
    if (CPU_ISSET(cpu, &cpus)) ticks += user + nice + system + stolen;
  }
  double seconds = static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    seconds -= cpu_seconds_of(usage);
  }
  return seconds;
}

}  // namespace

unsigned available_cpus() {
  const cpu_set_t cpus = own_cpus();
  return std::max(CPU_COUNT(&cpus), 1);
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "unknown";
}

std::string system_name() {
  utsname names{};
  uname(&names);
  return fmt::format("{} {} {}", names.sysname, names.release, names.machine);
}

double cpu_seconds_of(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

LoadMeter::LoadMeter() : start_(now()), foreign_at_start_(foreign_seconds()) {}

double LoadMeter::busy_cpus() const {
  return std::max(foreign_seconds() - foreign_at_start_ - kUncertainSeconds, 0.0) / (now() - start_);
}

}  // namespace beans::driver
